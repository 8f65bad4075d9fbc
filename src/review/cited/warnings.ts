import { plural } from "../../core/plan-text.js";
import { type Revision, unsentComments } from "../../core/state.js";
import { outlineOf } from "../../text/markdown/layout.js";
import { type Citation, type PlanCheck, spelling } from "../../text/references/citations.js";
import type { Handler, ScreenContext } from "../kit/screen.js";

const MOST_NAMED = 20;

/** What a person should know of the cited files before approving. */
export function fileWarnings(check: PlanCheck | undefined): string[] {
  const { missing = [], changed = [] } = check ?? {};
  return [
    ...(missing.length > 0 ? [`Cited but missing: ${named(missing.map(described))}`] : []),
    ...(changed.length > 0 ? [`Changed since the plan was written: ${named(changed)}`] : []),
  ];
}

/** Turns the missing references into one comment, under the first of them. Absent while that comment is waiting. */
export function commentOnMissing(context: ScreenContext, revision: Revision): Handler | undefined {
  const { session } = context;
  const missing = context.checks.of(revision)?.missing ?? [];
  const [first] = missing;
  const id = `missing-${revision.number}`;
  if (!first || !session.round || unsentComments(session.round).some((comment) => comment.id === id)) return undefined;
  return () => {
    const { line: start, lastLine: end } = first;
    const heading = outlineOf(revision.text).findLast(({ line }) => line <= start)?.title ?? "";
    const text = [
      "These are not in the workspace. Correct each reference, or say that the plan creates the file:",
      ...missing.map((citation) => `- line ${citation.line + 1}: ${described(citation)}`),
    ].join("\n");
    session.dispatch({
      type: "commented",
      comment: { id, revision: revision.number, start, end, heading, text, sent: false },
    });
    context.say(
      "success",
      `Added a comment on ${plural(missing.length, "missing reference")}. ${context.keyOf("feedback")} sends it.`,
    );
  };
}

function described(citation: Citation): string {
  const { finding, path } = citation;
  return finding.kind === "short" ? `${spelling(citation)} (the file ends at line ${finding.lineCount})` : path;
}

function named(paths: readonly string[]): string {
  const rest = paths.length - MOST_NAMED;
  return paths.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
