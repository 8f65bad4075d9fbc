import { diffArrays } from "diff";
import { recently } from "../recent.js";

/** Lines count from 0. On the side where a line is absent, its number is that of the line it comes before. */
export interface DiffLine {
  readonly kind: "same" | "added" | "removed";
  readonly text: string;
  readonly oldLine: number;
  readonly newLine: number;
}

export interface TextDiff {
  /** Every line of both texts; within a run of changes, removals come first. */
  readonly lines: readonly DiffLine[];
  readonly added: number;
  readonly removed: number;
  /** The search ran out of time: the diff is still correct, but shows unchanged lines as replaced. */
  readonly simplified: boolean;
}

const SEARCH_MILLISECONDS = 150;
const DIFFS_KEPT = 16;

export const diffTexts = recently(DIFFS_KEPT, computeDiff);

export function computeDiff(before: string, after: string): TextDiff {
  const oldLines = before.split("\n");
  const newLines = after.split("\n");
  // An empty text has no line to replace.
  if (before === "" && newLines.at(-1) !== "") oldLines.pop();
  if (after === "" && before !== "" && oldLines.at(-1) !== "") newLines.pop();

  // Equal lines at both ends are left out of the search. They then stay unchanged after a timeout, and the final line
  // end is never matched to an inner blank line.
  const shorter = Math.min(oldLines.length, newLines.length);
  let tail = shorter > 0 && oldLines.at(-1) === newLines.at(-1) ? 1 : 0;
  let head = 0;
  while (head + tail < shorter && oldLines[head] === newLines[head]) head++;
  while (head + tail < shorter && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++;
  const oldMiddle = oldLines.slice(head, oldLines.length - tail);
  const newMiddle = newLines.slice(head, newLines.length - tail);
  const kept = keptLines(oldMiddle, newMiddle);

  const lines: DiffLine[] = [];
  let oldLine = 0;
  let newLine = 0;
  const take = (kind: DiffLine["kind"], count: number): void => {
    for (let taken = 0; taken < count; taken++) {
      lines.push({ kind, text: (kind === "added" ? newLines[newLine] : oldLines[oldLine]) ?? "", oldLine, newLine });
      if (kind !== "added") oldLine++;
      if (kind !== "removed") newLine++;
    }
  };
  take("same", head);
  for (const [oldIndex, newIndex] of kept ?? []) {
    take("removed", head + oldIndex - oldLine);
    take("added", head + newIndex - newLine);
    take("same", 1);
  }
  take("removed", head + oldMiddle.length - oldLine);
  take("added", head + newMiddle.length - newLine);
  take("same", tail);
  return { lines, added: lines.length - oldLine, removed: lines.length - newLine, simplified: !kept };
}

/**
 * The places of the unchanged lines on both sides, or undefined after a timeout. The search is quadratic in the number
 * of changes, so it is spared the lines that only one side has.
 */
function keptLines(before: readonly string[], after: readonly string[]): [number, number][] | undefined {
  const shared = (lines: readonly string[], others: ReadonlySet<string>): number[] =>
    [...lines.keys()].filter((index) => others.has(lines[index] as string));
  const [olds, news] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const changes = diffArrays(
    olds.map((index) => before[index]),
    news.map((index) => after[index]),
    { timeout: SEARCH_MILLISECONDS },
  );
  const kept: [number, number][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    if (added) newAt += count;
    else if (removed) oldAt += count;
    else for (let left = count; left > 0; left--) kept.push([olds[oldAt++] as number, news[newAt++] as number]);
  }
  return changes && kept;
}

/** One ascending number for each line of a diff, whichever side it is on. */
export function numberOf({ oldLine, newLine }: DiffLine): number {
  return oldLine + newLine;
}

/** The place in the diff of a line of the new text. Past its end, that of the last line. */
export function indexOfNew({ lines }: TextDiff, line: number): number {
  const index = lines.findIndex(({ kind, newLine }) => kind !== "removed" && newLine >= line);
  return index === -1 ? lines.length - 1 : index;
}

/** Where some lines of the old text are in the new one, and what became of them. Both ends count. */
export function followLines(
  diff: TextDiff,
  { start, end }: { start: number; end: number },
): { start: number; end: number; status: "same" | "changed" | "gone" } {
  const { lines } = diff;
  const isOld = ({ kind, oldLine }: DiffLine): boolean => kind !== "added" && oldLine >= start && oldLine <= end;
  const first = lines.findIndex(isOld);
  let last = lines.findLastIndex(isOld);
  if (first === -1) return { start, end, status: diff.added + diff.removed > 0 ? "changed" : "same" };
  // What replaces removed lines comes after them.
  if (lines[last]?.kind === "removed") while (lines[last + 1] && lines[last + 1]?.kind !== "same") last++;
  const covered = lines.slice(first, last + 1);
  const now = covered.filter(({ kind }) => kind !== "removed");
  const from = covered[0]?.newLine ?? 0;
  const status = now.length === 0 ? "gone" : covered.every(({ kind }) => kind === "same") ? "same" : "changed";
  return { start: from, end: now.at(-1)?.newLine ?? from, status };
}
