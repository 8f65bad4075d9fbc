import type { Draft, EventOf } from "./events.js";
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
  const shortest = Math.min(base.length, text.length);
  let head = 0;
  while (head < shortest && base[head] === text[head]) head++;
  if (splitsCharacter(text, head)) head--;
  let tail = 0;
  while (tail < shortest - head && base.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (splitsCharacter(text, text.length - tail)) tail--;
  const insert = text.slice(head, text.length - tail);
  return { type: "typed", field, ...anchor, start: head, end: base.length - tail, insert };
}

/** The whole draft that a stored change stands for. */
export function draftAfter(round: Round, { type: _, field, start, end, insert, ...anchor }: EventOf<"typed">): Draft {
  const base = baseOf(round, field, anchor.revision);
  return { ...anchor, text: base.slice(0, start) + insert + base.slice(end) };
}

function baseOf(round: Round, field: string, revision: number): string {
  const earlier = round.drafts[field] ?? (field === PLAN_FIELD ? revisionOf(round, revision) : undefined);
  return earlier?.text ?? "";
}

/** Half a surrogate pair would make the session file invalid for other JSON readers. */
function splitsCharacter(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}
