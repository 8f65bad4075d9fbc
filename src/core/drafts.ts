import type { Draft, EventOf } from "./events.js";
import { spliced, splicesBetween } from "./splices.js";
import { type Round, revisionOf } from "./state.js";

export const FEEDBACK_FIELD = "feedback";
export const PLAN_FIELD = "plan";
/** The note that goes with an approval. Both of its steps show it, so the draft itself is what is sent. */
export const NOTE_FIELD = "approval-note";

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
