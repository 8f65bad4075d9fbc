import { type Blocks, lazyBlocks } from "../blocks.js";
import { truncate, wrap } from "../cells.js";
import { type Phrase, phrase, wrapPhrase } from "../phrase.js";
import { visible, visibleWithTabs } from "../visible.js";
import { hunksOf } from "./hunks.js";
import type { DiffLine, TextDiff } from "./lines.js";
import type { Run } from "./runs.js";
import { changedWords } from "./words.js";

/** One row's worth of a line of the diff. */
export interface DiffPart {
  readonly line: DiffLine;
  readonly words: Phrase;
  /** False on the rows that continue a long line. */
  readonly isFirst: boolean;
}

export type DiffRow =
  | { readonly kind: "hunk" | "notice"; readonly text: string }
  | { readonly kind: "line"; readonly part: DiffPart }
  /** A side-by-side row, with the old text on the left. */
  | { readonly kind: "pair"; readonly left?: DiffPart; readonly right?: DiffPart };

export interface DiffLayout extends Blocks<DiffRow> {
  /** What each block shows, for finding a line without laying anything out. */
  readonly blocks: readonly Block[];
  /** The block that starts each run of changes. */
  readonly changes: readonly number[];
}

type Block =
  | { readonly kind: "hunk" | "notice"; readonly text: string }
  | { readonly kind: "lines"; readonly left?: DiffLine; readonly right?: DiffLine; readonly run?: Run };

export const SIGNS = { same: " ", added: "+", removed: "-" } as const;
const NO_CHANGES = "No changes";
const SIMPLIFIED = "This diff is simplified: some unchanged lines are shown as replaced.";

/** How many digits the largest line number has. */
export function digitsOf({ lines, added, removed }: TextDiff): number {
  return String(lines.length - Math.min(added, removed)).length;
}

/** `width` is for a whole row, and `textWidth` is what is left for the text of one line beside its numbers. */
export function diffLayout(
  diff: TextDiff,
  width: number,
  textWidth: number,
  isSplit: boolean,
  whyEmpty?: string,
): DiffLayout {
  const { blocks, changes } = blocksOf(diff, isSplit, whyEmpty);

  function partsOf(line: DiffLine | undefined, run: Run | undefined): DiffPart[] {
    if (!line) return [];
    const rows = wrapPhrase(wordsOf(line, run?.partners.get(line)), textWidth, true);
    return rows.map((words, index) => ({ line, words, isFirst: index === 0 }));
  }

  function rowsOf(index: number): DiffRow[] {
    const block = blocks[index];
    if (!block) throw new RangeError(`The diff has no block ${index}`);
    if (block.kind === "hunk") return [{ kind: "hunk", text: truncate(visible(block.text), width) }];
    if (block.kind !== "lines") return wrap(block.text, width).map((text) => ({ kind: "notice", text }));
    if (!isSplit) return partsOf(block.left ?? block.right, block.run).map((part) => ({ kind: "line", part }));
    const [left, right] = [partsOf(block.left, block.run), partsOf(block.right, block.run)];
    return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => ({
      kind: "pair",
      left: left[row],
      right: right[row],
    }));
  }

  return { ...lazyBlocks(blocks.length, rowsOf), blocks, changes };
}

/** A unified diff with no styles and no final line end. Control characters other than tabs are shown as marks. */
export function unifiedText(diff: TextDiff): string {
  const lines = blocksOf(diff, false).blocks.map((block) => {
    if (block.kind !== "lines") return block.text;
    const line = block.left ?? block.right;
    return line ? SIGNS[line.kind] + line.text : "";
  });
  return visibleWithTabs(lines.join("\n"));
}

function blocksOf(diff: TextDiff, split: boolean, whyEmpty = NO_CHANGES): { blocks: Block[]; changes: number[] } {
  const blocks: Block[] = diff.simplified ? [{ kind: "notice", text: SIMPLIFIED }] : [];
  const changes: number[] = [];
  for (const { header, parts } of hunksOf(diff)) {
    blocks.push({ kind: "hunk", text: header });
    for (const part of parts) {
      if ("kind" in part) {
        blocks.push({ kind: "lines", left: part, right: part });
        continue;
      }
      changes.push(blocks.length);
      for (const block of split ? sideBySide(part) : oneAfterAnother(part)) blocks.push(block);
    }
  }
  if (blocks.length === 0) blocks.push({ kind: "notice", text: whyEmpty });
  return { blocks, changes };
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

function wordsOf(line: DiffLine, partner: DiffLine | undefined): Phrase {
  if (!partner) return phrase(line.text);
  return line.kind === "removed"
    ? changedWords(visible(line.text), visible(partner.text), "removed")
    : changedWords(visible(partner.text), visible(line.text), "added");
}
