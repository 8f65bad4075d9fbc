import { widthOf } from "../text/cells.js";
import { COMMANDS, type Command } from "./kit/commands.js";
import { type Keymap, keyLabel } from "./kit/keymap.js";
import { memo } from "./kit/memo.js";
import type { Screen } from "./kit/screen.js";
import type { Hint } from "./kit/snapshot.js";

const GAP = 2;

/** Returns the same list for as long as the same hints apply, so that a footer need not be drawn again. */
export function hintFinder(keymap: Keymap): (screen: Screen, commands: readonly Command[], width: number) => Hint[] {
  const fitted = memo((labels: string, isTyping: boolean, width: number) =>
    fit(
      (JSON.parse(labels) as [Command, string][]).flatMap(([command, label]) => {
        const key = keymap.keys[command].find((name) => !isTyping || name.length > 1);
        return key ? { command, key: command === "next" ? "↑↓" : keyLabel(key), label } : [];
      }),
      width,
    ),
  );
  return (screen, commands, width) => {
    const words = screen.hints?.() ?? {};
    const labels = commands.map((command) => [command, words[command] ?? COMMANDS[command].hint]);
    return fitted(JSON.stringify(labels.filter(([, label]) => label)), screen.isTyping === true, width);
  };
}

/** As many hints as fit, in the screen's order. The first hint, back, help and the other pane have priority. */
function fit(hints: readonly Hint[], width: number): Hint[] {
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
