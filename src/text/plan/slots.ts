import { type Alignment, type Change, isSeen } from "./alignment.js";
import type { Lines, Node } from "./structure.js";

/** One block of a marked plan: a block of the new plan's layout or of the old one's, or the row that folds a removal. */
export interface Slot {
  readonly block: number;
  /** Missing for a source line that is in no item. */
  readonly change: Change | undefined;
  readonly fold?: Fold;
  /** For what is not in the new plan, the new item that it follows. */
  readonly follows?: Node | undefined;
}

export interface Fold {
  readonly key: string;
  readonly count: number;
  readonly isOpen: boolean;
}

/** A removal of more items than this shows only the first few. */
const LONGEST_UNFOLDED = 6;
const SHOWN_WHEN_FOLDED = 3;

/** `blocksOf` gives the blocks that a layout has for an item, and `blockCount` how many the new layout has in all. */
export function slotsOf(
  { changes, after }: Alignment,
  blocksOf: (node: Node) => Lines,
  blockCount: number,
  unfolded: ReadonlySet<string>,
): Slot[] {
  const slots: Slot[] = [];
  let next = 0;
  let follows = after.nodes[0];
  let removal: Change[] = [];

  function endRemoval(): void {
    const seen = removal.filter(isSeen);
    const lastShown = seen.length > LONGEST_UNFOLDED ? seen[SHOWN_WHEN_FOLDED - 1] : undefined;
    for (const change of removal) {
      const { start, end } = blocksOf(change.before as Node);
      for (let block = start; block <= end; block++) slots.push({ block, change, follows });
      if (change !== lastShown) continue;
      const key = `removed:${change.before?.start}`;
      const fold = { key, count: seen.length - SHOWN_WHEN_FOLDED, isOpen: unfolded.has(key) };
      slots.push({ block: end, change: seen[SHOWN_WHEN_FOLDED], follows, fold });
      if (!fold.isOpen) break;
    }
    removal = [];
  }

  for (const change of changes) {
    if (!change.after) {
      removal.push(change);
      continue;
    }
    if (removal.length > 0) endRemoval();
    const { start, end } = blocksOf(change.after);
    for (; next <= end; next++) slots.push({ block: next, change: next >= start ? change : undefined });
    follows = change.after;
  }
  endRemoval();
  for (; next < blockCount; next++) slots.push({ block: next, change: undefined });
  return slots;
}
