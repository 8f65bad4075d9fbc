import { plural } from "../../core/plan-text.js";
import { visible } from "../../text/visible.js";
import { Field } from "./field.js";
import type { Reader } from "./reader.js";
import type { Handler, Handlers, Screen, ScreenContext } from "./screen.js";

const PROMPT_CELLS = 4;
/** Markup that rendering hides. Between two letters, as in `user_id` and `2*3`, these characters are text. */
const HIDDEN_MARKS = /(__\w+__)|`|\\(?=\p{P})|(?<![\p{L}\p{N}*_])[*_]+|(?<![*_])[*_]+(?![\p{L}\p{N}*_])/gu;

/** Search on a page. It looks in the source, so that it finds what has not been laid out yet. */
export class Search<Row> {
  /** Present while the query is being typed. */
  field: Field | undefined;
  private accepted = "";
  private origin = 0;

  constructor(
    private readonly context: ScreenContext,
    private readonly screen: Screen,
    private readonly reader: Reader<Row>,
    private readonly find: (query: string) => readonly number[],
  ) {}

  get query(): string {
    return this.field?.text ?? this.accepted;
  }

  get status(): string | undefined {
    if (this.query === "") return undefined;
    const { length } = this.matches;
    return `${length === 0 ? "no match" : plural(length, "line")} with "${visible(this.query)}"`;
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
        this.goTo(this.origin);
      },
    };
  }

  private get matches(): readonly number[] {
    return this.query === "" ? [] : this.find(this.query);
  }

  /** Keeps the cursor on the first match from where the search began. */
  private follow(edit?: Handler | false): void {
    if (edit) edit();
    this.goTo(this.matches.find((line) => line >= this.origin) ?? this.matches[0]);
  }

  private goOn(direction: 1 | -1): void {
    if (!this.reader.goToRowShowing(this.query, direction)) this.goTo(this.reader.nearest(this.matches, direction));
  }

  private goTo(line: number | undefined): void {
    if (line !== undefined) this.reader.goToLine(line, this.query);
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
