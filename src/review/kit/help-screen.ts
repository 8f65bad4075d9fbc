import { widthOf } from "../../text/cells.js";
import { joined, type Phrase, phrase, plainOf, span, wrapPhrase } from "../../text/phrase.js";
import { COMMAND_GROUPS, COMMANDS, type Command } from "./commands.js";
import type { ScreenView } from "./content.js";
import { type Keymap, keyLabel } from "./keymap.js";
import { memo } from "./memo.js";
import { PagedScreen } from "./paged-screen.js";
import type { Screen, ScreenContext } from "./screen.js";

const KEY_COLUMN = 18;

type Entry = readonly [keys: Phrase, about: string];
type Section = readonly [title: string, entries: readonly Entry[]];

const MARKS: Entry = [
  joined([span("added", "+"), span("changed", "~"), span("accent", "↕"), span("removed", "−")], " "),
  "added, changed, moved, removed since the revision you last saw",
];
const MOUSE: readonly Entry[] = [
  [[span("accent", "click")], "a line, a choice or a key in the footer"],
  [[span("accent", "drag")], "select lines"],
];

export class HelpScreen extends PagedScreen<Phrase> {
  readonly place = "dialog";
  protected readonly closedBy = "help";
  private readonly layOut = memo(helpRows);
  private readonly sections: readonly Section[];

  /** Lists the keys of one screen, with those that apply only at some places in it. */
  constructor(context: ScreenContext, screen: Screen) {
    super(context);
    this.sections = sectionsOf(screen, context.keymap);
  }

  view(): ScreenView {
    return { title: "Keys", facts: [phrase(this.pager.place)], content: { kind: "help", rows: this.pager.rows() } };
  }

  protected rowsAt(width: number): Phrase[] {
    return this.layOut(this.sections, width);
  }
}

function sectionsOf(screen: Screen, keymap: Keymap): Section[] {
  const all = [...new Set([...Object.keys(screen.handlers()), "back", "close"])] as Command[];
  const commands = all.filter((command) => screen.help?.[command] !== false);
  const entryOf = (command: Command): Entry => [
    [span("accent", keymap.keys[command].map(keyLabel).join(" "))],
    screen.help?.[command] || COMMANDS[command].about,
  ];
  const isCommon = (command: Command): boolean =>
    command in COMMAND_GROUPS.Reading || command in COMMAND_GROUPS.Everywhere;
  const inFields = commands.includes("comment") ? (Object.keys(COMMAND_GROUPS["Text fields"]) as Command[]) : [];
  const sections: Section[] = [
    ["This screen", commands.filter((command) => !isCommon(command)).map(entryOf)],
    ["Reading", commands.filter(isCommon).map(entryOf)],
    ["Gutter", commands.includes("source") ? [MARKS] : []],
    ["Mouse", MOUSE],
    ["Text fields", inFields.map(entryOf)],
  ];
  return sections.filter(([, entries]) => entries.length > 0);
}

function helpRows(sections: readonly Section[], width: number): Phrase[] {
  const keyWidth = Math.min(KEY_COLUMN, Math.floor(width / 2));
  const rowsOf = ([keys, about]: Entry): Phrase[] => {
    const [left, right] = [wrapPhrase(keys, keyWidth - 1), wrapPhrase(phrase(about), width - keyWidth)];
    return Array.from({ length: Math.max(left.length, right.length) }, (_, row) =>
      phrase(left[row], " ".repeat(keyWidth - widthOf(plainOf(left[row] ?? []))), right[row]),
    );
  };
  return sections.flatMap(([title, entries]) => [[], [span("strong", title)], ...entries.flatMap(rowsOf)]).slice(1);
}
