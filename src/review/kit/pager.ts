import type { Blocks, Position } from "../../text/blocks.js";
import { clampTop, compare, endOf, rowsFrom, START, step } from "../../text/viewport.js";
import type { Handlers } from "./screen.js";

/** Scrolls text that has no cursor. */
export class Pager<Row> {
  private wanted: Position = START;

  constructor(
    private readonly blocks: () => Blocks<Row>,
    private readonly height: () => number,
  ) {}

  get top(): Position {
    return clampTop(this.blocks(), this.wanted, this.height());
  }

  get hasMore(): boolean {
    return compare(step(this.blocks(), this.top, this.height() - 1), step(this.blocks(), this.top, this.height())) < 0;
  }

  get isScrollable(): boolean {
    return this.hasMore || compare(this.top, START) > 0;
  }

  /** The scroll position in words: "top", "end", "all" or a percentage. */
  get place(): string {
    if (!this.hasMore) return this.isScrollable ? "end" : "all";
    const { top } = this;
    const share = (top.block + top.row / this.blocks().rows(top.block).length) / this.blocks().count;
    return share === 0 ? "top" : `${Math.floor(share * 100)}%`;
  }

  rows(): Row[] {
    return rowsFrom(this.blocks(), this.top, this.height()).map(({ row }) => row);
  }

  goTo(position: Position): void {
    this.wanted = position;
  }

  scroll(rows: number): void {
    this.wanted = step(this.blocks(), this.top, rows);
  }

  pageHandlers(): Handlers {
    const page = Math.max(1, this.height() - 1);
    return { pageUp: () => this.scroll(-page), pageDown: () => this.scroll(page) };
  }

  handlers(): Handlers {
    return {
      up: () => this.scroll(-1),
      down: () => this.scroll(1),
      ...this.pageHandlers(),
      top: () => this.goTo(START),
      bottom: () => this.goTo(endOf(this.blocks())),
    };
  }
}

/** Rows that are laid out already. There must be at least one. */
export function oneBlock<Row>(rows: readonly Row[]): Blocks<Row> {
  return { count: 1, rows: () => rows };
}
