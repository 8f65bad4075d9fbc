/** A cell of the screen, counted from 0. */
export interface Cell {
  readonly column: number;
  readonly row: number;
}

export interface Key {
  readonly type: "key";
  /** Such as `a`, `G`, `enter` or `ctrl+left`. */
  readonly name: string;
  /** What the key types, if anything. */
  readonly text?: string;
  /** The same key's name without Caps Lock and on a Latin layout, where the terminal tells and it differs. */
  readonly base?: string;
}

/** One thing the person did. Of the mouse's buttons, only the left one is reported. */
export type Input =
  | Key
  | { readonly type: "paste"; readonly text: string }
  | { readonly type: "wheel"; readonly rows: number; readonly at?: Cell }
  | { readonly type: "mouse"; readonly action: "press" | "drag" | "release"; readonly at: Cell };

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
const WHEEL_ROWS = 3;

/** An old-style mouse report, a control sequence, a function key, a terminal's reply, or a character with or without Alt. */
const SEQUENCE =
  /\x1b\[M([^\x01-\x1f]{0,3})|\x1b\[([0-?]*)[ -/]*([@-~])|\x1bO([A-Z])|\x1b[\]P_^][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b([^\x1b])|./suy;
/** The start of any of those sequences, or the first half of a character. */
const UNFINISHED_SEQUENCE =
  /(?:\x1b\[M[^\x01-\x1f]{0,2}|\x1b\[[0-?]{0,32}[ -/]?|\x1bO|\x1b(?:\]\d|P[\d>!]|_G)[ -~]{0,256}\x1b?|\x1b?[\ud800-\udbff])$/y;
/** Ctrl+C by itself, as a plain terminal, the kitty protocol and modifyOtherKeys send it. */
const ONLY_CTRL_C = /^(?:\x03|\x1b\[99;5(?::1)?u|\x1b\[27;5;99~)+$/;

const BY_LETTER: Record<string, string> = {
  ...{ A: "up", B: "down", C: "right", D: "left", H: "home", F: "end", M: "enter" },
  ...{ P: "f1", Q: "f2", R: "f3", S: "f4" },
};
const BY_NUMBER: Record<string, string> = {
  ...{ 1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end" },
  ...Object.fromEntries([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, index) => [code, `f${index + 1}`])),
};
const BY_CODE: Record<number, string> = { 8: "backspace", 9: "tab", 13: "enter", 27: "escape", 127: "backspace" };
const FIRST_KEYPAD_CODE = 57399;
const KEYPAD = [
  ..."0123456789./*-+",
  ..."enter = , left right up down pageup pagedown home end insert delete".split(" "),
];

const SHIFT = 1;
const ALT = 2;
const CTRL = 4;
const SUPER = 8;
const CAPS_LOCK = 64;

export const NAMED_KEYS: ReadonlySet<string> = new Set(
  [BY_LETTER, BY_NUMBER, BY_CODE, ["space"]].flatMap((names) => Object.values(names)),
);

/** Returns a function that turns terminal input into keys. It holds on to a paste or sequence that is cut in two. */
export function createKeyDecoder(): (chunk: string) => Input[] {
  let held = "";
  return (chunk) => {
    const decoded = decodeChunk(held, chunk);
    held = decoded.held;
    return decoded.inputs;
  };
}

export function isPasting(held: string): boolean {
  return held.startsWith(PASTE_START);
}

/** Decodes a chunk after what was held back from the one before, and says what to hold back now. */
export function decodeChunk(held: string, chunk: string): { inputs: Input[]; held: string } {
  // A paste whose end marker was lost would otherwise swallow every key for good.
  if (isPasting(held) && ONLY_CTRL_C.test(chunk)) return decodeChunk("", held + PASTE_END + chunk);

  const data = held + chunk;
  const inputs: Input[] = [];
  let at = 0;
  while (at < data.length) {
    if (data.startsWith(PASTE_START, at)) {
      const end = endOfPaste(data, at);
      if (end === -1) break;
      inputs.push({ type: "paste", text: data.slice(at + PASTE_START.length, end) });
      at = end + PASTE_END.length;
      continue;
    }
    UNFINISHED_SEQUENCE.lastIndex = SEQUENCE.lastIndex = at;
    const match = UNFINISHED_SEQUENCE.test(data) ? null : SEQUENCE.exec(data);
    if (!match) break;
    const input = decode(match);
    if (input) inputs.push(input);
    at += match[0].length;
  }
  return { inputs, held: data.slice(at) };
}

/** The last end marker before another paste starts, so that a marker inside pasted text cannot release keys. */
function endOfPaste(data: string, start: number): number {
  const first = data.indexOf(PASTE_END, start);
  if (first === -1) return -1;
  const next = data.indexOf(PASTE_START, first);
  return data.lastIndexOf(PASTE_END, next === -1 ? data.length : next);
}

function decode([whole, oldMouse, parameters = "", final, functionKey, withAlt]: RegExpExecArray): Input | undefined {
  if (oldMouse !== undefined) return mouseReport(Array.from(oldMouse, (byte) => byte.charCodeAt(0) - 32));
  if (final) return controlSequence(parameters, final);
  if (functionKey) return named(BY_LETTER[functionKey], 0);
  if (withAlt) return legacyKey(withAlt, ALT);
  return whole.length > 1 && whole.startsWith("\x1b") ? undefined : legacyKey(whole, 0);
}

function legacyKey(character: string, modifiers: number): Input | undefined {
  const code = character.codePointAt(0) ?? 0;
  if (code >= 32 || BY_CODE[code]) return keyOfCode(code, modifiers);
  return keyOfCode(code + (code >= 1 && code <= 26 ? 96 : 64), modifiers | CTRL);
}

function controlSequence(parameters: string, final: string): Input | undefined {
  if (parameters.startsWith("<")) {
    return /m/i.test(final) ? mouseReport(parameters.slice(1).split(";").map(Number), final === "m") : undefined;
  }
  if (!/^[\d:;]*$/.test(parameters)) return undefined;

  const [codes = [], state = [], extra = []] = parameters.split(";").map((field) => field.split(":").map(Number));
  const [code = 0, shifted = 0, onLatinLayout = 0] = codes;
  const modifiers = (state[0] || 1) - 1;
  const isRelease = state[1] === 3;
  if (isRelease) return undefined;

  if (final === "u") return kittyKey(code, shifted, onLatinLayout, modifiers);
  if (final === "~") return code === 27 ? keyOfCode(extra[0] ?? 0, modifiers) : named(BY_NUMBER[code], modifiers);
  if (final === "Z") return named("tab", SHIFT);
  return final === "M" || code > 1 ? undefined : named(BY_LETTER[final], modifiers);
}

function mouseReport([code = -1, column = 0, row = 0]: readonly number[], isRelease = false): Input | undefined {
  if (!(column > 0 && row > 0)) return undefined;
  const at = { column: column - 1, row: row - 1 };
  // Bits 2 to 4 are modifier keys.
  switch (code & ~0b11100) {
    case 0:
      return { type: "mouse", action: isRelease ? "release" : "press", at };
    case 3:
      return { type: "mouse", action: "release", at };
    case 32:
      return { type: "mouse", action: "drag", at };
    case 64:
      return { type: "wheel", rows: -WHEEL_ROWS, at };
    case 65:
      return { type: "wheel", rows: WHEEL_ROWS, at };
    default:
      return undefined;
  }
}

/** Only a letter of another script is taken by its place on the keyboard: on Dvorak, `a` still means `a`. */
function kittyKey(code: number, shifted: number, onLatinLayout: number, modifiers: number): Key | undefined {
  const key = keyOfCode(modifiers & SHIFT && !(modifiers & CTRL) && shifted ? shifted : code, modifiers);
  const isOtherScript = code > 127 && onLatinLayout > 0;
  if (!key || !(isOtherScript || (modifiers & CAPS_LOCK && code >= 97 && code <= 122))) return key;
  const base = keyOfCode(isOtherScript ? onLatinLayout : code, modifiers & ~CAPS_LOCK);
  if (!key.text) return base;
  return base && base.name !== key.name ? { ...key, base: base.name } : key;
}

function keyOfCode(code: number, modifiers: number): Key | undefined {
  const special = BY_CODE[code] ?? KEYPAD[code - FIRST_KEYPAD_CODE];
  if (special && special.length > 1) return named(special, modifiers);
  // Surrogates, and after them the private range where kitty reports keys that type nothing, such as Shift itself.
  if (!special && (code < 32 || code > 0x10ffff || (code >= 0xd800 && code <= 57454))) return undefined;

  const character = special ?? String.fromCodePoint(code);
  if (modifiers & (CTRL | ALT | SUPER)) return named(character === " " ? "space" : character.toLowerCase(), modifiers);
  const text = modifiers & (SHIFT | CAPS_LOCK) ? character.toUpperCase() : character;
  return { type: "key", name: text === " " ? "space" : text, text };
}

function named(name: string | undefined, modifiers: number): Key | undefined {
  const prefix = (bit: number, word: string): string => (modifiers & bit ? `${word}+` : "");
  const prefixes = prefix(CTRL, "ctrl") + prefix(ALT, "alt") + prefix(SUPER, "super") + prefix(SHIFT, "shift");
  return name ? { type: "key", name: prefixes + name } : undefined;
}
