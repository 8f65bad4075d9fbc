import { capturePlan, REJECTIONS, tidyPlan } from "../../core/capture.js";
import type { PlanSession } from "../../core/session.js";
import type { Revision } from "../../core/state.js";
import type { Notices } from "../host/notices.js";
import { type Message, textBlocksOf } from "./messages.js";
import type { ModelContext } from "./model-context.js";

const UNFINISHED: Record<string, string> = {
  aborted: "the reply was aborted",
  length: "the reply was cut off at the model's output limit",
  error: "the provider failed in the middle of the reply",
};

/** How a complete plan arrived during a run. */
export type Arrival = "block" | "tool";

/** Turns the plans that the model proposes, in a reply or through a tool, into revisions. */
export class PlanReceiver {
  private arrival: Arrival | undefined;

  constructor(
    private readonly session: PlanSession,
    private readonly notices: Notices,
    private readonly modelContext: ModelContext,
  ) {}

  /** Stores a plan from the model. Throws a Refusal that the model can act on. */
  receive(text: string, kind: Revision["kind"], arrival: Arrival): Revision {
    const { session } = this;
    const plan = tidyPlan(text);
    // A block cannot carry the final line end that a person's text may have, and losing it is no change.
    const isRepeated = session.latest !== undefined && tidyPlan(session.latest.text) === plan;
    const revision = session.revise(isRepeated ? session.latest.text : plan, "model", kind);
    this.modelContext.modelWrote(revision);
    this.arrival = kind === "complete" ? arrival : undefined;
    return revision;
  }

  /** Tells once whether the run brought a complete plan. */
  takeArrival(): Arrival | undefined {
    const { arrival } = this;
    this.arrival = undefined;
    return arrival;
  }

  /** Takes the plan out of a finished reply, or tells the person why that failed. */
  readReply(message: Message): void {
    if (message.role !== "assistant" || this.session.phase === "off") return;
    const found = capturePlan(textBlocksOf(message));
    if (found.kind === "none") return;

    // Pi may still retry a provider's error, so that is no failure of the whole run.
    const level = message.stopReason === "error" ? "warning" : "error";
    const reject = (why: string): void =>
      this.notices.tell(`No revision was made: ${why} /plan finalize asks again.`, level);
    const unfinished = UNFINISHED[message.stopReason];
    if (unfinished) reject(`${unfinished}.`);
    else if (found.kind === "rejected") reject(`the reply cannot be read as a plan, as ${REJECTIONS[found.cause]}.`);
    else {
      try {
        this.receive(found.plan, "complete", "block");
      } catch (error) {
        reject(this.notices.explain(error));
      }
    }
  }
}
