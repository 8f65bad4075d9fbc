import type { LineRange, Page, PageRow } from "./page.js";

/** Some lines of a page. */
export interface Selection extends LineRange {
  /** When only removed items are meant, their lines in the old plan. `start` and `end` are then only nearby. */
  readonly removed?: LineRange | undefined;
}

/** The first and the last block that show a selection. */
export function blocksOf<Row>(page: Page<Row>, { start, end, removed }: Selection): [number, number] {
  const blockOf = (line: number, oldLine?: number): number =>
    (oldLine === undefined ? undefined : page.removalOf?.(oldLine)) ?? page.positionOf(line).block;
  return [blockOf(start, removed?.start), blockOf(end, removed?.end)];
}

/** The selection from one item to another. It refers to removed items only if it has no others. */
export function selectionBetween<Row>(page: Page<Row>, one: Selection, other: Selection): Selection {
  const [oneBlock, otherBlock] = [blocksOf(page, one)[0], blocksOf(page, other)[0]];
  const [upper, lower] = oneBlock <= otherBlock ? [one, other] : [other, one];
  const [top, bottom] = [Math.min(oneBlock, otherBlock), Math.max(oneBlock, otherBlock)];
  const first = upper.removed ? keptItem(page, top, bottom) : upper;
  const last = lower.removed ? keptItem(page, bottom, top) : lower;
  if (first && last) return { start: first.start, end: last.end };
  const removed = upper.removed && lower.removed && { start: upper.removed.start, end: lower.removed.end };
  return { start: upper.start, end: lower.end, removed };
}

/** The first item that is still in the plan, on the way from one block to another. */
function keptItem<Row>(page: Page<Row>, from: number, to: number): PageRow<Row> | undefined {
  const direction = from <= to ? 1 : -1;
  for (let block = from; block !== to + direction; block += direction) {
    const item = page.rows(block).find(({ blank, removed }) => !blank && !removed);
    if (item) return item;
  }
  return undefined;
}
