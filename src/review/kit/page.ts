import type { Comment } from "../../core/events.js";
import type { Thread } from "../../core/state.js";
import type { Blocks, Position } from "../../text/blocks.js";
import type { WideRow } from "../../text/markdown/drawing.js";
import type { Followed } from "../../text/plan/alignment.js";
import { compare, rowsFrom, START, step, type Viewport } from "../../text/viewport.js";
import type { CommentRow } from "./content.js";

export interface LineRange {
  readonly start: number;
  readonly end: number;
}

/** A comment, and where its passage is in some revision. */
export interface PlacedComment extends LineRange {
  readonly comment: Comment;
  readonly state: "unfinished" | "not sent" | "sent";
  /** Missing until the comment has been saved. */
  readonly thread?: Thread;
  /** What the person has written in the thread since it was sent. */
  readonly answer?: { readonly text: string; readonly state: "unfinished" | "not sent" };
  /** What became of its passage. Absent on its own revision, and if the person only edited other passages since. */
  readonly status?: Followed["status"];
  /** It stands at its file, so it need not name it. */
  readonly isAtFile?: boolean;
  /** What it was about, when that is gone. */
  readonly passage?: string;
  /** The last line of that passage in the revision that the marks compare with, if it is shown as removed. */
  readonly removedLine?: number;
}

/** A row of a page, with the lines that it stands for. */
export interface PageRow<Row> extends LineRange {
  readonly shown: Row | CommentRow;
  /** What a search looks in. It may be styled. */
  readonly text: string;
  /** A gap or a border, which the cursor passes over. */
  readonly blank: boolean;
  /** For a removed item and its comments, its lines in the old plan. `start` and `end` are then only nearby. */
  readonly removed?: LineRange | undefined;
  /** The key of the fold that the row opens and closes. */
  readonly fold?: string | undefined;
  readonly wide?: WideRow | undefined;
  readonly comment?: PlacedComment;
  readonly isNewReply?: boolean;
}

export interface Page<Row> extends Blocks<PageRow<Row>> {
  positionOf(line: number): Position;
  /** The row to put at the top with this one, if what stands above it belongs to it. */
  topOf?(position: Position): Position;
  /** Where a line of an earlier page is on this one, if the lines can change. */
  follow?(before: Page<Row>, line: number): number;
  /** The block that shows a line of the old plan as removed, or with a key the block of that fold. */
  removalOf?(line: number, fold?: string): number | undefined;
}

/** Moves a viewport to a new layout. The cursor keeps its screen row, and its relative place in its item. */
export function carriedOver<Row>(
  { top, cursor }: Viewport,
  before: Page<Row>,
  after: Page<Row>,
  height: number,
): Viewport {
  const old = rowAt(before, cursor);
  const alike = (page: Page<Row>, block: number): number[] =>
    page
      .rows(block)
      .flatMap(({ blank, removed, comment }, index) =>
        !blank && !removed === !old.removed && comment?.comment.id === old.comment?.comment.id ? index : [],
      );
  const removal = old.removed && after.removalOf?.(old.removed.start, old.fold);
  const start =
    removal === undefined
      ? after.positionOf(after.follow?.(before, old.start) ?? old.start)
      : { block: removal, row: 0 };
  const [oldRows, newRows] = [alike(before, cursor.block), alike(after, start.block)];
  const row = newRows[Math.floor((oldRows.indexOf(cursor.row) * newRows.length) / oldRows.length)] ?? start.row;
  // A page that follows live work has its summary at the top, which stays in view as it grows.
  if (after.follow && compare(top, START) === 0) return { cursor: { ...start, row }, top };
  const screenRow = rowsFrom(before, top, height).findIndex(({ at }) => compare(at, cursor) === 0);
  return { cursor: { ...start, row }, top: step(after, { ...start, row }, screenRow < 0 ? 1 - height : -screenRow) };
}

/** There is nothing to comment on in a gap or a border, so the cursor passes over it, or turns back at an end. */
export function offBlankRows<Row>(page: Page<Row>, from: Position, direction: 1 | -1): Position {
  let cursor = step(page, from, 0);
  for (const rows of [direction, -direction]) {
    while (rowAt(page, cursor).blank) {
      const next = step(page, cursor, rows);
      if (compare(next, cursor) === 0) break;
      cursor = next;
    }
  }
  return cursor;
}

export function rowAt<Row>(page: Page<Row>, { block, row }: Position): PageRow<Row> {
  return page.rows(block)[row] as PageRow<Row>;
}
