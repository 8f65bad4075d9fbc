import type { DiffLine, TextDiff } from "./lines.js";
import { hasContent, runsOf } from "./runs.js";

export type ChangeMark = "added" | "changed" | "removed";

export interface FollowedLines {
  readonly status: "same" | "changed" | "gone";
  readonly start: number;
  readonly end: number;
}

interface Changes {
  readonly oldLines: readonly DiffLine[];
  readonly newLines: readonly DiffLine[];
  readonly marks: ReadonlyMap<number, ChangeMark>;
  /** Removed lines in their old order, each with the new line whose mark stands for it. */
  readonly losses: readonly { readonly markedAt: number; readonly text: string }[];
  readonly rewrites: ReadonlyMap<DiffLine, DiffLine>;
}

/** Gutter marks by new line, in ascending order. What has no line of its own to show on marks the line before it. */
export function changeMarks(diff: TextDiff): ReadonlyMap<number, ChangeMark> {
  return changesOf(diff).marks;
}

/** The old lines that the marks on new lines `start` to `end` replaced or removed. */
export function removedAt(diff: TextDiff, start: number, end: number): string[] {
  return changesOf(diff).losses.flatMap(({ markedAt, text }) => (markedAt >= start && markedAt <= end ? text : []));
}

/** Finds old lines `start` to `end` in the new text. A passage that is gone gets the line where it was. */
export function followLines(diff: TextDiff, start: number, end: number): FollowedLines {
  const { oldLines, newLines, rewrites } = changesOf(diff);
  const passage = oldLines.slice(start, end + 1);
  const standsAt = (at: number): boolean => passage.every(({ text }, index) => newLines[at + index]?.text === text);
  const same = (at: number): FollowedLines => ({ status: "same", start: at, end: at + passage.length - 1 });
  const [first] = passage;
  if (first && passage.every(({ kind }) => kind === "same") && standsAt(first.newLine)) return same(first.newLine);

  // A diff shows a moved passage as removed here and added elsewhere.
  const lead = passage.findIndex((line) => line.kind === "removed" && hasContent(line));
  const moved = newLines.find(
    ({ kind, text, newLine }) => kind === "added" && text === passage[lead]?.text && standsAt(newLine - lead),
  );
  if (moved) return same(moved.newLine - lead);

  const left = passage.filter(hasContent).flatMap((line) => (line.kind === "same" ? line : (rewrites.get(line) ?? [])));
  const [top, bottom] = [left[0], left.at(-1)];
  if (top && bottom) return { status: "changed", start: top.newLine, end: bottom.newLine };
  const line = Math.max(0, Math.min(first?.newLine ?? newLines.length, newLines.length - 1));
  return { status: "gone", start: line, end: line };
}

const known = new WeakMap<TextDiff, Changes>();

function changesOf(diff: TextDiff): Changes {
  const changes = known.get(diff) ?? findChanges(diff);
  known.set(diff, changes);
  return changes;
}

function findChanges(diff: TextDiff): Changes {
  const oldLines = diff.lines.filter(({ kind }) => kind !== "added");
  const newLines = diff.lines.filter(({ kind }) => kind !== "removed");
  const contentBefore = nearestContent(newLines);
  const marks = new Map<number, ChangeMark>();
  const losses: { markedAt: number; text: string }[] = [];
  const rewrites = new Map<DiffLine, DiffLine>();
  const isBlank = ({ text }: DiffLine): boolean => text.trim() === "";

  for (const { from, removed, added, partners } of runsOf(diff)) {
    let markedAt = contentBefore[diff.lines[from]?.newLine ?? 0] ?? 0;
    if (!removed.some(hasContent) && !added.some(hasContent)) {
      if (!marks.has(markedAt)) marks.set(markedAt, added.length > 0 ? "changed" : "removed");
      for (const { text } of removed) losses.push({ markedAt, text });
      continue;
    }
    for (const line of added) if (!isBlank(line)) marks.set(line.newLine, partners.has(line) ? "changed" : "added");
    for (const line of removed) {
      const rewrite = partners.get(line);
      if (rewrite) {
        rewrites.set(line, rewrite);
        markedAt = rewrite.newLine;
      }
      if (isBlank(line)) continue;
      if (!marks.has(markedAt)) marks.set(markedAt, "removed");
      losses.push({ markedAt, text: line.text });
    }
  }
  return { oldLines, newLines, marks: new Map([...marks].sort(([a], [b]) => a - b)), losses, rewrites };
}

/** For each line, and for the end of the text: the last line with content before it, or else the first there is. */
function nearestContent(lines: readonly DiffLine[]): number[] {
  let nearest = Math.max(0, lines.findIndex(hasContent));
  const found = [nearest];
  for (const line of lines) {
    if (hasContent(line)) nearest = line.newLine;
    found.push(nearest);
  }
  return found;
}
