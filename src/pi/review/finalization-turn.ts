import { type PublishStep, publish } from "../../core/publication.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { DiskPlanFiles } from "../../io/plan-files.js";
import type { Runs } from "../host/runs.js";

export interface Grant {
  readonly step: PublishStep;
  readonly thenExit: boolean;
  /** What was done, once the model has published. */
  notice?: string;
}

/**
 * The turn after "Have the model check it first, then publish". Only in this turn does `create_plan` work, and only for
 * the revision and path that the person chose.
 */
export class FinalizationTurn {
  private grant: Grant | undefined;
  private request: { grant: Grant; message: string } | undefined;

  constructor(
    private readonly session: PlanSession,
    private readonly runs: Runs,
    private readonly planFiles: () => DiskPlanFiles,
  ) {}

  async start(step: PublishStep, thenExit: boolean): Promise<void> {
    const { number } = step.revision;
    const message = `Check revision ${number} of the plan against our conversation since. If it still holds, call create_plan with revision ${number}. If not, send the corrected plan instead, and I will look at it first.`;
    this.request = { grant: { step, thenExit }, message };
    await this.runs.send(message);
  }

  /** Grants `create_plan` when the message that asks for it starts, and not before. */
  messageStarted(text: string): void {
    if (!this.request || !text.includes(this.request.message)) return;
    this.grant = this.request.grant;
    this.request = undefined;
  }

  async publish(revision: number): Promise<string> {
    const { grant } = this;
    if (!grant || grant.notice)
      throw new Refusal("create_plan works only when the user has asked to publish. Nothing was written.");
    if (revision !== grant.step.revision.number) {
      throw new Refusal(
        `The user approved publishing revision ${grant.step.revision.number} only. Nothing was written.`,
      );
    }
    grant.notice = await publish(this.session, this.planFiles(), grant.step);
    return grant.notice;
  }

  /** Ends the turn, and returns its grant if it had one. */
  end(): Grant | undefined {
    const { grant } = this;
    this.grant = undefined;
    return grant;
  }
}
