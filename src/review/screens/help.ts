import { padEnd, wrap } from "../../text/cells.js";
import type { Palette } from "../../text/palette.js";
import { COMMAND_GROUPS, COMMANDS, type Command } from "../commands.js";
import { type Keymap, keyLabel } from "../keymap.js";
import { memo } from "../parts/memo.js";
import { oneBlock, Pager } from "../parts/pager.js";
import type { Handlers, Screen, ScreenContext } from "../screen.js";
import type { View } from "../view.js";

const KEY_COLUMN = 18;

export class HelpScreen implements Screen {
  private readonly layOut = memo(helpRows);
  private readonly pager = new Pager(
    () => oneBlock(this.layOut(this.context.keymap, this.context.width - 2, this.context.palette)),
    () => this.context.height,
  );

  constructor(private readonly context: ScreenContext) {}

  wheel(rows: number): void {
    this.pager.scroll(rows);
  }

  handlers(): Handlers {
    return { ...this.pager.handlers(), help: () => this.context.remove(this) };
  }

  hints(): Partial<Record<Command, string | false>> {
    return { pageDown: this.pager.hasMore && "more", help: false };
  }

  view(): View {
    return { screen: "help", title: "Keys", facts: [this.pager.place], rows: this.pager.rows() };
  }
}

function helpRows(keymap: Keymap, width: number, palette: Palette): string[] {
  const keyWidth = Math.min(KEY_COLUMN, Math.floor(width / 2));
  const entry = (keys: string, about: string): string[] => {
    const [left, right] = [wrap(keys, keyWidth - 1), wrap(about, width - keyWidth)];
    return Array.from(
      { length: Math.max(left.length, right.length) },
      (_, row) => padEnd(left[row] ?? "", keyWidth) + (right[row] ?? ""),
    );
  };
  const keysOf = (command: Command): string => palette.accent(keymap.keys[command].map(keyLabel).join(" "));
  return [
    ...Object.entries(COMMAND_GROUPS).flatMap(([group, commands]) => [
      palette.bold(group),
      ...(Object.keys(commands) as Command[]).flatMap((command) => entry(keysOf(command), COMMANDS[command].about)),
      "",
    ]),
    palette.bold("Gutter"),
    ...entry(
      `${palette.added("+")} ${palette.warning("~")} ${palette.removed("−")}`,
      "added, changed, removed since the revision you last saw",
    ),
  ];
}
