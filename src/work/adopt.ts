import { randomUUID } from "node:crypto";
import { digestOf } from "../core/plan-text.js";
import { carriedSteps, progressOf } from "../core/progress.js";
import type { Scope } from "../core/scope.js";
import type { PlanSession } from "../core/session.js";

/** Lets a session check work that it never approved, from the checkpoint `base` on. */
export function adoptPlan(session: PlanSession, text: string, scope: Scope, base: string): void {
  // An agent ticks its steps as it goes, so here a tick is a claim about the measured work.
  const steps = carriedSteps(scope.steps, undefined).map((step) => ({ ...step, isBeforeBase: undefined }));
  session.dispatch({
    type: "inherited",
    round: randomUUID(),
    number: 1,
    digest: digestOf(text),
    text,
    at: new Date().toISOString(),
    notes: "",
    scope,
    work: progressOf({ steps, base }),
  });
}
