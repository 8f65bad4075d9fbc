import type { PlanSession } from "../../core/session.js";
import type { SameSessionHandoff } from "../handoff/same-session.js";
import type { Notices } from "../host/notices.js";
import type { Runs } from "../host/runs.js";
import { requirePlanMode } from "../mode/ways-out.js";
import type { Decisions } from "../review/decisions.js";
import type { VerbHandlers } from "./verbs.js";

/** The verbs that change the phase without opening a screen. */
export function roundVerbs(
  session: PlanSession,
  notices: Notices,
  runs: Runs,
  sameSession: SameSessionHandoff,
  decisions: Decisions,
): VerbHandlers<"continue" | "finalize" | "cancel-handoff"> {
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
      notices.tell("The handoff is cancelled, and the plan is ready again.");
    },
  };
}
