import { carries, type Handoff } from "../../core/handoff.js";
import { Refusal } from "../../core/refusal.js";
import type { Basics } from "../host/basics.js";
import { switchModel } from "../host/models.js";
import type { WorkflowMutex } from "../mode/mutex.js";
import type { ToolAndModelSwitcher } from "../mode/switcher.js";
import { pendingAdvice } from "../mode/ways-out.js";

const PATIENCE_MS = 4000;

interface Deps extends Basics<"host" | "session" | "notices" | "runs"> {
  readonly mutex: WorkflowMutex;
  readonly switcher: ToolAndModelSwitcher;
}

/** Hands an approved plan to the model of this session. */
export class SameSessionHandoff {
  constructor(private readonly deps: Deps) {}

  async send(handoff: Handoff): Promise<void> {
    const { session, notices } = this.deps;
    try {
      // Switch before sending, because Pi 0.73 fixes a run's tools when it starts.
      if (session.work) await switchModel(this.deps.host, handoff.model, undefined);
      else await this.deps.switcher.switchTo("implementing", session.state.baseline, handoff.model);
      if (session.handoff !== handoff) return;
      if (!this.deps.host.ctx.isIdle()) throw new Refusal("The model has started on something else.");
      await this.deps.runs.send(handoff.message);
    } catch (error) {
      throw new Refusal(`${notices.explain(error)} The plan was not sent. ${pendingAdvice(this.deps.session)}`);
    }
    setTimeout(() => {
      if (session.handoff !== handoff) return;
      notices.tell(
        `Pi has not started the approved message, so ${session.work ? "that part is not approved" : "writes stay blocked"}. ${pendingAdvice(this.deps.session)}`,
        "warning",
      );
    }, PATIENCE_MS).unref();
  }

  isCarriedBy(prompt: string): boolean {
    const { handoff } = this.deps.session;
    return handoff?.target === "current" && carries(prompt, handoff);
  }

  /** Whether the message has the token of the pending approval, even if the rest of it was changed. */
  isClaimedBy(text: string): boolean {
    const approval = this.deps.session.pendingApproval;
    return approval !== undefined && text.includes(approval.token);
  }

  /** Opens the gate, if the message that claims the approval carries the whole plan. */
  accept(text: string): void {
    try {
      this.deps.session.messageStarted(text);
    } catch (error) {
      throw new Refusal(`${this.deps.notices.explain(error)} ${pendingAdvice(this.deps.session)}`);
    }
    this.deps.mutex.unlockIfDone();
  }

  /** Puts planning's tools and model back after a handoff that did not happen. */
  async backToPlanning(): Promise<void> {
    const { switcher } = this.deps;
    if (this.deps.session.isGateShut && switcher.purpose === "implementing") await switcher.switchTo("planning");
  }
}
