import type { PlanSession } from "../../core/session.js";
import type { PlanReceiver } from "../conversation/plan-receiver.js";
import type { Notices } from "../host/notices.js";
import type { Announcer } from "./announcer.js";
import type { FinalizationTurn } from "./finalization-turn.js";
import type { Review } from "./review.js";

/** What follows a run: the plan is ready again, a finalization turn ends, or a new plan is announced. */
export class AfterRun {
  constructor(
    private readonly session: PlanSession,
    private readonly notices: Notices,
    private readonly receiver: PlanReceiver,
    private readonly finalization: FinalizationTurn,
    private readonly review: Review,
    private readonly announcer: Announcer,
  ) {}

  followUp(): void {
    const { session } = this;
    const arrival = this.receiver.takeArrival();
    const grant = this.finalization.end();
    session.runSettled();
    if (!session.isPlanning) return;
    if (grant) this.notices.attemptAfterHook(() => this.review.finishPublishing(grant));
    else if (session.phase === "ready" || arrival === "reply") this.announcer.planIsReady(arrival);
  }
}
