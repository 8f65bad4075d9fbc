import { widthOf } from "../../text/cells.js";
import { joined, type Phrase, phrase, plainOf, span, wrapPhrase } from "../../text/phrase.js";
import { COMMAND_GROUPS, COMMANDS, type Command } from "./commands.js";
import type { ScreenView } from "./content.js";
import { type Keymap, keyLabel } from "./keymap.js";
import { memo } from "./memo.js";
import { oneBlock, Pager } from "./pager.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "./screen.js";

const KEY_COLUMN = 18;

export class HelpScreen implements Screen {
  readonly place = "dialog";
  private readonly layOut = memo(helpRows);
  private readonly pager = new Pager(
    () => oneBlock(this.layOut(this.context.keymap, this.context.roomOf(this).columns)),
    () => this.context.roomOf(this).rows,
  );

  constructor(private readonly context: ScreenContext) {}

  wheel(rows: number): void {
    this.pager.scroll(rows);
  }

  handlers(): Handlers {
    return { ...this.pager.handlers(), help: () => this.context.remove(this) };
  }

  hints(): HintWords {
    return { pageDown: this.pager.hasMore && "more", help: false };
  }

  view(): ScreenView {
    return { title: "Keys", facts: [phrase(this.pager.place)], content: { kind: "help", rows: this.pager.rows() } };
  }
}

function helpRows(keymap: Keymap, width: number): Phrase[] {
  const keyWidth = Math.min(KEY_COLUMN, Math.floor(width / 2));
  const entry = (keys: Phrase, about: string): Phrase[] => {
    const [left, right] = [wrapPhrase(keys, keyWidth - 1), wrapPhrase(phrase(about), width - keyWidth)];
    return Array.from({ length: Math.max(left.length, right.length) }, (_, row) =>
      phrase(left[row], " ".repeat(keyWidth - widthOf(plainOf(left[row] ?? []))), right[row]),
    );
  };
  const keysOf = (command: Command): Phrase => [span("accent", keymap.keys[command].map(keyLabel).join(" "))];
  const marks = joined([span("added", "+"), span("changed", "~"), span("accent", "↕"), span("removed", "−")], " ");
  return [
    ...Object.entries(COMMAND_GROUPS).flatMap(([group, commands]) => [
      [span("strong", group)],
      ...(Object.keys(commands) as Command[]).flatMap((command) => entry(keysOf(command), COMMANDS[command].about)),
      [],
    ]),
    [span("strong", "Gutter")],
    ...entry(marks, "added, changed, moved, removed since the revision you last saw"),
    [],
    [span("strong", "Mouse")],
    ...entry([span("accent", "click")], "a line, an outline entry, a choice or a key in the footer"),
    ...entry([span("accent", "drag")], "select lines"),
  ];
}
