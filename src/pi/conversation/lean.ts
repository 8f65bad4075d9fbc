import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { capturePlan, tidyPlan } from "../../core/capture.js";
import { withUnixNewlines } from "../../core/plan-text.js";
import { latestOf, type Revision, type Round } from "../../core/state.js";
import { type AssistantMessage, type Message, textBlocksOf } from "./messages.js";
import { mentionIn, trailOf } from "./plan-trail.js";

const PLAN_ARGUMENTS: Record<string, string> = { plan_mode_complete: "plan", update_plan_draft: "content" };

/** Copies the messages with each superseded plan cut to one line. A plan that later edits build on is kept. */
export function withoutSupersededPlans(messages: readonly Message[], round: Round): Message[] {
  const needed = trailOf(messages, latestOf(round)?.digest ?? "");
  const superseded = round.revisions.filter(({ digest }) => !needed.has(digest));
  const referenceTo = (matches: (revision: Revision) => boolean): string | undefined => {
    const revision = superseded.findLast(matches);
    return revision && `[Revision ${revision.number} of the plan is left out here: a later one supersedes it.]`;
  };
  const referenceFor = (plan: string): string | undefined => referenceTo(({ text }) => text === plan);

  return messages.map((message): Message => {
    if (message.role === "custom") {
      const mention = mentionIn(message);
      const reference = mention && !mention.base && referenceTo(({ digest }) => digest === mention.digest);
      return reference ? { ...message, content: reference } : message;
    }
    if (message.role !== "assistant") return message;

    const captured = capturePlan(textBlocksOf(message));
    const content = message.content.map((block) => {
      if (block.type === "text" && captured.kind === "plan" && !isSigned(block, message)) {
        const reference = referenceFor(captured.plan);
        return reference ? { ...block, text: withUnixNewlines(block.text).replace(captured.plan, reference) } : block;
      }
      const field = block.type === "toolCall" && !block.thoughtSignature && PLAN_ARGUMENTS[block.name];
      const shortened = field && referenceFor(tidyPlan(String(block.arguments?.[field])));
      return shortened ? { ...block, arguments: { ...block.arguments, [field]: shortened } } : block;
    });
    return { ...message, content };
  });
}

/**
 * Claude signs its thinking together with all that came before it, so no earlier message may change. That holds even
 * while thinking is off, since it can be switched on, and some models think anyway.
 */
export function bindsThinkingToHistory(model: ExtensionContext["model"]): boolean {
  return (
    model?.reasoning === true &&
    (model.api === "anthropic-messages" || /claude|anthropic/i.test(`${model.id} ${model.name}`))
  );
}

/** Gemini signs single parts. In OpenAI's Responses API, the same field holds only the message's id. */
function isSigned({ textSignature }: { textSignature?: string }, { api }: AssistantMessage): boolean {
  return Boolean(textSignature) && !api.endsWith("responses");
}
