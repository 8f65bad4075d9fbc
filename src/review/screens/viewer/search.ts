import { plural } from "../../../core/plan-text.js";
import { visible } from "../../../text/visible.js";
import { Field } from "../../parts/field.js";
import { memo } from "../../parts/memo.js";
import type { Handlers, ScreenContext } from "../../screen.js";
import type { Reader } from "./reader.js";

/** Search in the viewer. It looks in the source, so that it finds what has not been laid out yet. */
export class Search {
  /** Present while the query is being typed. */
  field: Field | undefined;
  private accepted = "";
  private origin = 0;
  private readonly searchable = memo((text: string) => simplified(text).split("\n"));
  private readonly find = memo((text: string, query: string): number[] => {
    const wanted = simplified(query);
    const lines = wanted === "" ? text.split("\n") : this.searchable(text);
    return query === "" ? [] : lines.flatMap((line, index) => (line.includes(wanted || query) ? index : []));
  });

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
    this.goTo(this.matches.find((line) => line >= this.origin) ?? this.matches[0]);
  }

  handlers(): Handlers {
    const hasMatches = this.matches.length > 0;
    return {
      nextMatch: hasMatches && (() => this.goTo(this.reader.nearest(this.matches, 1))),
      previousMatch: hasMatches && (() => this.goTo(this.reader.nearest(this.matches, -1))),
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
      confirm: () => {
        this.insert("", "type");
        stop(field.text);
      },
      ...field.handlers(),
      back: () => {
        stop("");
        this.goTo(this.origin);
      },
    };
  }

  private get matches(): number[] {
    return this.find(this.text(), this.query);
  }

  private goTo(line: number | undefined): void {
    if (line !== undefined) this.reader.goToLine(line, this.query);
  }
}

/** Without the marks that rendering hides, so that words are found as they are seen. */
function simplified(text: string): string {
  return text.toLowerCase().replace(/[*`~_\\]/g, "");
}
