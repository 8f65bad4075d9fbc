import { type DiffLine, diffTexts, followLines, indexOfNew, numberOf, type TextDiff } from "../../text/diff/lines.js";
import { type DiffFile, HEADING, indexOf, sideOf } from "./diff-file.js";

interface Spot {
  readonly file: number;
  readonly line: number;
}

/** Where a line of some files is once they have changed. If its file is gone, the next or else the previous one stands in. */
export function followSpot(before: readonly DiffFile[], after: readonly DiffFile[], { file, line }: Spot): Spot {
  const indexes = new Map(after.map(({ key }, index) => [key, index]));
  const old = before[file];
  const index = old && indexes.get(old.key);
  if (index === undefined) {
    const isLeft = ({ key }: DiffFile): boolean => indexes.has(key);
    const near = before.slice(file).find(isLeft) ?? before.findLast(isLeft);
    return { file: (near && indexes.get(near.key)) ?? 0, line: HEADING };
  }
  const [was, is] = [old?.diff, after[index]?.diff];
  if (line < 0 || !was || !is) return { file: index, line: HEADING };
  return { file: index, line: was === is ? line : followLine(was, is, line) };
}

function followLine(before: TextDiff, after: TextDiff, line: number): number {
  const old = before.lines[indexOf(before, line)];
  if (!old) return HEADING;
  const isStillRemoved = ({ kind, oldLine, text }: DiffLine): boolean =>
    kind === "removed" && oldLine === old.oldLine && text === old.text;
  const removed = old.kind === "removed" ? after.lines.find(isStillRemoved) : undefined;
  if (removed) return numberOf(removed);
  const edits = diffTexts(sideOf(before, "new"), sideOf(after, "new"));
  const now = after.lines[indexOfNew(after, followLines(edits, { start: old.newLine, end: old.newLine }).start)];
  return now ? numberOf(now) : HEADING;
}
