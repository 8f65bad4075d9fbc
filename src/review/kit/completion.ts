import { truncate } from "../../text/cells.js";
import { visibleLine } from "../../text/visible.js";
import type { FieldRow } from "./content.js";
import type { Field } from "./field.js";
import type { Handlers, ScreenContext } from "./screen.js";

const MOST_OFFERED = 5;
/** An `@` that starts a word, so not the one in an address. */
const MENTION = /(?<![\w.@-])@([^\s@]{0,200})$/;

/** Offers the workspace's files for the word after an `@` in a field. */
export class Completion {
  /** The word at the caret when the search last started. */
  private query: string | undefined;
  private paths: readonly string[] = [];
  private index = 0;
  private search: { readonly done: Promise<void>; readonly abort: AbortController } | undefined;

  constructor(
    private readonly context: ScreenContext,
    private readonly field: Field,
  ) {
    // A kept draft may end in a path, which is no reason to open the list.
    this.query = this.wordAtCaret();
  }

  get count(): number {
    return this.paths.length;
  }

  /** Call it after anything that may have moved the caret. */
  follow(): void {
    const { workspace } = this.context.host;
    const query = this.wordAtCaret();
    if (query === this.query || !workspace) return;
    this.query = query;
    this.search?.abort.abort();
    if (query === undefined) {
      this.close();
      return;
    }
    const abort = new AbortController();
    const done = workspace.complete(query, MOST_OFFERED, abort.signal).then((paths) => {
      if (abort.signal.aborted) return;
      this.search = undefined;
      this.paths = paths.includes(query) ? [] : paths;
      this.index = 0;
    });
    this.search = { done, abort };
    this.context.inBackground(() => done);
  }

  /** These go before the field's own, as they take its keys while the list is open. */
  handlers(): Handlers {
    const { count } = this;
    const accept = (): void | Promise<void> => this.accept();
    if (count === 0) return this.search ? { indent: accept } : {};
    const move = (by: number) => (): void => {
      this.index = (this.index + by + count) % count;
    };
    return { complete: accept, up: move(-1), down: move(1), back: () => this.close() };
  }

  /** As many as fit, the selected one among them. */
  rows(most: number, width: number): FieldRow[] {
    const first = this.firstShown(most);
    return this.paths.slice(first, first + most).map((path, row) => ({
      text: truncate(visibleLine(path), width - 2),
      offer: { isSelected: first + row === this.index },
    }));
  }

  pick(row: number, most: number): void {
    this.insert(this.paths[this.firstShown(most) + row]);
  }

  private firstShown(most: number): number {
    return Math.max(0, this.index + 1 - most);
  }

  /** Takes the selected file. If the search is still running, it waits and takes the first result. */
  private accept(): void | Promise<void> {
    if (!this.search) return this.insert(this.paths[this.index]);
    const { done, abort } = this.search;
    return done.then(() => (abort.signal.aborted ? undefined : this.insert(this.paths[0])));
  }

  private insert(path: string | undefined): void {
    const { field, query } = this;
    if (path === undefined || query === undefined) return;
    const start = field.caret.column - query.length;
    while (field.caret.column > start) field.apply({ type: "delete", motion: "left" });
    field.insert(`${/\s/.test(path) ? JSON.stringify(path) : path} `, "paste");
    this.close();
  }

  private close(): void {
    this.search?.abort.abort();
    this.search = undefined;
    this.paths = [];
  }

  private wordAtCaret(): string | undefined {
    return MENTION.exec(this.field.beforeCaret.slice(-256))?.[1];
  }
}
