import { randomUUID } from "node:crypto";
import { approvedRevision } from "../core/implementation.js";
import { digestOf } from "../core/plan-text.js";
import { carriedSteps, progressOf } from "../core/progress.js";
import type { Scope } from "../core/scope.js";
import type { PlanSession } from "../core/session.js";

/**
 * Lets a session check work that it never approved, from the checkpoint `base` on. If it was checking an
 * earlier text or base, what the person wrote and marked stays.
 */
export function adoptPlan(session: PlanSession, text: string, scope: Scope, base: string): void {
  const earlier = session.work;
  if (earlier?.base === base && approvedRevision(earlier).text === text) return;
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
    threads: earlier && [...earlier.round.comments],
    work: progressOf({ ...earlier, steps, base, last: undefined, verifying: [] }),
  });
  for (const [field, draft] of Object.entries(earlier?.round.drafts ?? {}))
    session.dispatch({ type: "drafted", field, draft });
}
