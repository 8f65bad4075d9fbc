import type { SameSessionHandoff } from "../handoff/same-session.js";
import type { Basics } from "../host/basics.js";
import { requirePlanMode } from "../mode/ways-out.js";
import type { Decisions } from "../review/decisions.js";
import type { VerbHandlers } from "./verbs.js";

interface Deps extends Basics<"session" | "notices" | "runs"> {
  readonly sameSession: SameSessionHandoff;
  readonly decisions: Decisions;
}

/** The verbs that change the phase without opening a screen. */
export function roundVerbs(deps: Deps): VerbHandlers<"continue" | "finalize" | "cancel-handoff"> {
  const { session, notices, runs, sameSession, decisions } = deps;
  return {
    async continue({ argument }) {
      requirePlanMode(session);
      session.dispatch({ type: "continued" });
      await sameSession.backToPlanning();
      if (argument) await runs.sendTyped(argument);
      else notices.tell("Back to planning.");
    },
    finalize() {
      requirePlanMode(session);
      return decisions.carryOut({ kind: "finalize" });
    },
    async "cancel-handoff"() {
      requirePlanMode(session);
      session.dispatch({ type: "handoff_cancelled" });
      await sameSession.backToPlanning();
      notices.tell("The approval is withdrawn, and the plan is ready again.");
    },
  };
}
