import { lazyBlocks } from "../../text/blocks.js";
import { wrap } from "../../text/cells.js";
import { AT_START, reveal, rowsFrom, type Viewport } from "../../text/viewport.js";
import type { Handlers, ScreenContext } from "../screen.js";
import type { DialogView } from "../view.js";
import { memo } from "./memo.js";
import { oneBlock, Pager } from "./pager.js";

export interface DialogContent {
  /** Styled and safe, like the choices. Both are wrapped here. */
  readonly text: string;
  readonly choices: readonly string[];
}

const MARGINS = 4;
const POINTER = 2;

/** Text above a list of choices. Each part scrolls when the screen is too small for both. */
export class Dialog {
  private viewport: Viewport = AT_START;
  private readonly wrapText = memo((text: string, width: number) => (text === "" ? [] : wrap(text, width)));
  private readonly pager = new Pager(
    () => oneBlock(this.textRows()),
    () => Math.max(1, this.textHeight()),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly content: () => DialogContent,
    public index = 0,
  ) {}

  /** Tells of text that is out of sight. */
  get status(): string | undefined {
    if (!this.pager.isScrollable) return undefined;
    return this.pager.hasMore
      ? `${this.context.keyOf("pageDown")} for more`
      : `${this.context.keyOf("pageUp")} to go back`;
  }

  select(index: number): void {
    this.index = Math.max(0, Math.min(index, this.content().choices.length - 1));
  }

  /** With text out of sight the wheel scrolls it, and otherwise it does nothing: it never picks a choice. */
  wheel(rows: number): void {
    this.pager.scroll(rows);
  }

  /** Only the arrow keys move the selection. */
  arrowHandlers(): Handlers {
    const hasChoice = this.content().choices.length > 1;
    return {
      next: hasChoice && (() => this.select(this.index + 1)),
      previous: hasChoice && (() => this.select(this.index - 1)),
      ...this.pager.pageHandlers(),
    };
  }

  /** The reading keys move it too. */
  handlers(): Handlers {
    const by = (choices: number) => (): void => this.select(this.index + choices);
    const pages = this.pager.isScrollable
      ? {}
      : { pageUp: by(-this.context.height), pageDown: by(this.context.height) };
    return { ...this.arrowHandlers(), up: by(-1), down: by(1), top: by(-Infinity), bottom: by(Infinity), ...pages };
  }

  view(): DialogView {
    const { choices } = this.content();
    const blocks = lazyBlocks(choices.length, (index) => this.wrapChoice(choices[index] ?? ""));
    const text = this.textRows().length === 0 ? [] : this.pager.rows();
    const height = this.context.height - text.length;
    // Show the end of the selected choice, and its start above all.
    for (const row of [blocks.rows(this.index).length - 1, 0]) {
      this.viewport = reveal(blocks, { top: this.viewport.top, cursor: { block: this.index, row } }, height);
    }
    return {
      text,
      choices: rowsFrom(blocks, this.viewport.top, height).map(({ row, at }) => ({
        text: row,
        isSelected: at.block === this.index,
        isFirst: at.row === 0,
      })),
    };
  }

  private wrapChoice(choice: string): string[] {
    return wrap(choice, this.context.width - MARGINS - POINTER);
  }

  private textRows(): string[] {
    return this.wrapText(this.content().text, this.context.width - MARGINS);
  }

  /** The choices get the rows they need, up to half the screen when the text needs it too. */
  private textHeight(): number {
    const { height } = this.context;
    const choiceRows = this.content()
      .choices.slice(0, height)
      .flatMap((choice) => this.wrapChoice(choice)).length;
    return Math.min(this.textRows().length, height - Math.min(choiceRows, Math.floor(height / 2)));
  }
}
