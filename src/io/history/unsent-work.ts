import { PLAN_FIELD } from "../../core/drafts.js";
import { lineRange } from "../../core/messages.js";
import { latestOf, type Round, unsentComments } from "../../core/state.js";

/** Everything that the person wrote and nobody has been sent, each piece under a label. */
export function unsentWork(round: Round): string[] {
  const latest = latestOf(round);
  const edit = latest?.author === "person" && !round.movedOn ? latest : undefined;
  return [
    ...unsentComments(round).map((comment) => `Comment on ${lineRange(comment)}:\n${comment.answer ?? comment.text}`),
    ...Object.entries(round.drafts).map(
      ([field, { text }]) => `${field === PLAN_FIELD ? "Unsaved edit" : "Half-typed text"}:\n${text}`,
    ),
    ...(edit ? [`The plan with your edits:\n${edit.text}`] : []),
  ];
}
