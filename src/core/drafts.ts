import type { Draft, EventOf } from "./events.js";
import { spliced, splicesBetween } from "./splices.js";
import { type Round, revisionOf } from "./state.js";

export const FEEDBACK_FIELD = "feedback";
export const PLAN_FIELD = "plan";
/** The note that goes with an approval. Both of its steps show it, so the draft itself is what is sent. */
export const NOTE_FIELD = "approval-note";

const [COMMENT_FIELD, ANSWER_FIELD] = ["comment:", "answer:"];

export function draftFieldOf(commentId: string): string {
  return COMMENT_FIELD + commentId;
}

export function commentIdOf(field: string): string {
  return field.slice(COMMENT_FIELD.length);
}

export function answerFieldOf(commentId: string): string {
  return ANSWER_FIELD + commentId;
}

/** How many comments and answers are half typed. They are kept, but no message takes them along. */
export function unfinishedComments({ drafts }: Round): number {
  return Object.keys(drafts).filter((field) => field.startsWith(COMMENT_FIELD) || field.startsWith(ANSWER_FIELD))
    .length;
}

/** A draft is stored again and again while it is typed, so only its change is stored where there is an earlier text. */
export function shortened(event: EventOf<"drafted">, round: Round | undefined): EventOf<"drafted" | "typed"> {
  const { field, draft } = event;
  const base = round && draft && baseOf(round, field, draft.revision);
  if (!draft || !base) return event;

  const { text, ...anchor } = draft;
  const [first = { start: 0, end: 0, insert: "" }, ...further] = splicesBetween(base, text);
  return { type: "typed", field, ...anchor, ...first, ...(further.length > 0 && { further }) };
}

/** Applies a `typed` record to the field's earlier text, and returns the whole draft. */
export function draftAfter(round: Round, event: EventOf<"typed">): Draft {
  const { type: _, field, start, end, insert, further = [], ...anchor } = event;
  return { ...anchor, text: spliced(baseOf(round, field, anchor.revision), [{ start, end, insert }, ...further]) };
}

function baseOf(round: Round, field: string, revision: number): string {
  const earlier = round.drafts[field] ?? (field === PLAN_FIELD ? revisionOf(round, revision) : undefined);
  return earlier?.text ?? "";
}
