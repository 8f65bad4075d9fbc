import type { Revision } from "../../core/state.js";
import type { PlanLayout } from "../../text/markdown/layout.js";
import { joined, type Phrase, phrase, span } from "../../text/phrase.js";
import {
  type Alignment,
  alignmentOf,
  type Change,
  changeTo,
  isSeen,
  MARK_SIGNS,
  type Mark,
} from "../../text/plan/alignment.js";
import { type MarkedLayout, unmarked } from "../../text/plan/marked-layout.js";
import type { Lines } from "../../text/plan/structure.js";
import { lineOfMatch, linesWith, type Match } from "../kit/search.js";
import type { Themed } from "../kit/themed.js";

export function alignmentSince(baseline: Revision | undefined, revision: Revision): Alignment | undefined {
  return baseline && alignmentOf(baseline.text, revision.text);
}

export function layOutWithMarks(
  baseline: string | undefined,
  text: string,
  width: number,
  themed: Themed,
  isSource: boolean,
  unfolded: ReadonlySet<string>,
): MarkedLayout {
  const layOut = (plan: string): PlanLayout =>
    isSource ? themed.source(plan, width) : themed.rendered(plan, width, unfolded);
  if (baseline === undefined) return unmarked(layOut(text));
  return themed.marked(alignmentOf(baseline, text), layOut(baseline), layOut(text), width, unfolded);
}

/** The lines with some words, and the items in which those words are shown as removed. */
export function findInRevision(text: string, baseline: string | undefined, query: string): Match[] {
  const lines = linesWith(text, query);
  if (baseline === undefined) return lines;
  const oldLines = linesWith(baseline, query);
  const within = (found: readonly number[], { start, end }: Lines): number | undefined =>
    found.find((line) => line >= start && line <= end);
  const removals: { line: number; removedLine?: number }[] = [];
  let lastLine = -1;
  for (const { before, after, isReworded } of alignmentOf(baseline, text).changes) {
    lastLine = after?.end ?? lastLine;
    if (!before || (after && (!isReworded || within(lines, after) !== undefined))) continue;
    const removedLine = within(oldLines, before);
    if (removedLine !== undefined) removals.push(after ? { line: after.start } : { line: lastLine, removedLine });
  }
  return [...lines, ...removals].sort((a, b) => lineOfMatch(a) - lineOfMatch(b));
}

/** How many items carry each mark, as in `+2 ~1 −3`. */
export function markCount({ counts }: Alignment): Phrase {
  const marks = (Object.keys(MARK_SIGNS) as Mark[]).filter((mark) => counts[mark] > 0);
  if (marks.length === 0) return phrase(span("quiet", "same content"));
  return joined(
    marks.map((mark) => span(mark === "moved" ? "accent" : mark, MARK_SIGNS[mark] + counts[mark])),
    " ",
  );
}

/** A line for each marked item. A removed one has the line of the step or section that it was in. */
export function markedLines(alignment: Alignment | undefined): number[] {
  if (!alignment) return [];
  const lineOf = ({ before, after }: Change): number =>
    after?.start ?? (before?.parent ? lineOf(changeTo(alignment, before.parent)) : 0);
  return alignment.changes.filter((change) => change.mark && isSeen(change)).map(lineOf);
}
