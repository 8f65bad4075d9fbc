import { capturePlan, REJECTIONS, tidyPlan } from "../core/capture.js";
import { messageOf } from "../core/refusal.js";
import type { Revision } from "../core/state.js";
import { type Message, textBlocksOf } from "./context/messages.js";
import type { ModelContext } from "./context/model-context.js";
import type { Planner } from "./planner.js";

const UNFINISHED: Record<string, string> = {
  aborted: "the reply was aborted",
  length: "the reply was cut off at the model's output limit",
  error: "the provider failed in the middle of the reply",
};

/** How a complete plan arrived during a run. */
export type Arrival = "block" | "tool";

/** Follows the messages of a run: what the user said, and the plans that the model proposed. */
export class Conversation {
  private unread: string[] = [];
  private arrival: Arrival | undefined;

  constructor(
    private readonly planner: Planner,
    private readonly modelContext: ModelContext,
    private readonly onUserMessage: (text: string) => void,
  ) {
    const { pi } = planner;
    pi.on("message_end", ({ message }) => {
      if (message.role === "assistant") this.capture(message);
      if (message.role !== "user") return;
      // Pi stores a message after this hook. Our record has to follow it, or /tree and /fork to the point
      // before a message would keep what that message did.
      this.unread.push(textBlocksOf(message).join("\n"));
      setImmediate(() => this.catchUp());
    });
    pi.on("message_start", ({ message }) => {
      if (message.role === "assistant") this.catchUp();
    });
    pi.on("agent_end", () => this.catchUp());
  }

  /** Stores a plan from the model. Throws a Refusal that the model can act on. */
  receive(text: string, kind: Revision["kind"], arrival: Arrival): Revision {
    const { session } = this.planner;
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

  private catchUp(): void {
    for (const text of this.unread.splice(0)) {
      if (this.planner.isLive) void this.planner.attempt(() => this.onUserMessage(text));
    }
  }

  private capture(message: Extract<Message, { role: "assistant" }>): void {
    const { planner } = this;
    if (planner.session.phase === "off") return;
    const found = capturePlan(textBlocksOf(message));
    if (found.kind === "none") return;

    // Pi may still retry a provider's error, so that is no failure of the whole run.
    const level = message.stopReason === "error" ? "warning" : "error";
    const reject = (why: string): void =>
      planner.tell(`No revision was made: ${why} /plan finalize asks again.`, level);
    const unfinished = UNFINISHED[message.stopReason];
    if (unfinished) reject(`${unfinished}.`);
    else if (found.kind === "rejected") reject(`the reply cannot be read as a plan, as ${REJECTIONS[found.cause]}.`);
    else {
      try {
        this.receive(found.plan, "complete", "block");
      } catch (error) {
        reject(messageOf(error));
      }
    }
  }
}
