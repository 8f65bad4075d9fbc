import { plural } from "../../../core/plan-text.js";
import { visible } from "../../../text/visible.js";
import { Field } from "../../parts/field.js";
import { memo } from "../../parts/memo.js";
import type { Handler, Handlers, ScreenContext } from "../../screen.js";
import type { Reader } from "./reader.js";

/** Search in the viewer. It looks in the source, so that it finds what has not been laid out yet. */
export class Search {
  /** Present while the query is being typed. */
  field: Field | undefined;
  private accepted = "";
  private origin = 0;
  private readonly find = memo(linesWith);

  constructor(
    private readonly context: ScreenContext,
    private readonly reader: Reader,
    private readonly text: () => string,
  ) {}

  get query(): string {
    return this.field?.text ?? this.accepted;
  }

  get status(): string | undefined {
    if (this.query === "") return undefined;
    const { length } = this.matches;
    return `${length === 0 ? "no match" : plural(length, "line")} with "${visible(this.query)}"`;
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
      search: () => {
        this.origin = this.reader.row.start;
        this.field = new Field(this.context, { text: "", isOneLine: true, placeholder: "search" });
      },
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

  private get matches(): number[] {
    return this.find(this.text(), this.query);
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

/** Finds words as they are seen: without the marks that rendering hides, and across a line break in a paragraph. */
function linesWith(text: string, query: string): number[] {
  if (query === "") return [];
  const withoutMarks = (marked: string): string => marked.toLowerCase().replace(/[*`~_\\]/g, "");
  const wanted = withoutMarks(query);
  const lines = (wanted === "" ? text : withoutMarks(text)).split("\n");
  return lines.flatMap((line, index) => {
    const at = `${line} ${lines[index + 1]?.trimStart() ?? ""}`.indexOf(wanted || query);
    return at !== -1 && at < line.length ? index : [];
  });
}
