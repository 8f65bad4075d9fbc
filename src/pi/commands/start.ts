import type { PlanSession } from "../../core/session.js";
import type { Notices } from "../host/notices.js";
import type { Runs } from "../host/runs.js";
import type { PlanMode } from "../mode/plan-mode.js";
import type { Review } from "../review/review.js";

/** `/plan` without a verb: it enters Plan Mode, sends a task, or shows where the round stands. */
export function startHandler(
  session: PlanSession,
  notices: Notices,
  runs: Runs,
  planMode: PlanMode,
  review: Review,
  showStatus: () => unknown,
): (task?: string) => Promise<void> {
  return async (task) => {
    const wasOff = session.phase === "off";
    if (wasOff) {
      if (runs.isRunning) notices.tell("Plan Mode starts when this run ends. Esc ends it now.");
      await runs.settled();
      if (session.phase === "off") await planMode.enter({ isNewRound: task !== undefined });
    }
    if (task !== undefined) await runs.send(task);
    else if (!wasOff) await (session.latest ? review.open({ screen: "review" }) : showStatus());
    else {
      const next = session.latest ? `Revision ${session.latest.number} is back: /plan opens it.` : "Describe the task.";
      notices.tell(`Plan Mode is on: nothing changes until you approve a plan. ${next}`);
    }
  };
}
