import type { PlanReceiver } from "../conversation/plan-receiver.js";
import type { Basics } from "../host/basics.js";
import type { Announcer } from "./announcer.js";
import type { FinalizationTurn } from "./finalization-turn.js";
import type { Review } from "./review.js";

interface Deps extends Basics<"session" | "notices"> {
  readonly receiver: PlanReceiver;
  readonly finalization: FinalizationTurn;
  readonly review: Review;
  readonly announcer: Announcer;
}

/** What follows a run: the plan is ready again, a finalization turn ends, or a new plan is announced. */
export class AfterRun {
  constructor(private readonly deps: Deps) {}

  followUp(): void {
    const { session } = this.deps;
    const arrival = this.deps.receiver.takeArrival();
    const grant = this.deps.finalization.end();
    session.runSettled();
    if (!session.isPlanning) return;
    if (grant) this.deps.notices.attemptAfterHook(() => this.deps.review.finishPublishing(grant));
    else if (session.phase === "ready" || arrival === "reply") this.deps.announcer.planIsReady(arrival);
  }
}
