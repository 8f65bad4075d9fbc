import type { PlanSession } from "../../core/session.js";
import type { Outcome } from "../../review/kit/host.js";
import type { Handoffs } from "../handoff/handoffs.js";
import type { Notices } from "../host/notices.js";
import type { Runs } from "../host/runs.js";
import type { PlanMode } from "../mode/plan-mode.js";
import type { WorkTracker } from "../work/tracker.js";
import type { FinalizationTurn } from "./finalization-turn.js";

/** Carries out what the person decided, on a screen or with a command. */
export class Decisions {
  constructor(
    private readonly session: PlanSession,
    private readonly notices: Notices,
    private readonly runs: Runs,
    private readonly planMode: PlanMode,
    private readonly handoffs: Handoffs,
    private readonly finalization: FinalizationTurn,
    private readonly work: WorkTracker,
  ) {}

  async carryOut(outcome: Outcome): Promise<void> {
    switch (outcome.kind) {
      case "closed":
        if (outcome.notice) this.notices.tell(outcome.notice);
        return;
      case "exit":
        return this.planMode.exit(outcome.notice);
      case "approved":
        return this.handoffs.send(outcome.handoff);
      case "deferred":
        return this.handoffs.defer();
      case "feedback":
        return this.runs.send(outcome.message);
      case "finalize":
        return this.finalization.askToFinish();
      case "finalize-and-publish":
        return this.finalization.start(outcome.step, outcome.thenExit);
      case "done":
        return this.work.close();
      case "amend":
        return this.amend(outcome.message);
      case "tools":
        this.session.dispatch({ type: "tools_chosen", names: outcome.names });
        this.notices.tell(`Allowed while planning in this session: ${outcome.names.join(", ") || "no further tools"}.`);
        return;
      case "answered":
      case "aside":
        return;
    }
  }

  private async amend(message: string | undefined): Promise<void> {
    this.work.require();
    await this.planMode.amend();
    if (message) return this.runs.sendTyped(message);
    this.notices.tell(
      `Plan Mode is on again, with revision ${this.session.latest?.number} as the base. Say what should change, or open it with /plan.`,
    );
  }
}
