import { passageOf } from "../../core/messages.js";
import { type Revision, type Round, unsentComments } from "../../core/state.js";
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

export function resultOf(outcome: Outcome, round: Round, { digest, text: plan }: Revision): Result {
  const threads =
    outcome.kind === "feedback" ? unsentComments(round) : outcome.kind === "approved" ? outcome.handoff.comments : [];
  return {
    decision:
      outcome.kind === "approved" ? "approved" : outcome.kind === "feedback" ? "changes_requested" : "cancelled",
    digest,
    plan,
    feedback: outcome.kind === "feedback" ? outcome.text : outcome.kind === "approved" ? outcome.handoff.note : "",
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
  if (outcome.kind === "approved") {
    const { notes } = outcome.handoff;
    return notes ? `${plan}\n---\n\nNotes that come with the approval:\n\n${notes}\n` : plan;
  }
  if (outcome.kind !== "feedback") return "";
  return wasEdited ? `${outcome.message}\n\n---\n\nThe plan with my edits:\n\n${plan}` : `${outcome.message}\n`;
}
