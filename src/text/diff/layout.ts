import { type Blocks, lazyBlocks } from "../blocks.js";
import { padEnd, truncate, wrap, wrapExact } from "../cells.js";
import type { Palette } from "../palette.js";
import { visible, visibleWithTabs } from "../visible.js";
import { hunksOf } from "./hunks.js";
import type { DiffLine, TextDiff } from "./lines.js";
import type { Run } from "./runs.js";
import { paintChangedWords } from "./words.js";

export interface DiffRow {
  /** `changed` is a side-by-side row with a removed line on the left and an added one on the right. */
  readonly kind: "hunk" | "same" | "added" | "removed" | "changed" | "note";
  readonly text: string;
}

export interface DiffLayout extends Blocks<DiffRow> {
  /** The block that starts each run of changes. */
  readonly changes: readonly number[];
}

type Block =
  | { readonly kind: "hunk" | "note"; readonly text: string }
  | {
      readonly kind: "lines";
      readonly left?: DiffLine | undefined;
      readonly right?: DiffLine | undefined;
      readonly run?: Run;
    };

const SIGNS = { same: " ", added: "+", removed: "-" } as const;
const NO_CHANGES = "No changes";
const SIMPLIFIED = "This diff is simplified: some unchanged lines are shown as replaced.";
/** Narrower than this, a diff is unified and has one column of line numbers. */
const MIN_TWO_COLUMN_WIDTH = 40;

export function diffLayout(diff: TextDiff, width: number, palette: Palette, mode: "unified" | "split"): DiffLayout {
  const roomy = width >= MIN_TWO_COLUMN_WIDTH;
  const split = mode === "split" && roomy;
  const { blocks, changes } = blocksOf(diff, split);
  const digits = String(diff.lines.length - Math.min(diff.added, diff.removed)).length;
  const number = (line: number | undefined): string => (line === undefined ? "" : String(line + 1)).padStart(digits);

  function lineRows(line: DiffLine, run: Run | undefined, numbers: string, room: number): string[] {
    const paint = line.kind === "same" ? (text: string): string => text : palette[line.kind];
    const text = wordsOf(line, run?.partners.get(line), palette);
    return wrapExact(text, room - numbers.length - 3).map((row, index) => {
      const gutter = palette.muted(index === 0 ? numbers : "↪".padStart(numbers.length));
      return `${gutter} ${paint(`${SIGNS[line.kind]} ${row}`)}`;
    });
  }

  function unifiedRows(line: DiffLine, run: Run | undefined): DiffRow[] {
    const { kind } = line;
    const oldLine = kind === "added" ? undefined : line.oldLine;
    const newLine = kind === "removed" ? undefined : line.newLine;
    const numbers = roomy ? `${number(oldLine)} ${number(newLine)}` : number(newLine ?? oldLine);
    return lineRows(line, run, numbers, width).map((text) => ({ kind, text }));
  }

  function splitRows(left: DiffLine | undefined, right: DiffLine | undefined, run: Run | undefined): DiffRow[] {
    const half = Math.floor((width - 3) / 2);
    const before = left ? lineRows(left, run, number(left.oldLine), half) : [];
    const after = right ? lineRows(right, run, number(right.newLine), half) : [];
    const kind = !run ? "same" : !left ? "added" : !right ? "removed" : "changed";
    return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => ({
      kind,
      text: `${padEnd(before[index] ?? "", half)} ${palette.border("│")} ${after[index] ?? ""}`,
    }));
  }

  function rowsOf(index: number): DiffRow[] {
    const block = blocks[index];
    if (!block) throw new RangeError(`The diff has no block ${index}`);
    if (block.kind === "lines") {
      const line = block.left ?? block.right;
      return line && !split ? unifiedRows(line, block.run) : splitRows(block.left, block.right, block.run);
    }
    if (block.kind === "hunk") return [{ kind: "hunk", text: palette.accent(truncate(visible(block.text), width)) }];
    return wrap(palette.muted(block.text), width).map((text) => ({ kind: "note", text }));
  }

  return { ...lazyBlocks(blocks.length, rowsOf), changes };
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

function blocksOf(diff: TextDiff, split: boolean): { blocks: Block[]; changes: number[] } {
  const blocks: Block[] = diff.simplified ? [{ kind: "note", text: SIMPLIFIED }] : [];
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
  if (blocks.length === 0) blocks.push({ kind: "note", text: NO_CHANGES });
  return { blocks, changes };
}

function* oneAfterAnother(run: Run): Generator<Block> {
  for (const left of run.removed) yield { kind: "lines", left, run };
  for (const right of run.added) yield { kind: "lines", right, run };
}

/** A line with a partner waits for it, so that the two share a row. */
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

function wordsOf(line: DiffLine, partner: DiffLine | undefined, palette: Palette): string {
  const text = visible(line.text);
  if (!partner) return text;
  return line.kind === "removed"
    ? paintChangedWords(text, visible(partner.text), "removed", palette.inverse)
    : paintChangedWords(visible(partner.text), text, "added", palette.inverse);
}
