import { blocksOf, type DiffBlocks, linesIn } from "../../text/diff/blocks.js";
import type { Stretch } from "../../text/diff/hunks.js";
import { type DiffLine, numberOf, type TextDiff } from "../../text/diff/lines.js";
import type { Phrase } from "../../text/phrase.js";
import type { LineRange, PlacedComment } from "../kit/page.js";

/** One of the texts that a diff screen shows in a row. */
export interface DiffFile {
  /** It stays the same while the contents change. */
  readonly key: string;
  /** Missing until the file has been read, and for one that has no lines. */
  readonly diff?: TextDiff;
  /** Set for source code, also if there is no grammar for it. */
  readonly language?: string;
  /** Set on the first file of a group. */
  readonly group?: Phrase;
  /** Without a heading, the file cannot be folded. */
  readonly heading?: () => Phrase;
  /** What stands under the heading, such as why there are no lines. */
  readonly notice?: string;
  readonly isFolded?: boolean;
  /** Their lines are those of `numberOf`, or `HEADING`. */
  readonly comments: readonly PlacedComment[];
  /** Unchanged lines of the new text that are shown although no change is near. */
  readonly alsoShown?: readonly LineRange[];
}

/** Within a file, the lines of a page are those of `numberOf`, and before them these two. */
export const GROUP = -2;
export const HEADING = -1;
/** More than any file has, so that a file's lines do not depend on the size of those before it. */
const LINES_PER_FILE = 2 ** 30;

export function pageLine(file: number, line: number): number {
  return file * LINES_PER_FILE + line;
}

/** The index of the file that a line of the page is in, and the line within it. */
export function spotOf(pageLine: number): { file: number; line: number } {
  const file = Math.floor((pageLine - GROUP) / LINES_PER_FILE);
  return { file, line: pageLine - file * LINES_PER_FILE };
}

export interface Arranged extends DiffBlocks {
  readonly isSplit: boolean;
  /** The block that shows a line, or else the gap that hides it. */
  blockOf(line: number): number;
}

const arrangements = new WeakMap<TextDiff, { key: string; arranged: Arranged }>();

/** A file's blocks. They are kept, so that a change to one file does not cost the work of all. */
export function arrange(diff: TextDiff, { language, alsoShown = [] }: DiffFile, wantsSplit: boolean): Arranged {
  const hasGaps = language !== undefined;
  // A new or deleted file would leave one half empty.
  const isSplit = wantsSplit && !(hasGaps && Math.max(diff.added, diff.removed) >= diff.lines.length - 1);
  const key = `${isSplit} ${alsoShown.map(({ start, end }) => `${start}-${end}`)}`;
  const known = arrangements.get(diff);
  if (known?.key === key) return known.arranged;

  const stretchOf = ({ start, end }: LineRange): Stretch => ({
    from: diff.lines.findIndex(({ newLine }) => newLine >= start),
    to: diff.lines.findLastIndex(({ newLine }) => newLine <= end) + 1,
  });
  const stretches = alsoShown.map(stretchOf).filter(({ from }) => from !== -1);
  const { blocks, changes } = blocksOf(diff, { isSplit, hasGaps, alsoShown: stretches });
  let byLine: Map<number, number> | undefined;
  const blockOf = (line: number): number => {
    byLine ??= new Map(blocks.flatMap((block, index) => linesIn(block).map((each) => [numberOf(each), index])));
    const startsBefore = (block: (typeof blocks)[number]): boolean => {
      const first = block.kind === "gap" ? diff.lines[block.from] : linesIn(block)[0];
      return first !== undefined && numberOf(first) <= line;
    };
    return byLine.get(line) ?? Math.max(0, blocks.findLastIndex(startsBefore));
  };
  const arranged = { blocks, changes, isSplit, blockOf };
  arrangements.set(diff, { key, arranged });
  return arranged;
}

/** The place in the diff of the line with this `numberOf`, or of the next one. */
export function indexOf({ lines }: TextDiff, line: number): number {
  let low = 0;
  for (let high = lines.length - 1; low < high; ) {
    const middle = (low + high) >>> 1;
    if (numberOf(lines[middle] as DiffLine) < line) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function sideOf({ lines }: TextDiff, side: "old" | "new"): string {
  const absent = side === "old" ? "added" : "removed";
  return lines.flatMap(({ kind, text }) => (kind === absent ? [] : text)).join("\n");
}
