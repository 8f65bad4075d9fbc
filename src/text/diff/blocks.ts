import { headerWriter, hunksOf, type Stretch, shownLength } from "./hunks.js";
import type { DiffLine, TextDiff } from "./lines.js";
import type { Run } from "./runs.js";

/** What a diff shows, a piece at a time and before it has a width. */
export type Block =
  | { readonly kind: "hunk" | "notice"; readonly text: string }
  /** Unchanged lines that are left out. */
  | ({ readonly kind: "gap" } & Stretch)
  | { readonly kind: "lines"; readonly left?: DiffLine; readonly right?: DiffLine; readonly run?: Run };

export interface DiffBlocks {
  readonly blocks: readonly Block[];
  /** The block that starts each run of changes. */
  readonly changes: readonly number[];
}

export interface Arrangement {
  readonly isSplit?: boolean;
  /** Counts the lines between hunks, in place of a patch's `@@` headers. */
  readonly hasGaps?: boolean;
  readonly alsoShown?: readonly Stretch[];
}

/** A gap of so few lines would save no room. */
const BRIDGED_LINES = 2;
const SIMPLIFIED = "This diff is simplified: some unchanged lines are shown as replaced.";

export function blocksOf(diff: TextDiff, { isSplit, hasGaps, alsoShown }: Arrangement = {}): DiffBlocks {
  const blocks: Block[] = diff.simplified ? [{ kind: "notice", text: SIMPLIFIED }] : [];
  const changes: number[] = [];
  const headerOf = !hasGaps && headerWriter(diff);
  let shownTo = 0;
  for (const hunk of hunksOf(diff, alsoShown, hasGaps ? BRIDGED_LINES : 0)) {
    if (headerOf) blocks.push({ kind: "hunk", text: headerOf(hunk) });
    else if (hunk.from > shownTo) blocks.push({ kind: "gap", from: shownTo, to: hunk.from });
    shownTo = hunk.to;
    for (const part of hunk.parts) {
      if ("kind" in part) {
        blocks.push({ kind: "lines", left: part, right: part });
        continue;
      }
      changes.push(blocks.length);
      for (const block of isSplit ? sideBySide(part) : oneAfterAnother(part)) blocks.push(block);
    }
  }
  if (hasGaps && shownTo < shownLength(diff)) blocks.push({ kind: "gap", from: shownTo, to: shownLength(diff) });
  if (blocks.length === 0 && !hasGaps) blocks.push({ kind: "notice", text: "No changes" });
  return { blocks, changes };
}

/** The lines that a block shows, the new one first. */
export function linesIn(block: Block | undefined): DiffLine[] {
  if (block?.kind !== "lines") return [];
  return [block.right, block.left === block.right ? undefined : block.left].filter((line) => line !== undefined);
}

function* oneAfterAnother(run: Run): Generator<Block> {
  for (const left of run.removed) yield { kind: "lines", left, run };
  for (const right of run.added) yield { kind: "lines", right, run };
}

/** Lays a run out side by side. A removed line shares its row with the added line that rewrites it. */
function* sideBySide(run: Run): Generator<Block> {
  const { removed, added, partners } = run;
  for (let r = 0, a = 0; r < removed.length || a < added.length; ) {
    const [left, right] = [removed[r], added[a]];
    const leftPaired = left !== undefined && partners.has(left);
    const rightPaired = right !== undefined && partners.has(right);
    yield {
      kind: "lines",
      left: leftPaired && !rightPaired ? undefined : removed[r++],
      right: rightPaired && !leftPaired ? undefined : added[a++],
      run,
    };
  }
}
