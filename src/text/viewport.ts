import type { Blocks, Position } from "./blocks.js";

/** A window on some blocks. Every operation costs in proportion to the window, never to the document. */
export interface Viewport {
  readonly top: Position;
  readonly cursor: Position;
}

export const START: Position = { block: 0, row: 0 };
export const AT_START: Viewport = { top: START, cursor: START };

export function compare(a: Position, b: Position): number {
  return a.block - b.block || a.row - b.row;
}

export function endOf(blocks: Blocks<unknown>): Position {
  return { block: blocks.count - 1, row: blocks.rows(blocks.count - 1).length - 1 };
}

/** Moves by a number of rows, and stops at either end. */
export function step(blocks: Blocks<unknown>, from: Position, rows: number): Position {
  let block = Math.min(from.block, blocks.count - 1);
  let row = Math.min(from.row, blocks.rows(block).length - 1) + rows;
  while (row < 0 && block > 0) row += blocks.rows(--block).length;
  while (row >= blocks.rows(block).length && block < blocks.count - 1) row -= blocks.rows(block++).length;
  return { block, row: Math.max(0, Math.min(row, blocks.rows(block).length - 1)) };
}

export function rowsFrom<Row>(blocks: Blocks<Row>, top: Position, height: number): { row: Row; at: Position }[] {
  const shown: { row: Row; at: Position }[] = [];
  for (let block = top.block; block < blocks.count && shown.length < height; block++) {
    const first = block === top.block ? top.row : 0;
    for (const [index, row] of blocks
      .rows(block)
      .slice(first, first + height - shown.length)
      .entries()) {
      shown.push({ row, at: { block, row: first + index } });
    }
  }
  return shown;
}

/** Pulls the top back so that no window is left half empty at the end. */
export function clampTop(blocks: Blocks<unknown>, top: Position, height: number): Position {
  return step(blocks, step(blocks, top, height - 1), 1 - height);
}

/** Scrolls as little as it takes to show the cursor with `margin` rows around it. */
export function reveal(blocks: Blocks<unknown>, viewport: Viewport, height: number, margin = 0): Viewport {
  const { cursor } = viewport;
  const room = Math.min(margin, Math.floor((height - 1) / 2));
  const lowestTop = step(blocks, cursor, -room);
  const highestTop = step(blocks, cursor, room + 1 - height);
  const top = between(viewport.top, highestTop, lowestTop);
  return { cursor, top: clampTop(blocks, top, height) };
}

/** Moves the window and the cursor together. Once the window is at an end, the cursor goes on alone. */
export function scroll(blocks: Blocks<unknown>, viewport: Viewport, rows: number, height: number): Viewport {
  return {
    top: clampTop(blocks, step(blocks, viewport.top, rows), height),
    cursor: step(blocks, viewport.cursor, rows),
  };
}

/** Puts the cursor in the upper part of the window, unless it is well inside it already. */
export function jump(blocks: Blocks<unknown>, { top }: Viewport, cursor: Position, height: number): Viewport {
  const third = Math.floor(height / 3);
  const isInView = compare(cursor, top) >= 0 && compare(cursor, step(blocks, top, height - 1 - third)) <= 0;
  return { cursor, top: isInView ? top : clampTop(blocks, step(blocks, cursor, -third), height) };
}

function between(position: Position, first: Position, last: Position): Position {
  return compare(position, first) < 0 ? first : compare(position, last) > 0 ? last : position;
}
