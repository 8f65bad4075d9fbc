import { carries, type Handoff } from "../core/handoff.js";
import { messageOf, Refusal } from "../core/refusal.js";
import type { Planner } from "./planner.js";
import type { Runs } from "./runs.js";
import type { Lifecycle } from "./session/lifecycle.js";

const PATIENCE_MS = 4000;

export const PENDING_ADVICE = "/plan retry approves it again, and /plan cancel-handoff returns to the review.";

/** Hands an approved plan to the model of this session. */
export class SameSessionHandoff {
  constructor(
    private readonly planner: Planner,
    private readonly lifecycle: Lifecycle,
    private readonly runs: Runs,
  ) {}

  async send(handoff: Handoff): Promise<void> {
    const { planner } = this;
    try {
      // Before the message, because the early host fixes a run's tools when it starts. The gate is still shut.
      await this.lifecycle.workbench.arrange("implementing");
      if (planner.session.handoff !== handoff) return;
      if (!planner.ctx.isIdle()) throw new Refusal("The model has started on something else.");
      await this.runs.send(handoff.message);
    } catch (error) {
      throw new Refusal(`${messageOf(error)} The plan was not sent. ${PENDING_ADVICE}`);
    }
    setTimeout(() => {
      if (planner.session.handoff !== handoff) return;
      planner.tell(`Pi has not started the approved message, so writes stay blocked. ${PENDING_ADVICE}`, "warning");
    }, PATIENCE_MS).unref();
  }

  isCarriedBy(prompt: string): boolean {
    const { handoff } = this.planner.session;
    return handoff?.target === "current" && carries(prompt, handoff);
  }

  messageStarted(text: string): void {
    try {
      this.planner.session.messageStarted(text);
    } catch (error) {
      throw new Refusal(`${messageOf(error)} ${PENDING_ADVICE}`);
    }
    this.lifecycle.release();
  }

  /** Puts planning's tools and model back after a handoff that did not happen. */
  async standDown(): Promise<void> {
    const { workbench } = this.lifecycle;
    if (this.planner.session.isGateShut && workbench.purpose === "implementing") await workbench.arrange("planning");
  }
}
