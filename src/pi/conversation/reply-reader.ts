import { readReply } from "../../core/capture.js";
import { Refusal } from "../../core/refusal.js";
import type { Basics } from "../host/basics.js";
import { type AssistantMessage, textBlocksOf } from "./messages.js";
import type { PlanReceiver } from "./plan-receiver.js";
import { cutOffCall, type Slip, slipIn } from "./slips.js";
import { PLAN_TOOLS } from "./tool-definitions.js";

interface Deps extends Basics<"session" | "notices"> {
  readonly receiver: PlanReceiver;
  /** Whether another extension's workflow is on. The plan may then be meant for that one. */
  readonly isPeerActive: () => boolean;
}

/** Splits each model message into its plan, note and replies, and tells the person if a plan cannot be used. */
export class ReplyReader {
  private answersFeedback = false;
  private lastWords = "";
  private cutOffCallId: string | undefined;

  constructor(private readonly deps: Deps) {}

  /** Call this before `PlanSession.messageStarted`, which forgets the pending feedback. */
  userSpoke(text: string): void {
    this.answersFeedback = this.deps.session.isFeedback(text);
    this.lastWords = "";
  }

  /** What the model last said in this turn. It is given out once, for the questions that follow it. */
  takeLastWords(): string {
    const { lastWords } = this;
    this.lastWords = "";
    return lastWords;
  }

  refuseIfCutOff(callId: string): void {
    if (callId !== this.cutOffCallId) return;
    throw new Refusal("Nothing was done: the output limit cut this call off. Make it shorter, and send it again.");
  }

  read(message: AssistantMessage): void {
    const { session, receiver } = this.deps;
    const { stopReason, content } = message;
    const { capture, prose } = readReply(textBlocksOf(message));
    this.cutOffCallId = cutOffCall(message)?.id;
    if (!session.isPlanning) {
      if (session.work && stopReason !== "error") session.modelSaid(prose);
      if (capture.kind === "plan" && stopReason === "stop" && !this.deps.isPeerActive())
        this.deps.notices.tell("That reply holds a plan, but Plan Mode is off. /plan last opens it for review.");
      return;
    }

    const calls = content.filter((block) => block.type === "toolCall");
    const goesOn = calls.length > 0 && capture.kind === "none" && !calls.some(({ name }) => PLAN_TOOLS.includes(name));
    // Pi retries a provider's error, and the model then says it all again.
    const replies = session.modelSaid(stopReason === "error" ? "" : prose, goesOn ? "interim" : undefined);
    const answersFeedback = this.answersFeedback && prose !== "" && stopReason === "stop";
    this.lastWords = prose || this.lastWords;

    const slip = slipIn(message, session);
    // After a slip the review is not opened, because it would cover the notice.
    if (slip) this.report(slip, message);
    else if (capture.kind === "plan") receiver.receive(capture.plan, "complete", "block");
    else if (stopReason !== "aborted" && (replies > 0 || answersFeedback)) receiver.noteReply();
  }

  private report({ kind, why }: Slip, message: AssistantMessage): void {
    if (kind === "unmarked") {
      if (!this.deps.receiver.hasPlan)
        this.deps.notices.tell("That reply looks like a plan. /plan last takes it as a revision.");
      return;
    }
    // The run may continue after a provider error or a cut-off call, so these are only warnings.
    const level = message.stopReason === "error" || cutOffCall(message) ? "warning" : "error";
    const offer = kind === "malformed" ? ", and /plan last takes it as it is" : "";
    this.deps.notices.tell(`No revision was made: ${why} /plan finalize asks again${offer}.`, level);
  }
}
