import { capturePlan, REJECTIONS, salvagePlan } from "../../core/capture.js";
import { messageOf } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import { type AssistantMessage, textBlocksOf } from "./messages.js";
import { PLAN_TOOLS } from "./tool-definitions.js";

const UNFINISHED: Record<string, string> = {
  aborted: "the reply was aborted.",
  length: "the reply was cut off at the model's output limit.",
  error: "the provider failed in the middle of the reply.",
};

/** Why a reply that looks as if it holds a plan makes no revision. The person and the model get the same words. */
export interface Slip {
  readonly why: string;
  /** `unmarked` is a plan outside any block, and `malformed` one in a broken block: the person can take either. */
  readonly kind: "unmarked" | "malformed" | "unfinished" | "too large";
}

/** The tool call that the token limit ended. Pi 0.73 repairs its JSON, and would run it with what is left. */
export function cutOffCall({ stopReason, content }: AssistantMessage): { id: string; name: string } | undefined {
  return stopReason === "length" ? content.findLast((block) => block.type === "toolCall") : undefined;
}

export function slipIn(message: AssistantMessage, session: PlanSession): Slip | undefined {
  const blocks = textBlocksOf(message);
  const found = capturePlan(blocks);
  const unfinished = UNFINISHED[message.stopReason];
  if (unfinished) {
    const heldPlan = found.kind !== "none" || PLAN_TOOLS.includes(cutOffCall(message)?.name ?? "");
    return heldPlan ? { kind: "unfinished", why: unfinished } : undefined;
  }
  if (found.kind === "rejected") {
    return { kind: "malformed", why: `the reply cannot be read as a plan, as ${REJECTIONS[found.cause]}.` };
  }
  if (found.kind === "none") {
    const { isMarked, plan } = salvagePlan(blocks);
    const isNews = isMarked && plan !== "" && plan !== session.latest?.text.trimEnd() && message.stopReason === "stop";
    const why = "the reply has no <proposed_plan> block outside a code fence.";
    return isNews ? { kind: "unmarked", why } : undefined;
  }
  try {
    session.checkPlan(found.plan);
    return undefined;
  } catch (error) {
    return { kind: "too large", why: messageOf(error) };
  }
}
