import type { Position } from "../../text/blocks.js";
import { stripStyles } from "../../text/cells.js";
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
} from "../../text/viewport.js";
import type { Passages, Target } from "./content.js";
import { memo } from "./memo.js";
import { carriedOver, offBlankRows, type Page, type PageRow, rowAt } from "./page.js";
import type { Handlers } from "./screen.js";
import { blocksOf, type Selection, selectionBetween } from "./selection.js";

/** A viewport with the page that it refers to. Before the first move, only the line to start on. */
type Place<Row> =
  { readonly page: Page<Row>; readonly viewport: Viewport } | { readonly line: number; find?(): Position | undefined };

const SCROLL_MARGIN = 2;

/** The cursor and the selection on a page. When the page is laid out anew, they stay on their text. */
export class Reader<Row> {
  /** The item where a selection began. */
  anchor: Selection | undefined;
  /** How many moves have scrolled the window. */
  scrolls = 0;
  /** Where the person last moved to. What is on screen is worked out from it, so that drawing changes nothing. */
  private place: Place<Row> = { line: 0 };
  private readonly fitted = memo(fit<Row>);

  constructor(
    private readonly currentPage: () => Page<Row>,
    private readonly height: () => number,
  ) {}

  get page(): Page<Row> {
    return this.currentPage();
  }

  get cursor(): Position {
    return this.viewport.cursor;
  }

  get row(): PageRow<Row> {
    const { page } = this;
    return rowAt(page, this.fitted(this.place, page, this.height()).cursor);
  }

  /** The line that the person last moved to. It needs no layout, so it is safe to ask after a layout has failed. */
  get lastLine(): number {
    const { place } = this;
    return "line" in place ? place.line : rowAt(place.page, place.viewport.cursor).start;
  }

  /** The selected lines, or those of the item at the cursor. */
  get selection(): Selection {
    const { start, end, removed } = this.row;
    const item = { start, end, removed };
    return this.anchor ? selectionBetween(this.page, this.anchor, item) : item;
  }

  rowsInView(): PageRow<Row>[] {
    return rowsFrom(this.page, this.viewport.top, this.height()).map(({ row }) => row);
  }

  /** The rows in view. A field that is open on some lines shows them as selected, and is kept in view under them. */
  passages(fieldOn?: Selection): Passages<Row> {
    const { page, cursor } = this;
    const height = this.height();
    const selected = fieldOn ?? (this.anchor && this.selection);
    const [first, last] = selected ? blocksOf(page, selected) : [0, -1];
    const isPassage = ({ blank, removed }: PageRow<Row>): boolean =>
      !blank && (!removed || selected?.removed !== undefined);
    const fieldAt = fieldOn && { block: last, row: Math.max(0, page.rows(last).findLastIndex(isPassage)) };
    const { top } = fieldAt ? reveal(page, { ...this.viewport, cursor: fieldAt }, height) : this.viewport;
    const rows = rowsFrom(page, top, height);
    return {
      rows: rows.map(({ row, at }) => ({
        row: row.shown,
        isCursor: !fieldOn && compare(at, cursor) === 0,
        isSelected: at.block >= first && at.block <= last && isPassage(row) && !row.comment,
        target: row.blank ? undefined : { line: row.start, at },
      })),
      rowsAboveField: fieldAt ? rows.findIndex(({ at }) => compare(at, fieldAt) === 0) + 1 : rows.length,
    };
  }

  /** Forgets the window, and opens anew around a line, or around the row that `find` gives once there is a page. */
  startAt(line: number, find?: () => Position | undefined): void {
    this.place = { line, find };
    this.anchor = undefined;
  }

  goTo(position: Position): void {
    this.moveTo(arriveAt(this.page, this.viewport, position, this.height()));
  }

  goToLine(line: number): void {
    this.goTo(this.page.positionOf(line));
  }

  /** Goes to a block, and there to the first row that shows `text`, if any does. */
  goToText(start: Position, text: string): void {
    const row = this.page.rows(start.block).findIndex((each) => shows(each, text));
    this.goTo(row === -1 ? start : { ...start, row });
  }

  /** Puts a source line at the top of the window. */
  showFrom(line: number): void {
    const cursor = this.page.positionOf(line);
    this.moveTo({ top: this.page.topOf?.(cursor) ?? cursor, cursor });
  }

  /** Scrolls the cursor up to the middle of the window, if it is below that. */
  makeRoomBelow(): void {
    const { top, cursor } = this.viewport;
    const wanted = step(this.page, cursor, -Math.floor(this.height() / 2));
    this.moveTo({ top: compare(wanted, top) > 0 ? wanted : top, cursor });
  }

