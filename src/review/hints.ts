import { widthOf } from "../text/cells.js";
import { COMMANDS, type Command } from "./commands.js";
import { type Keymap, keyLabel } from "./keymap.js";
import type { Screen } from "./screen.js";
import type { Hint } from "./view.js";

const GAP = 2;

/** As many hints as fit, in the screen's order. The ways back, to help and to the other pane are the last to go. */
export function hintsFor(screen: Screen, commands: readonly Command[], keymap: Keymap, width: number): Hint[] {
  const words = screen.hints?.() ?? {};
  const hints = commands.flatMap((command) => {
    const label = words[command] ?? COMMANDS[command].hint;
    const key = keymap.keys[command].find((name) => !screen.isTyping || name.length > 1);
    return label && key ? { command, key: command === "next" ? "↑↓" : keyLabel(key), label } : [];
  });

  const hintOf = (wanted: Command): Hint[] => hints.filter(({ command }) => command === wanted);
  const pinned: Hint[] = [...hints.slice(0, 1), ...hintOf("back"), ...hintOf("help"), ...hintOf("focus")];
  const kept = new Set<Hint>();
  let used = -GAP;
  for (const hint of new Set([...pinned, ...hints])) {
    const cells = GAP + widthOf(`${hint.key} ${hint.label}`);
    if (used + cells <= width) {
      used += cells;
      kept.add(hint);
    } else if (!pinned.includes(hint)) break;
  }
  return hints.filter((hint) => kept.has(hint));
}
