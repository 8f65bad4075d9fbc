import type { FileChange, HunkRange } from "../../../core/file-changes.js";
import { plural } from "../../../core/plan-text.js";
import { Refusal } from "../../../core/refusal.js";
import type { Span } from "../../../core/work-events.js";
import { truncate } from "../../../text/cells.js";
import { SIGNS } from "../../../text/diff/layout.js";
import { type DiffLine, numberOf, type TextDiff } from "../../../text/diff/lines.js";
import { runsOf } from "../../../text/diff/runs.js";
import { visible, visibleLine } from "../../../text/visible.js";
import type { LiveWork } from "../../../work/live-work.js";
import { HEADING, indexOf } from "../../diff/diff-file.js";
import type { Menu } from "../../kit/menu.js";
import { choose } from "../../kit/menu-screen.js";
import type { ScreenContext } from "../../kit/screen.js";

const QUOTED_LINES = 4;
const QUOTED_CELLS = 68;

/** The run of changes that a line is in, or else the nearest. */
function changeAt(diff: TextDiff, line: number): DiffLine[] {
  const at = indexOf(diff, line);
  const distance = ({ from, to }: { from: number; to: number }): number => Math.max(from - at, at - to + 1, 0);
  const [run] = runsOf(diff).toSorted((a, b) => distance(a) - distance(b));
  return run ? diff.lines.slice(run.from, run.to) : [];
}

/** A stray line is often added together with wanted ones, so it can be undone by itself unless it rewrites another. */
function loneLineAt(diff: TextDiff, line: number): DiffLine | undefined {
  const at = indexOf(diff, line);
  const run = runsOf(diff).find(({ from, to }) => at >= from && at < to);
  const found = diff.lines[at];
  return run && run.to - run.from > 1 && found?.kind === "added" && !run.partners.has(found) ? found : undefined;
}

/** The diff's lines from the first changed one of a selection to its last. */
function changesAmong(diff: TextDiff, selected: readonly DiffLine[]): DiffLine[] {
  const changed = selected.filter(({ kind }) => kind !== "same").map(numberOf);
  const [first, last] = [changed[0], changed.at(-1)];
  return first === undefined || last === undefined
    ? []
    : diff.lines.slice(indexOf(diff, first), indexOf(diff, last) + 1);
}

/** Takes consecutive lines of a diff. */
function hunkOf(lines: readonly DiffLine[]): HunkRange | undefined {
  const [first] = lines;
  if (!first) return undefined;
  return {
    oldStart: first.oldLine,
    oldCount: lines.length - countOf(lines, "added"),
    newStart: first.newLine,
    newCount: lines.length - countOf(lines, "removed"),
  };
}

export interface Undoable {
  readonly change: FileChange;
  /** Without any, the whole file is offered in their place. */
  readonly lines: readonly DiffLine[];
  readonly loneLine?: DiffLine | undefined;
}

/** What could be undone at a line of a file, or among its selected lines. */
export function undoableAt(
  change: FileChange,
  diff: TextDiff | undefined,
  line: number,
  selected?: readonly DiffLine[],
): Undoable {
  if (!diff || change.kind === "deleted") return { change, lines: [] };
  if (selected) {
    const lines = changesAmong(diff, selected);
    if (lines.length === 0) throw new Refusal("No selected line has changed.");
    return { change, lines };
  }
  if (line === HEADING) return { change, lines: [] };
  return { change, lines: change.kind === "added" ? [] : changeAt(diff, line), loneLine: loneLineAt(diff, line) };
}

/** Asks how much to undo, and undoes that. False if the person keeps the change. */
export async function askToUndo(
  context: ScreenContext,
  work: LiveWork,
  { from, to }: Span,
  undoable: Undoable,
): Promise<boolean> {
  const { change, lines, loneLine } = undoable;
  const start = from === work.verdict.from ? (work.baseName ?? "the approval") : "your last look";
  const choice = await choose(context, undoMenu(undoable, `at ${start}`));
  if (choice === undefined || choice === "keep") return false;
  const hunk = hunkOf({ lines, line: loneLine ? [loneLine] : [], file: [] }[choice]);
  await work.undo({ from, to, path: change.path, hunk });
  return true;
}

/** `then` is the start of the comparison, as in "at the approval". */
function undoMenu({ change, lines, loneLine }: Undoable, then: string): Menu<"lines" | "line" | "file" | "keep"> {
  const changed = lines.filter(({ kind }) => kind !== "same");
  const quoted = changed
    .slice(0, QUOTED_LINES)
    .map(({ kind, text }) => truncate(visible(`${SIGNS[kind]} ${text.slice(0, 200).trim()}`), QUOTED_CELLS));
  const more = changed.length > quoted.length ? [`and ${plural(changed.length - quoted.length, "more line")}`] : [];
  const path = visibleLine(change.path);
  const wholeFile = {
    added: `Delete the file, which was not there ${then}`,
    deleted: `Bring the file back as it was ${then}`,
    renamed: `Put the whole file back as ${visibleLine(change.from ?? "")}, as it was ${then}`,
    modified: `Put the whole file back as it was ${then}`,
  };
  return {
    title: "Undo",
    text: lines[0] ? [`${path}, line ${lines[0].newLine + 1}`, ...quoted, ...more].join("\n") : path,
    options: {
      lines: changed.length > 0 && "Undo this change",
      line: loneLine !== undefined && `Remove only line ${loneLine.newLine + 1}`,
      file: wholeFile[change.kind],
      keep: "Keep it",
    },
  };
}

function countOf(lines: readonly DiffLine[], wanted: DiffLine["kind"]): number {
  return lines.filter(({ kind }) => kind === wanted).length;
}
