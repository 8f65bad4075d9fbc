import { FIRST_PLAN, SAMPLE_EDITS } from "./sample-plan.js";
import { type ChatRequest, type Reply, textOf } from "./scripted-model.js";
import { ANY_ANSWER, afterApproval, commentsIn } from "./story-after-approval.js";

export const TASK = "Retry uploads that fail";

/** Replies to each comment in the feedback, and the first time also edits the plan. */
function revision(feedback: string, isFirst: boolean): Reply {
  const replies = commentsIn(feedback).map((comment) => ({ comment, text: ANY_ANSWER }));
  const text = isFirst
    ? "Being scripted, I make the same edits whatever you wrote. ] steps through them. To build only step 1 first, press a, then b."
    : "My script has no more edits for this plan. Edit it yourself with e, or press a to approve.";
  const input = isFirst ? { edits: SAMPLE_EDITS, replies } : { replies };
  return isFirst || replies.length > 0 ? { text, calls: [{ name: "revise_plan", input }] } : { text };
}

/** The demo's fixed replies. It goes by where the conversation stands, and understands none of it. */
export function tellStory({ messages }: ChatRequest): Reply {
  const said = (role: string, words: string): string | undefined =>
    messages
      .filter((message) => message.role === role)
      .map(textOf)
      .findLast((text) => text.includes(words));
  const followsTools = messages.at(-1)?.role === "tool";

  if (!said("user", "<plan_mode_contract")?.includes('mode="planning"')) {
    const approved = said("user", "<approved_plan");
    if (!approved) return { text: `I am a scripted model, and know one task: /plan ${TASK}` };
    const spokeAt = messages.findLastIndex(({ role }) => role === "assistant");
    const news = messages
      .slice(spokeAt + 1)
      .map(textOf)
      .join("\n");
    return afterApproval({ said, news, lastWords: said("assistant", "") ?? "", followsTools }, approved);
  }
  if (said("assistant", "<proposed_plan>")) {
    // The edits fail if the person has changed the same lines, and the replies then go out alone.
    const lastTurn = messages.findLastIndex(
      (each) => each.role === "assistant" && (!followsTools || each !== messages.at(-2)),
    );
    const feedback = messages
      .slice(lastTurn)
      .map(textOf)
      .find((text) => text.startsWith("Feedback on"));
    return revision(feedback ?? "", !said("assistant", "Being scripted"));
  }
  if (followsTools) {
    const note =
      "This demo's model is scripted. Plan Mode refused my write, as it should. Try c to comment, then f to send.";
    return { text: `${note}\n\n<proposed_plan>\n${FIRST_PLAN}\n</proposed_plan>` };
  }
  return {
    text: "I am a scripted model. I will look at the code, and try to write too early.",
    calls: [
      { name: "bash", input: { command: "cd src && cat upload.js" } },
      { name: "write", input: { path: "src/retry.js", content: "// too early\n" } },
    ],
  };
}
