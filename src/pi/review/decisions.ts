import type { Outcome } from "../../review/kit/host.js";
import type { Handoffs } from "../handoff/handoffs.js";
import type { Basics } from "../host/basics.js";
import type { PlanMode } from "../mode/plan-mode.js";
import type { WorkTracker } from "../work/tracker.js";
import type { FinalizationTurn } from "./finalization-turn.js";

interface Deps extends Basics<"session" | "notices" | "runs"> {
  readonly planMode: PlanMode;
  readonly handoffs: Handoffs;
  readonly finalization: FinalizationTurn;
  readonly work: WorkTracker;
}

/** Carries out what the person decided, on a screen or with a command. */
export class Decisions {
  constructor(private readonly deps: Deps) {}

  async carryOut(outcome: Outcome): Promise<void> {
    switch (outcome.kind) {
      case "closed":
        if (outcome.notice) this.deps.notices.tell(outcome.notice);
        return;
      case "exit":
        return this.deps.planMode.exit(outcome.notice);
      case "approved":
        return this.deps.handoffs.send(outcome.handoff);
      case "deferred":
        return this.deps.handoffs.defer(outcome.through);
      case "feedback":
        return this.deps.runs.send(outcome.message);
      case "finalize":
        return this.deps.finalization.askToFinish();
      case "finalize-and-publish":
        return this.deps.finalization.start(outcome.step, outcome.thenExit);
      case "done":
        return this.deps.work.close();
      case "amend":
        return this.amend(outcome.message);
      case "tools":
        this.deps.session.dispatch({ type: "tools_chosen", names: outcome.names });
        this.deps.notices.tell(
          `Allowed while planning in this session: ${outcome.names.join(", ") || "no further tools"}.`,
        );
        return;
      case "answered":
      case "aside":
        return;
    }
  }

  private async amend(message: string | undefined): Promise<void> {
    this.deps.work.require();
    await this.deps.planMode.amend();
    if (message) return this.deps.runs.sendTyped(message);
    this.deps.notices.tell(
      `Plan Mode is on again, with revision ${this.deps.session.latest?.number} as the base. Say what should change, or open it with /plan.`,
    );
  }
}
