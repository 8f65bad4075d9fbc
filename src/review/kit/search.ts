import { plural } from "../../core/plan-text.js";
import type { Position } from "../../text/blocks.js";
import { visible } from "../../text/visible.js";
import { Field } from "./field.js";
import { memo } from "./memo.js";
import type { Reader } from "./reader.js";
import type { Handler, Handlers, Screen, ScreenContext } from "./screen.js";

const PROMPT_CELLS = 4;
/** Markup that rendering hides. Between two letters, as in `user_id` and `2*3`, these characters are text. */
const HIDDEN_MARKS = /(__\w+__)|`|\\(?=\p{P})|(?<![\p{L}\p{N}*_])[*_]+|(?<![*_])[*_]+(?![\p{L}\p{N}*_])/gu;

/** A line of the page. */
export type Match =
  | number
  | {
      readonly line: number;
      /** It is a line of the old text, which is shown as removed after `line`. */
      readonly removedLine?: number;
      /** It is among the unchanged lines that a gap stands for. */
      readonly isHidden?: boolean;
    };

export function isHidden(match: Match): boolean {
  return typeof match !== "number" && match.isHidden === true;
}

export function lineOfMatch(match: Match): number {
  return typeof match === "number" ? match : match.line;
}

/** Search on a page. It looks in the source, so that it finds what has not been laid out yet. */
export class Search<Row> {
  /** Present while the query is being typed. */
  field: Field | undefined;
  /** Set while a part of the page has not been read, and so not searched. */
  private isPartial = false;
  private accepted = "";
  private origin = 0;
  private isAwaited = false;
  private readonly hiddenAmong = memo((matches: readonly Match[]) => matches.filter(isHidden).length);

  constructor(
    private readonly context: ScreenContext,
    private readonly screen: Screen,
    private readonly reader: Reader<Row>,
    private readonly find: (query: string) => readonly Match[],
  ) {}

  get query(): string {
    return this.field?.text ?? this.accepted;
  }

  get status(): string | undefined {
    if (this.query === "") return undefined;
    const { length } = this.matches;
    const hidden = this.hiddenAmong(this.matches);
    const found = `${length === 0 ? "no match" : plural(length, "line")} with "${visible(this.query)}"`;
    return found + (this.isPartial ? " so far" : "") + (hidden > 0 ? `, ${hidden} unchanged and hidden` : "");
  }

  start(): void {
    this.origin = this.reader.row.start;
    const room = { width: () => this.context.roomOf(this.screen).columns - PROMPT_CELLS, height: () => 1 };
    this.field = new Field(this.context, { text: "", isOneLine: true, placeholder: "search" }, room);
  }

  clear(): void {
    this.accepted = "";
  }

  insert(text: string, how: "type" | "paste"): void {
    this.field?.insert(text, how);
    this.follow();
  }

  handlers(): Handlers {
    const hasMatches = this.matches.length > 0;
    return {
      nextMatch: hasMatches && (() => this.goOn(1)),
      previousMatch: hasMatches && (() => this.goOn(-1)),
    };
  }

  typingHandlers(field: Field): Handlers {
    const stop = (query: string): void => {
      this.accepted = query;
      this.field = undefined;
    };
    return {
      confirm: () => stop(field.text),
      ...Object.fromEntries(
        Object.entries(field.handlers()).map(([command, edit]) => [command, () => this.follow(edit)]),
      ),
      back: () => {
        stop("");
        this.reader.goToLine(this.origin);
      },
    };
  }

  private get matches(): readonly Match[] {
    return this.query === "" ? [] : this.find(this.query);
  }

  /** Whether the cursor has yet to go to a match that may be in the part of the page that is still being read. */
  get isPending(): boolean {
    return this.isAwaited && this.isPartial && this.query !== "";
  }

  /** For a page that is read bit by bit. Goes to the first match if there was none when the words were typed. */
  catchUp(isPartial: boolean): void {
    if (this.isPending) this.follow();
    this.isPartial = isPartial;
    this.isAwaited &&= isPartial;
  }

  /** Keeps the cursor on the first match from where the search began. A hidden one is the last resort. */
  private follow(edit?: Handler | false): void {
    if (edit) edit();
    const shown = this.matches.filter((each) => !isHidden(each));
    const matches = shown.length > 0 ? shown : this.matches;
    const match = matches.find((each) => lineOfMatch(each) >= this.origin) ?? matches[0];
    this.isAwaited = shown.length === 0;
    if (match === undefined) this.reader.goToLine(this.origin);
    else this.reader.goToText(this.positionOf(match), this.query);
  }

  /** Goes to the nearest match in another item than the cursor's, going round at the ends. */
  private goOn(direction: 1 | -1): void {
    const { matches, reader } = this;
    if (reader.goToRowShowing(this.query, direction)) return;
    // Finding a position may lay its block out, so only a few matches are tried.
    const firstBlock = reader.cursor.block + (direction === 1 ? 1 : 0);
    let low = 0;
    for (let high = matches.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.positionOf(matches[middle] as Match).block < firstBlock) low = middle + 1;
      else high = middle;
    }
    const match = matches.at((direction === 1 ? low : low - 1) % matches.length);
    if (match !== undefined) reader.goToText(this.positionOf(match), this.query);
  }

  private positionOf(match: Match): Position {
    const { page } = this.reader;
    const removedLine = typeof match === "number" ? undefined : match.removedLine;
    const block = removedLine === undefined ? undefined : page.removalOf?.(removedLine);
    return block === undefined ? page.positionOf(lineOfMatch(match)) : { block, row: 0 };
  }
}

/** Finds words as they are written or as they are seen, also across a line break in a paragraph. */
export function linesWith(text: string, query: string): number[] {
  const wanted = query.toLowerCase();
  const written = text.toLowerCase();
  const forms = [written, written.replace(HIDDEN_MARKS, "$1")].map((form) => form.split("\n"));
  const startsIn = (lines: readonly string[], index: number): boolean => {
    const line = lines[index] ?? "";
    const at = `${line} ${lines[index + 1]?.trimStart() ?? ""}`.indexOf(wanted);
    return at !== -1 && at < line.length;
  };
  return (forms[0] ?? []).flatMap((_, index) => (forms.some((lines) => startsIn(lines, index)) ? index : []));
}
