import * as v from "valibot";
import { type EventOf, type PlanEvent, planEvent, splice } from "./events.js";
import { digestOf } from "./plan-text.js";
import { messageOf, Refusal } from "./refusal.js";
import { spliced, splicesBetween } from "./splices.js";
import { INITIAL_STATE, isPlanning, type PlanState } from "./state.js";
import { transition } from "./transition.js";

export const RECORD_VERSION = 3;

/** An event as it is stored. A plan's text is left out, or stored as an edit, when an earlier record has it. */
export type PlanRecord = { v: number; type: PlanEvent["type"]; [field: string]: unknown };

/** Plan texts by digest. */
export type Bodies = Map<string, string>;

const envelope = v.looseObject({ v: v.number(), digest: v.optional(v.string()) });
const storedEdit = v.object({ base: v.string(), splices: v.array(splice) });
const SHORTEST_STORED_AS_EDIT = 4096;

export function hasBody(event: PlanEvent): event is EventOf<"revised" | "inherited"> {
  return "text" in event && "digest" in event;
}

export function toRecord(event: PlanEvent, bodies: Bodies): PlanRecord {
  if (!hasBody(event)) return { v: RECORD_VERSION, ...event };
  const { text, ...reference } = event;
  if (bodies.has(event.digest)) return { v: RECORD_VERSION, ...reference };
  // The model's revisions are stored whole, so that a damaged record costs no more than the edits made on it.
  const edit = "author" in event && event.author === "person" && editOf(text, bodies);
  return { v: RECORD_VERSION, ...(edit ? { ...reference, ...edit } : event) };
}

/** A long text as its changes to the text that was stored last, if that is much shorter. */
function editOf(text: string, bodies: Bodies): v.InferOutput<typeof storedEdit> | undefined {
  const [base, baseText] = [...bodies].at(-1) ?? [];
  if (!base || !baseText || text.length < SHORTEST_STORED_AS_EDIT) return undefined;
  const splices = splicesBetween(baseText, text);
  return JSON.stringify(splices).length < text.length / 2 ? { base, splices } : undefined;
}

function bodyOf(record: v.InferOutput<typeof envelope>, bodies: Bodies): string | undefined {
  if (!("base" in record && v.is(storedEdit, record))) return bodies.get(record.digest ?? "");
  const base = bodies.get(record.base);
  if (base === undefined) throw new Refusal("the text that it changes is missing");
  return spliced(base, record.splices);
}

function toEvent(record: unknown, bodies: Bodies): PlanEvent {
  if (!v.is(envelope, record)) throw new Refusal("it has no version");
  if (record.v > RECORD_VERSION) {
    throw new Refusal(`it comes from a newer version of pi-plan-review, format ${record.v}, so update this one`);
  }
  const parsed = v.safeParse(planEvent, { text: bodyOf(record, bodies), ...record });
  if (!parsed.success) throw new Refusal(`its field "${v.getDotPath(parsed.issues[0])}" is corrupt`);
  const event = parsed.output;
  if (hasBody(event) && bodies.get(event.digest) !== event.text) {
    if (digestOf(event.text) !== event.digest) throw new Refusal("its text is corrupt: the digest does not match");
    bodies.set(event.digest, event.text);
  }
  return event;
}

/** Converts a stored record to current events. Later versions only add types and optional fields, but for feedback. */
function migrated(record: unknown, event: PlanEvent, { stage }: PlanState): PlanEvent[] {
  if (event.type !== "feedback_sent" || !v.is(envelope, record)) return [event];
  const resolved = (id: string): PlanEvent => ({ type: "resolved", id });
  // In version 1, sending comments removed those sent before.
  if (record.v === 1 && event.comments.length > 0) {
    const retired = stage.round?.comments.filter(({ sent }) => sent) ?? [];
    return [...retired.map(({ id }) => resolved(id)), event];
  }
  // In version 2, a comment on the work was no thread, and ended when it was sent.
  return record.v === 2 && !isPlanning(stage) ? [event, ...event.comments.map(resolved)] : [event];
}

/** Rebuilds the state. A bad record is skipped, so the rest stays readable, and marks the state as damaged. */
export function replay(records: readonly unknown[], damage?: string): { state: PlanState; bodies: Bodies } {
  const bodies: Bodies = new Map();
  let state: PlanState = { ...INITIAL_STATE, damage };
  for (const [index, record] of records.entries()) {
    try {
      state = migrated(record, toEvent(record, bodies), state).reduce(transition, state);
    } catch (error) {
      state = { ...state, damage: state.damage ?? `Plan record ${index + 1} cannot be used (${messageOf(error)}).` };
    }
  }
  return { state, bodies };
}
