import type { Edit } from "../../core/edits.js";
import { plural } from "../../core/plan-text.js";
import type { CommentReply } from "../../core/prose-replies.js";
import { messageOf, Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { Round } from "../../core/state.js";
import { threadNumbered } from "../../core/threads.js";
import type { PlanReceiver } from "../conversation/plan-receiver.js";
import type { PlanTool, Reply } from "./define-tool.js";
import { requirePlanning } from "./plan-tools.js";

export function revisePlanTool(session: PlanSession, receiver: PlanReceiver): PlanTool {
  function revise(edits: readonly Edit[], replies: readonly CommentReply[]): Reply {
    if (!session.latest) throw new Refusal("There is no plan yet. Send one in a <proposed_plan> block.");
    if (edits.length + replies.length === 0) throw new Refusal("Give edits, replies or both.");
    const { round, revision: base } = session.requirePlan();
    for (const reply of replies) checkReply(round, reply);

    const revision = edits.length > 0 ? receiver.receiveEdits(edits) : base;
    for (const reply of replies) session.modelReplied(reply);
    session.dispatch({ type: "readied" });
    receiver.noteReply();

    const { number, digest } = revision;
    const ready =
      digest === base.digest
        ? `Revision ${number} is unchanged, and ready for review again.`
        : `Revision ${number} is ready for review (${plural(edits.length, "edit")}).`;
    return {
      text: `${ready} Stop here and wait for the user.`,
      summary: [...replies.map(({ comment, text }) => `Comment ${comment}: ${text}`), ready].join("\n"),
      details: edits.length > 0 ? { revision: number, digest, base: base.digest } : {},
      endsTurn: true,
    };
  }

  return {
    name: "revise_plan",
    prepare: withLists,
    run({ edits = [], replies = [] }) {
      requirePlanning(session);
      try {
        // Pi has checked both against the tool's schema.
        return revise(edits as Edit[], replies as CommentReply[]);
      } catch (error) {
        throw error instanceof Refusal ? new Refusal(`Nothing was stored. ${messageOf(error)}`) : error;
      }
    },
  };
}

/** Takes one edit or one reply at the top level, as Pi's own `edit` does. */
function withLists(input: Record<string, unknown>): Record<string, unknown> {
  const { oldText, newText, comment, text, edits = [], replies = [] } = input;
  if (!Array.isArray(edits) || !Array.isArray(replies))
    throw new Refusal("Nothing was stored. Send edits and replies as arrays, not as strings.");
  return {
    edits: oldText === undefined ? edits : [...edits, { oldText, newText }],
    replies: comment === undefined ? replies : [...replies, { comment, text }],
  };
}

function checkReply(round: Round, { comment, text }: CommentReply): void {
  if (text.trim() === "") throw new Refusal(`The reply to comment ${comment} is empty.`);
  if (threadNumbered(round, comment) || round.deletedComments.some(({ number }) => number === comment)) return;
  const known = round.comments.filter(({ wasSent }) => wasSent).map(({ number }) => number);
  const choice = known.length > 0 ? `The comments are: ${known.join(", ")}.` : "The user has sent none.";
  throw new Refusal(`There is no comment ${comment}. ${choice} Say anything else in your message.`);
}