  /** Goes to the nearest of some ascending blocks, going round at the ends. */
  goToNextOf(blocks: readonly number[], direction: 1 | -1): void {
    const at = this.cursor.block;
    const block =
      direction === 1
        ? (blocks.find((each) => each > at) ?? blocks[0])
        : (blocks.findLast((each) => each < at) ?? blocks.at(-1));
    if (block !== undefined) this.goTo(offBlankRows(this.page, { block, row: 0 }, 1));
  }

  /** Scrolls the end of a comment on some lines into view. The cursor moves only if it would be out of sight. */
  revealComment(id: string, lines: Selection): void {
    const { page, viewport } = this;
    const [, block] = blocksOf(page, lines);
    const row = page.rows(block).findLastIndex(({ comment }) => comment?.comment.id === id);
    if (row === -1) return;
    const revealed = reveal(page, { ...viewport, cursor: { block, row } }, this.height());
    const isInView = rowsFrom(page, revealed.top, this.height()).some(({ at }) => compare(at, viewport.cursor) === 0);
    this.moveTo(isInView ? { ...viewport, top: revealed.top } : revealed);
  }

  /** Goes to the next row of the cursor's own item that shows some text. Returns false if there is none. */
  goToRowShowing(text: string, direction: 1 | -1): boolean {
    const { page, cursor } = this;
    const rows = page
      .rows(cursor.block)
      .flatMap((row, index) => ((index - cursor.row) * direction > 0 && shows(row, text) ? index : []));
    const row = rows.at(direction === 1 ? 0 : -1);
    if (row !== undefined) this.goTo({ ...cursor, row });
    return row !== undefined;
  }

  /** A click puts the cursor on a row. A drag selects from there, and scrolls at the window's edge. */
  point(target: Target, isDrag: boolean): void {
    if (!("line" in target)) return;
    const { page, viewport } = this;
    const cursor = step(page, target.at ?? page.positionOf(target.line), 0);
    if (!isDrag) this.anchor = undefined;
    else if (compare(cursor, viewport.cursor) === 0) return;
    else if (!this.anchor) this.toggleSelection();
    this.moveTo(reveal(page, { ...viewport, cursor }, this.height(), isDrag ? 1 : 0));
  }

  toggleSelection(): void {
    this.anchor = this.anchor ? undefined : this.selection;
  }

  scroll(rows: number): void {
    const { top, cursor } = scroll(this.page, this.viewport, rows, this.height());
    this.moveTo({ top, cursor: offBlankRows(this.page, cursor, rows < 0 ? -1 : 1) });
  }

  handlers(): Handlers {
    const pageRows = (): number => Math.max(1, this.height() - 1);
    return {
      up: () => this.moveCursor(step(this.page, this.cursor, -1), -1),
      down: () => this.moveCursor(step(this.page, this.cursor, 1), 1),
      pageUp: () => this.scroll(-pageRows()),
      pageDown: () => this.scroll(pageRows()),
      top: () => this.moveCursor(START, 1),
      bottom: () => this.moveCursor(endOf(this.page), -1),
    };
  }

  private get viewport(): Viewport {
    return this.fitted(this.place, this.page, this.height());
  }

  private moveCursor(wanted: Position, direction: 1 | -1): void {
    const { page } = this;
    const cursor = offBlankRows(page, wanted, direction);
    this.moveTo(reveal(page, { top: this.viewport.top, cursor }, this.height(), SCROLL_MARGIN));
  }

  private moveTo(viewport: Viewport): void {
    if (compare(viewport.top, this.viewport.top) !== 0) this.scrolls++;
    this.place = { page: this.page, viewport };
  }
}

function fit<Row>(place: Place<Row>, page: Page<Row>, height: number): Viewport {
  const { top, cursor } =
    "line" in place
      ? arriveAt(page, AT_START, place.find?.() ?? (place.line === 0 ? START : page.positionOf(place.line)), height)
      : place.page === page
        ? place.viewport
        : carriedOver(place.viewport, place.page, page, height);
  return reveal(page, { top, cursor: offBlankRows(page, cursor, 1) }, height);
}

/** Jumps to a position. In a thread it also shows the passage and the thread's end; the end wins if both do not fit. */
function arriveAt<Row>(page: Page<Row>, from: Viewport, cursor: Position, height: number): Viewport {
  const jumped = jump(page, from, cursor, height);
  const rows = page.rows(cursor.block);
  const thread = rows[cursor.row]?.comment;
  if (!thread) return jumped;
  const showing = (row: number, { top }: Viewport, margin = 0): Viewport =>
    reveal(page, { top, cursor: { ...cursor, row } }, height, margin);
  const lastRow = rows.findLastIndex(({ comment }) => comment === thread);
  const framed = showing(lastRow, showing(0, jumped));
  return showing(cursor.row, framed, compare(framed.top, cursor) > 0 ? SCROLL_MARGIN : 0);
}

function shows({ text }: PageRow<unknown>, query: string): boolean {
  return stripStyles(text).toLowerCase().includes(query.toLowerCase());
}
