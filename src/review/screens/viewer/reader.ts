import type { Position } from "../../../text/blocks.js";
import { stripStyles } from "../../../text/cells.js";
import {
  AT_START,
  compare,
  endOf,
  jump,
  reveal,
  rowsFrom,
  START,
  scroll,
  step,
  type Viewport,
} from "../../../text/viewport.js";
import type { Handlers } from "../../screen.js";
import type { Page, PageRow } from "./page.js";

const SCROLL_MARGIN = 2;

/** The cursor line on a page. When the page is laid out anew, it stays on its source line and its screen row. */
export class Reader {
  private viewport: Viewport = AT_START;
  private shownPage: Page | undefined;

  constructor(
    private readonly currentPage: () => Page,
    private readonly height: () => number,
  ) {}

  get row(): PageRow {
    const page = this.page;
    const { block, row } = this.viewport.cursor;
    return page.rows(block)[row] as PageRow;
  }

  get cursor(): Position {
    return this.settled().cursor;
  }

  get page(): Page {
    const page = this.currentPage();
    if (this.shownPage && page !== this.shownPage) this.viewport = this.carriedOver(this.shownPage, page);
    this.shownPage = page;
    return page;
  }

  visibleRows(): { row: PageRow; isCursor: boolean }[] {
    const { top, cursor } = this.settled();
    return rowsFrom(this.page, top, this.height()).map(({ row, at }) => ({ row, isCursor: compare(at, cursor) === 0 }));
  }

  /** Goes to a source line, and there to the first row that shows `text`, if any does. */
  goToLine(line: number, text = ""): void {
    const { page } = this;
    const start = page.positionOf(line);
    const row = text === "" ? -1 : page.rows(start.block).findIndex((each) => shows(each, text));
    this.viewport = jump(page, this.viewport, row === -1 ? start : { ...start, row }, this.height());
  }

  /** Goes to the next row of the cursor's own item that shows some text. Returns false if there is none. */
  goToRowShowing(text: string, direction: 1 | -1): boolean {
    const { page, cursor } = this;
    const rows = page
      .rows(cursor.block)
      .flatMap((row, index) => ((index - cursor.row) * direction > 0 && shows(row, text) ? index : []));
    const row = rows.at(direction === 1 ? 0 : -1);
    if (row !== undefined) this.viewport = jump(page, this.viewport, { ...cursor, row }, this.height());
    return row !== undefined;
  }

  /** Of some ascending source lines, the nearest in another item than the cursor's, going round at the ends. */
  nearest(lines: readonly number[], direction: 1 | -1): number | undefined {
    const { page, cursor, row } = this;
    const isElsewhere = (line: number): boolean => row.blank || page.positionOf(line).block !== cursor.block;
    return direction === 1
      ? (lines.find((line) => line >= row.start && isElsewhere(line)) ?? lines[0])
      : (lines.findLast((line) => line < row.start && isElsewhere(line)) ?? lines.at(-1));
  }

  scroll(rows: number): void {
    this.viewport = scroll(this.page, this.viewport, rows, this.height());
    this.leaveBlankRow(rows < 0 ? -1 : 1);
  }

  handlers(): Handlers {
    const page = Math.max(1, this.height() - 1);
    return {
      up: () => this.moveTo(step(this.page, this.viewport.cursor, -1), -1),
      down: () => this.moveTo(step(this.page, this.viewport.cursor, 1), 1),
      pageUp: () => this.scroll(-page),
      pageDown: () => this.scroll(page),
      top: () => this.moveTo(START, 1),
      bottom: () => this.moveTo(endOf(this.page), -1),
    };
  }

  private moveTo(cursor: Position, direction: 1 | -1): void {
    this.viewport = { top: this.settled().top, cursor };
    this.leaveBlankRow(direction);
    this.viewport = reveal(this.page, this.viewport, this.height(), SCROLL_MARGIN);
  }

  /** There is nothing to comment on in a gap or a border, so the cursor passes over it, or turns back at an end. */
  private leaveBlankRow(direction: 1 | -1): void {
    for (const rows of [direction, -direction]) {
      while (this.row.blank) {
        const cursor = step(this.page, this.viewport.cursor, rows);
        if (compare(cursor, this.viewport.cursor) === 0) break;
        this.viewport = { ...this.viewport, cursor };
      }
    }
  }

  private settled(): Viewport {
    this.leaveBlankRow(1);
    return reveal(this.page, this.viewport, this.height());
  }

  private carriedOver(before: Page, after: Page): Viewport {
    const { top, cursor } = this.viewport;
    const screenRow = rowsFrom(before, top, this.height()).findIndex(({ at }) => compare(at, cursor) === 0);
    const carried = after.positionOf(before.rows(cursor.block)[cursor.row]?.start ?? 0);
    return { cursor: carried, top: step(after, carried, -Math.max(0, screenRow)) };
  }
}

function shows(row: PageRow, text: string): boolean {
  return stripStyles(row.text).toLowerCase().includes(text.toLowerCase());
}
