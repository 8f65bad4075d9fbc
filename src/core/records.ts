import * as v from "valibot";
import { type PlanEvent, planEvent } from "./events.js";
import { digestOf } from "./plan-text.js";
import { messageOf, Refusal } from "./refusal.js";
import { INITIAL_STATE, type PlanState } from "./state.js";
import { transition } from "./transition.js";

export const RECORD_VERSION = 1;

/** An event as it is stored. A plan's text is left out when an earlier record holds it. */
export type PlanRecord = { v: number; type: PlanEvent["type"]; [field: string]: unknown };

/** Plan texts by digest. */
export type Bodies = Map<string, string>;

const envelope = v.looseObject({ v: v.number(), digest: v.optional(v.string()) });

export function toRecord(event: PlanEvent, bodies: Bodies): PlanRecord {
  if (!("text" in event && bodies.has(event.digest))) return { v: RECORD_VERSION, ...event };
  const { text: _, ...reference } = event;
  return { v: RECORD_VERSION, ...reference };
}

function toEvent(record: unknown, bodies: Bodies): PlanEvent {
  if (!v.is(envelope, record)) throw new Refusal("it has no version");
  if (record.v > RECORD_VERSION) {
    throw new Refusal(`it comes from a newer version of pi-plan-review, format ${record.v}, so update this one`);
  }
  const parsed = v.safeParse(planEvent, { text: bodies.get(record.digest ?? ""), ...record });
  if (!parsed.success) throw new Refusal(`its field "${v.getDotPath(parsed.issues[0])}" is corrupt`);
  const event = parsed.output;
  if ("text" in event && bodies.get(event.digest) !== event.text) {
    if (digestOf(event.text) !== event.digest) throw new Refusal("its text is corrupt: the digest does not match");
    bodies.set(event.digest, event.text);
  }
  return event;
}

/** Rebuilds the state. A bad record is skipped, so the rest stays readable, and marks the state as damaged. */
export function replay(records: readonly unknown[], damage?: string): { state: PlanState; bodies: Bodies } {
  const bodies: Bodies = new Map();
  let state: PlanState = { ...INITIAL_STATE, damage };
  for (const [index, record] of records.entries()) {
    try {
      state = transition(state, toEvent(record, bodies));
    } catch (error) {
      state = { ...state, damage: state.damage ?? `Plan record ${index + 1} cannot be used (${messageOf(error)}).` };
    }
  }
  return { state, bodies };
}
