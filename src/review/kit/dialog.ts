import { type Blocks, lazyBlocks, type Position } from "../../text/blocks.js";
import { type Phrase, wrapPhrase } from "../../text/phrase.js";
import { reveal, rowsFrom, START } from "../../text/viewport.js";
import type { ChoiceList, TextRow } from "./content.js";
import type { Size } from "./layout.js";
import { oneBlock, Pager } from "./pager.js";
import { GAP, type Paragraph, paragraphWrapper } from "./paragraphs.js";
import type { Handlers, Screen, ScreenContext } from "./screen.js";

export interface DialogContent {
  readonly text: readonly Paragraph[];
  readonly choices: readonly Phrase[];
}

/** Text above a list of choices. Each part scrolls when the room is too small for both. */
export class Dialog {
  index = 0;
  /** Where the list of choices was scrolled to before the selection last moved. */
  private lastTop: Position = START;
  private readonly wrap = paragraphWrapper();
  private readonly pager = new Pager(
    () => oneBlock(this.textRows()),
    () => Math.max(1, this.textHeight()),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly screen: Screen,
    private readonly content: () => DialogContent,
  ) {}

  /** A hint on how to scroll, if some of the text is out of sight. */
  get status(): string | undefined {
    if (!this.isScrollable) return undefined;
    return this.pager.hasMore
      ? `${this.context.keyOf("pageDown")} for more`
      : `${this.context.keyOf("pageUp")} to go back`;
  }

  get hasMore(): boolean {
    return this.isScrollable && this.pager.hasMore;
  }

  select(index: number): void {
    this.lastTop = this.choicesTop(this.choiceBlocks());
    this.index = Math.max(0, Math.min(index, this.content().choices.length - 1));
  }

  /** Back to the start of the text, for when it is replaced. */
  rewind(): void {
    this.pager.goTo(START);
  }

  hasChoice(index: number): boolean {
    return this.content().choices[index] !== undefined;
  }

  /** With text out of sight the wheel scrolls it, and otherwise it does nothing: it never picks a choice. */
  wheel(rows: number): void {
    if (this.isScrollable) this.pager.scroll(rows);
  }

  /** Only the arrow keys move the selection. */
  arrowHandlers(): Handlers {
    return {
      next: this.hasChoice(1) && (() => this.select(this.index + 1)),
      previous: this.hasChoice(1) && (() => this.select(this.index - 1)),
      ...(this.isScrollable && this.pager.pageHandlers()),
    };
  }

  /** The arrows, and also the reading keys such as `j` and PgDn, move the selection. */
  handlers(): Handlers {
    const by = (choices: number) => (): void => this.select(this.index + choices);
    const pages = this.isScrollable ? {} : { pageUp: by(-this.room.rows), pageDown: by(this.room.rows) };
    return { ...this.arrowHandlers(), up: by(-1), down: by(1), top: by(-Infinity), bottom: by(Infinity), ...pages };
  }

  view(): ChoiceList {
    const blocks = this.choiceBlocks();
    return {
      text: this.textHeight() > 0 ? this.pager.rows() : [],
      choices: rowsFrom(blocks, this.choicesTop(blocks), this.choicesHeight()).map(({ row, at }) => ({
        index: at.block,
        words: row,
        isSelected: at.block === this.index,
        isFirst: at.row === 0,
      })),
    };
  }

  private get room(): Size {
    return this.context.roomOf(this.screen);
  }

  private get isScrollable(): boolean {
    return this.textRows().length > this.textHeight();
  }

  private choiceBlocks(): Blocks<Phrase> {
    const { choices } = this.content();
    const width = this.room.columns - this.context.layout.gutters.choice;
    return lazyBlocks(choices.length, (index) => wrapPhrase(choices[index] ?? [], width));
  }

  /** Scrolls so that the selected choice is in view. If it does not fit, its start is shown. */
  private choicesTop(blocks: Blocks<Phrase>): Position {
    if (blocks.count === 0) return START;
    const height = this.choicesHeight();
    return [blocks.rows(this.index).length - 1, 0].reduce(
      (top, row) => reveal(blocks, { top, cursor: { block: this.index, row } }, height).top,
      this.lastTop,
    );
  }

  private choicesHeight(): number {
    return this.room.rows - this.textHeight();
  }

  /** The wrapped text. A final empty row is dropped if it alone would make the text scroll. */
  private textRows(): readonly TextRow[] {
    const { text } = this.content();
    const rows = this.wrap(text, this.room.columns, this.context.layout);
    return text.at(-1) === GAP && rows.length > Math.max(1, this.roomForText()) ? rows.slice(0, -1) : rows;
  }

  private textHeight(): number {
    return Math.min(this.textRows().length, this.roomForText());
  }

  /** The choices get the rows they need, up to half the room when the text needs it too. */
  private roomForText(): number {
    const { rows } = this.room;
    return rows - rowsFrom(this.choiceBlocks(), START, Math.ceil(rows / 2)).length;
  }
}
