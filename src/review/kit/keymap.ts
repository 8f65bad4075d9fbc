import { NAMED_KEYS } from "../../text/keys.js";
import { COMMAND_GROUPS, COMMANDS, type Command, FIXED_COMMANDS } from "./commands.js";

export interface KeySettings {
  readonly keys?: Readonly<Record<string, string | readonly string[]>>;
  readonly submitOnEnter?: boolean;
}

export interface Keymap {
  readonly keys: Readonly<Record<Command, readonly string[]>>;
  /** Entries of the `keys` setting that were left out, and why. */
  readonly problems: readonly string[];
}

const MODIFIERS = ["ctrl", "alt", "super", "shift"];
const ALIASES: Record<string, string> = {
  esc: "escape",
  return: "enter",
  pgup: "pageup",
  pgdn: "pagedown",
  del: "delete",
};
const LABELS: Record<string, string> = {
  ...{ up: "↑", down: "↓", left: "←", right: "→" },
  ...{ escape: "Esc", pageup: "PgUp", pagedown: "PgDn", delete: "Del" },
};

/** Hints show a command's first key, so keys that a multiplexer has `taken` are sorted last. */
export function createKeymap({ keys: wanted = {}, submitOnEnter }: KeySettings, taken: readonly string[] = []): Keymap {
  const keys = Object.fromEntries(Object.entries(COMMANDS).map(([command, info]) => [command, info.keys]));
  const rebind = (command: string, names: readonly string[]): void => {
    keys[command] = names;
  };
  if (submitOnEnter) {
    rebind("submit", ["enter", ...COMMANDS.submit.keys]);
    rebind(
      "newline",
      COMMANDS.newline.keys.filter((key) => key !== "enter"),
    );
  }

  const problems: string[] = [];
  for (const [command, written] of Object.entries(wanted)) {
    const names = [written].flat().flatMap((key) => canonical(key) ?? []);
    if (!Object.hasOwn(COMMANDS, command)) problems.push(`"keys.${command}" is not a command.`);
    else if (FIXED_COMMANDS.has(command)) problems.push(`"keys.${command}" cannot be changed.`);
    else if (names.length < [written].flat().length) problems.push(`"keys.${command}" names an unknown key.`);
    else if (
      Object.hasOwn(COMMAND_GROUPS["Text fields"], command) &&
      names.some((name) => [...name].length === 1 || name === "space")
    ) {
      problems.push(`"keys.${command}" needs a key that types nothing.`);
    } else rebind(command, names);
  }
  for (const [command, names] of Object.entries(keys)) {
    rebind(
      command,
      names.toSorted((a, b) => Number(taken.includes(a)) - Number(taken.includes(b))),
    );
  }
  return { keys: keys as Keymap["keys"], problems };
}

export function keyProblems(settings: KeySettings): readonly string[] {
  return createKeymap(settings).problems;
}

/** Of the commands that apply, the one for this key. A key that the person chose wins over a default. */
export function commandFor(keymap: Keymap, key: string, candidates: readonly Command[]): Command | undefined {
  const bound = candidates.filter((command) => keymap.keys[command].includes(key));
  return (
    bound.find((command) => FIXED_COMMANDS.has(command)) ??
    bound.find((command) => !COMMANDS[command].keys.includes(key)) ??
    bound[0]
  );
}

export function keyLabel(key: string): string {
  if (key.length === 1) return key;
  const label = (part: string): string => LABELS[part] ?? part.charAt(0).toUpperCase() + part.slice(1);
  return partsOf(key).map(label).join("+");
}

function partsOf(key: string): string[] {
  return key.split(/\+(?=.)/);
}

/** The name that the decoder gives to a key as a person writes it, such as `Shift+Ctrl+Z` or `shift+a`. */
function canonical(written: string): string | undefined {
  if ([...written].length === 1) return written;
  const parts = partsOf(written.toLowerCase());
  const last = parts.pop() ?? "";
  const base = ALIASES[last] ?? last;
  const isCharacter = [...base].length === 1;
  if (!(isCharacter || NAMED_KEYS.has(base)) || parts.some((part) => !MODIFIERS.includes(part))) return undefined;
  if (isCharacter && parts.join() === "shift") return base.toUpperCase();
  return [...MODIFIERS.filter((modifier) => parts.includes(modifier)), base].join("+");
}
