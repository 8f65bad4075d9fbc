import { phrase } from "../../text/phrase.js";
import type { ScreenView, Target } from "./content.js";
import { HelpScreen } from "./help-screen.js";
import type { PaneId } from "./layout.js";
import type { Page } from "./page.js";
import { Reader } from "./reader.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "./screen.js";
import { type Match, Search } from "./search.js";

/** A screen that is a page to move through, select from and search in. */
export abstract class ReadingScreen<Row> implements Screen {
  abstract readonly place: PaneId;
  protected readonly reader: Reader<Row>;
  protected readonly search: Search<Row>;

  constructor(protected readonly context: ScreenContext) {
    this.reader = new Reader(
      () => this.page,
      () => this.height,
    );
    this.search = new Search(context, this, this.reader, (query) => this.linesWith(query));
  }

  protected abstract get page(): Page<Row>;
  /** The page's lines that have these words, from the top. It is asked at every key, so it should remember its answer. */
  protected abstract linesWith(query: string): readonly Match[];
  /** The screen's own commands, in the order of their hints. They win over those of every reading screen. */
  protected abstract commands(): Handlers;
  protected abstract words(): HintWords;
  protected abstract shows(): ScreenView;

  get isTyping(): boolean {
    return this.search.field !== undefined;
  }

  insert(text: string, how: "type" | "paste"): void {
    if (this.isTyping) this.search.insert(text, how);
  }

  wheel(rows: number): void {
    this.reader.scroll(rows);
  }

  point(target: Target, isDrag: boolean): void | Promise<void> {
    this.reader.point(target, isDrag);
  }

  handlers(): Handlers {
    const { context, reader, search } = this;
    if (search.field) return search.typingHandlers(search.field);
    const commands = this.commands();
    const clear = (): void => {
      reader.anchor = undefined;
      search.clear();
    };
    return {
      ...search.handlers(),
      ...commands,
      select: commands.select ?? (() => reader.toggleSelection()),
      search: () => search.start(),
      ...reader.handlers(),
      help: () => context.push(new HelpScreen(context, this)),
      back: this.hasMarks ? clear : commands.back,
    };
  }

  hints(): HintWords {
    if (this.isTyping) return { confirm: "find", undo: false, back: "cancel" };
    return { ...this.words(), ...(this.hasMarks && { back: "clear" }) };
  }

  view(): ScreenView {
    const { search } = this;
    const view = this.shows();
    return {
      ...view,
      // The query covers the status line while it is typed.
      facts: this.isTyping && search.status ? [phrase(search.status)] : view.facts,
      status: this.reader.anchor ? "move to extend the selection" : (search.status ?? view.status),
      search: search.field?.view(),
    };
  }

  protected get height(): number {
    return this.context.roomOf(this).rows;
  }

  private get hasMarks(): boolean {
    return this.reader.anchor !== undefined || this.search.query !== "";
  }
}
