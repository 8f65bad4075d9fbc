import { type PublishStep, publish } from "../../core/publication.js";
import { Refusal } from "../../core/refusal.js";
import { repliesOn } from "../conversation/messages.js";
import { slipIn } from "../conversation/slips.js";
import type { Basics } from "../host/basics.js";

const FINALIZE =
  "Finish the plan now, and send all of it as one <proposed_plan> block. Note any open point as an assumption.";

export interface Grant {
  readonly step: PublishStep;
  readonly thenExit: boolean;
  /** What was done, once the model has saved. */
  notice?: string;
}

/** Asks the model to finish the plan, or to save it. `create_plan` works only in that turn, for one revision and path. */
export class FinalizationTurn {
  private grant: Grant | undefined;
  private request: { grant: Grant; message: string } | undefined;

  constructor(private readonly deps: Basics<"host" | "session" | "runs" | "planFiles">) {}

  /** The model does not see our notices, so without the reason it would make the same slip again. */
  askToFinish(): Promise<void> {
    const reply = repliesOn(this.deps.host.ctx).at(-1);
    const slip = reply && slipIn(reply, this.deps.session);
    const { latest } = this.deps.session;
    const parts = [
      slip && `Your last reply made no revision: ${slip.why}`,
      latest && `The latest is revision ${latest.number}.`,
    ];
    return this.deps.runs.send([...parts, FINALIZE].filter(Boolean).join(" "));
  }

  async start(step: PublishStep, thenExit: boolean): Promise<void> {
    const { number } = step.revision;
    const message = `Check revision ${number} of the plan against our conversation since. If it still holds, call create_plan with revision ${number}. If not, send the corrected plan instead, and I will look at it first.`;
    this.request = { grant: { step, thenExit }, message };
    await this.deps.runs.send(message);
  }

  /** The grant holds only for the turn that its own message starts. */
  messageStarted(text: string): void {
    if (!this.request || !text.includes(this.request.message)) return;
    this.grant = this.request.grant;
    this.request = undefined;
  }

  async publish(revision: number): Promise<string> {
    const { grant } = this;
    if (!grant || grant.notice)
      throw new Refusal(
        "create_plan works only when the user has asked for it. Nothing was written: point them to /plan save.",
      );
    if (revision !== grant.step.revision.number) {
      throw new Refusal(`The user chose to save revision ${grant.step.revision.number} only. Nothing was written.`);
    }
    grant.notice = await publish(this.deps.session, this.deps.planFiles(), grant.step);
    return grant.notice;
  }

  /** Ends the turn, and tells how it went, if there was one. */
  end(): Grant | undefined {
    const { grant } = this;
    this.grant = undefined;
    return grant;
  }
}
