import { passageOf } from "../../core/messages.js";
import { type Revision, type Round, type Thread, unsentComments } from "../../core/state.js";
import type { Outcome } from "../../review/kit/host.js";

export const EXIT_CODES = { approved: 0, changes_requested: 1, error: 2, cancelled: 3 } as const;

/** What `--json` prints. Lines count from 1. */
export interface Result {
  readonly decision: Exclude<keyof typeof EXIT_CODES, "error">;
  readonly digest: string;
  readonly plan: string;
  readonly feedback: string;
  readonly comments: readonly ResultComment[];
}

interface ResultComment {
  readonly number: number;
  readonly startLine: number;
  readonly endLine: number;
  readonly heading: string;
  readonly quote: string;
  /** What the person has not sent before: the comment, or their answer in its thread. */
  readonly text: string;
  /** For a comment on a cited file. The lines above are then those of the plan that cite it. */
  readonly file?: {
    readonly path: string;
    readonly startLine: number;
    readonly endLine: number;
    readonly quote: string;
  };
}

/** The decision with the person's words: their own text, and the threads that go with it. */
function wordsOf(
  outcome: Outcome,
  round: Round,
): Pick<Result, "decision" | "feedback"> & { threads: readonly Thread[] } {
  switch (outcome.kind) {
    case "approved":
      return { decision: "approved", feedback: outcome.handoff.note, threads: outcome.handoff.comments };
    case "done":
      return { decision: "approved", feedback: "", threads: unsentComments(round) };
    case "feedback":
      return { decision: "changes_requested", feedback: outcome.text, threads: unsentComments(round) };
    default:
      return { decision: "cancelled", feedback: "", threads: [] };
  }
}

export function resultOf(outcome: Outcome, round: Round, { digest, text: plan }: Revision): Result {
  const { decision, feedback, threads } = wordsOf(outcome, round);
  return {
    decision,
    digest,
    plan,
    feedback,
    comments: threads.map((comment) => ({
      number: comment.number,
      startLine: comment.start + 1,
      endLine: comment.end + 1,
      heading: comment.heading,
      quote: passageOf(round, comment),
      text: [!comment.sent && comment.text, comment.answer].filter(Boolean).join("\n\n"),
      file: comment.file && {
        path: comment.file.path,
        startLine: comment.file.start + 1,
        endLine: comment.file.end + 1,
        quote: comment.file.quote,
      },
    })),
  };
}

/** The result for a reader, human or model. Edits are never left out of it. */
export function markdownOf(outcome: Outcome, { text }: Revision, wasEdited: boolean): string {
  const plan = text.endsWith("\n") ? text : `${text}\n`;
  if (outcome.kind === "approved") return withNotes(plan, outcome.handoff.notes);
  if (outcome.kind !== "feedback") return "";
  return wasEdited ? `${outcome.message}\n\n---\n\nThe plan with my edits:\n\n${plan}` : `${outcome.message}\n`;
}

export function withNotes(approved: string, notes: string): string {
  return notes ? `${approved}\n---\n\nNotes that come with the approval:\n\n${notes}\n` : approved;
}
