import { diffArrays } from "diff";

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
const recent: { before: string; after: string; diff: TextDiff }[] = [];

/** `computeDiff`, remembering the last few results. */
export function diffTexts(before: string, after: string): TextDiff {
  const index = recent.findIndex((entry) => entry.before === before && entry.after === after);
  const [known] = index === -1 ? [] : recent.splice(index, 1);
  const entry = known ?? { before, after, diff: computeDiff(before, after) };
  recent.unshift(entry);
  recent.splice(DIFFS_KEPT);
  return entry.diff;
}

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
  const changes = diffArrays(oldMiddle, newMiddle, { timeout: SEARCH_MILLISECONDS });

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
  if (changes) {
    for (const { added, removed, count } of changes) take(added ? "added" : removed ? "removed" : "same", count);
  } else {
    take("removed", oldMiddle.length);
    take("added", newMiddle.length);
  }
  take("same", tail);
  return { lines, added: lines.length - oldLine, removed: lines.length - newLine, simplified: !changes };
}
