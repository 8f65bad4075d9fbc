import type { PlanSession } from "../../core/session.js";
import type { Outcome } from "../../review/host.js";
import { repliesOn } from "../conversation/messages.js";
import { slipIn } from "../conversation/slips.js";
import type { Handoffs } from "../handoff/handoffs.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { Runs } from "../host/runs.js";
import type { PlanMode } from "../mode/plan-mode.js";
import type { WorkTracker } from "../work/tracker.js";
import type { FinalizationTurn } from "./finalization-turn.js";

const FINALIZE =
  "Finish the plan now, and send all of it as one <proposed_plan> block. Note any open point as an assumption.";

/** Carries out what the person decided, on a screen or with a command. */
export class Decisions {
  constructor(
    private readonly host: PiHost,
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
        return this.runs.send(this.finalizeMessage());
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

  /** The model does not see our notices, so without the reason it would make the same slip again. */
  private finalizeMessage(): string {
    const reply = repliesOn(this.host.ctx).at(-1);
    const slip = reply && slipIn(reply, this.session);
    const { latest } = this.session;
    const parts = [
      slip && `Your last reply made no revision: ${slip.why}`,
      latest && `The latest is revision ${latest.number}.`,
    ];
    return [...parts, FINALIZE].filter(Boolean).join(" ");
  }
}
