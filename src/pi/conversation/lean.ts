import { capturePlan, tidyPlan } from "../../core/capture.js";
import { withUnixNewlines } from "../../core/plan-text.js";
import { latestOf, type Revision, type Round } from "../../core/state.js";
import { type Message, textBlocksOf } from "./messages.js";
import { mentionIn, trailOf } from "./plan-trail.js";

const PLAN_ARGUMENTS: Record<string, string> = { plan_mode_complete: "plan", update_plan_draft: "content" };

/** Outbound copies of the messages, with each superseded plan cut down to one line. The base of edits stays. */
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
    if (message.role !== "assistant" || message.content.some(isSealed)) return message;

    const texts = textBlocksOf(message);
    const captured = capturePlan(texts);
    const reference = captured.kind === "plan" && referenceFor(captured.plan);
    const firstText = message.content.find((block) => block.type === "text");
    const content = message.content.flatMap((block): typeof message.content => {
      if (block.type === "text" && reference) {
        const text = withUnixNewlines(texts.join("")).replace(captured.plan, reference);
        return block === firstText ? [{ ...block, text }] : [];
      }
      const field = block.type === "toolCall" && PLAN_ARGUMENTS[block.name];
      const shortened = field && referenceFor(tidyPlan(String(block.arguments?.[field])));
      return [shortened ? { ...block, arguments: { ...block.arguments, [field]: shortened } } : block];
    });
    return { ...message, content };
  });
}

/** Providers reject a signed message that was altered, and reasoning belongs with the text that it led to. */
function isSealed(block: { type: string }): boolean {
  return block.type === "thinking" || Object.entries(block).some(([key, value]) => key.endsWith("Signature") && value);
}
