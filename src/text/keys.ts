/** One thing the person did. A key is named like `a`, `G`, `enter` or `ctrl+left`, and has `text` if it types any. */
export type Input =
  | { readonly type: "key"; readonly name: string; readonly text?: string }
  | { readonly type: "paste"; readonly text: string }
  | { readonly type: "wheel"; readonly rows: number };

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
const WHEEL_ROWS = 3;

/** A control sequence, a function key, a terminal's reply, or one character with or without Alt. */
const SEQUENCE = /\x1b\[([0-?]*)[ -/]*([@-~])|\x1bO([A-Z])|\x1b[\]P_^][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b([^\x1b])|./suy;
/** The start of a control sequence or of a terminal's reply, or the first half of a character. */
const UNFINISHED_SEQUENCE =
  /(?:\x1b\[[0-?]{0,32}[ -/]?|\x1b(?:\]\d|P[\d>!]|_G)[ -~]{0,256}\x1b?|\x1b?[\ud800-\udbff])$/y;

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
    held = data.slice(at);
    return inputs;
  };
}

/** The last end marker before another paste starts, so that a marker inside pasted text cannot release keys. */
function endOfPaste(data: string, start: number): number {
  const first = data.indexOf(PASTE_END, start);
  if (first === -1) return -1;
  const next = data.indexOf(PASTE_START, first);
  return data.lastIndexOf(PASTE_END, next === -1 ? data.length : next);
}

function decode([whole, parameters = "", final, functionKey, withAlt]: RegExpExecArray): Input | undefined {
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
    // Bits 2 to 4 of a mouse report are modifier keys.
    const button = Number.parseInt(parameters.slice(1), 10) & ~0b11100;
    return button === 64 || button === 65
      ? { type: "wheel", rows: button === 64 ? -WHEEL_ROWS : WHEEL_ROWS }
      : undefined;
  }
  if (!/^[\d:;]*$/.test(parameters)) return undefined;

  const [codes = [], state = [], extra = []] = parameters.split(";").map((field) => field.split(":").map(Number));
  const [code = 0, shifted = 0, onLatinLayout = 0] = codes;
  const modifiers = (state[0] || 1) - 1;
  const isRelease = state[1] === 3;
  if (isRelease) return undefined;

  if (final === "u") {
    if (modifiers & CTRL && code > 127 && onLatinLayout) return keyOfCode(onLatinLayout, modifiers);
    return keyOfCode(modifiers & SHIFT && !(modifiers & CTRL) && shifted ? shifted : code, modifiers);
  }
  if (final === "~") return code === 27 ? keyOfCode(extra[0] ?? 0, modifiers) : named(BY_NUMBER[code], modifiers);
  if (final === "Z") return named("tab", SHIFT);
  return final === "M" || code > 1 ? undefined : named(BY_LETTER[final], modifiers);
}

function keyOfCode(code: number, modifiers: number): Input | undefined {
  const special = BY_CODE[code] ?? KEYPAD[code - FIRST_KEYPAD_CODE];
  if (special && special.length > 1) return named(special, modifiers);
  // Surrogates, and after them the private range where kitty reports keys that type nothing, such as Shift itself.
  if (!special && (code < 32 || code > 0x10ffff || (code >= 0xd800 && code <= 57454))) return undefined;

  const character = special ?? String.fromCodePoint(code);
  if (modifiers & (CTRL | ALT | SUPER)) return named(character === " " ? "space" : character.toLowerCase(), modifiers);
  const text = modifiers & (SHIFT | CAPS_LOCK) ? character.toUpperCase() : character;
  return { type: "key", name: text === " " ? "space" : text, text };
}

function named(name: string | undefined, modifiers: number): Input | undefined {
  const prefix = (bit: number, word: string): string => (modifiers & bit ? `${word}+` : "");
  const prefixes = prefix(CTRL, "ctrl") + prefix(ALT, "alt") + prefix(SUPER, "super") + prefix(SHIFT, "shift");
  return name ? { type: "key", name: prefixes + name } : undefined;
}
