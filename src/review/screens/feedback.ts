import { FEEDBACK_FIELD } from "../../core/drafts.js";
import type { Comment } from "../../core/events.js";
import { lineRange, passageOf } from "../../core/messages.js";
import { plural } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { unsentComments } from "../../core/state.js";
import { visible } from "../../text/visible.js";
import type { ScreenContext } from "../screen.js";
import { quoted } from "./comment.js";
import { FormScreen } from "./form.js";

/** The unsent comments and some free text, which go out as one message. */
export function openFeedback(context: ScreenContext): void {
  const { session, palette } = context;
  const { round, revision } = session.requirePlan();
  const comments = unsentComments(round);
  const keep = (text: string): void =>
    session.dispatch({
      type: "drafted",
      field: FEEDBACK_FIELD,
      draft: text.trim() ? { text, revision: revision.number } : undefined,
    });
  const describe = (comment: Comment, index: number): string =>
    [
      palette.bold(`${index + 1}. ${[visible(comment.heading), lineRange(comment)].filter(Boolean).join(", ")}`),
      quoted(passageOf(round, comment), palette),
      palette.accent(visible(comment.text)),
    ].join("\n");

  context.push(
    new FormScreen(context, {
      heading: { title: "Feedback", facts: [`revision ${revision.number}`, plural(comments.length, "comment")] },
      about:
        comments.map(describe).join("\n\n") ||
        palette.muted(`No comments. In the plan, ${context.keyOf("comment")} comments on a passage.`),
      label: comments.length > 0 ? "Anything else" : "Your feedback",
      placeholder: comments.length > 0 ? "Optional" : "What should change?",
      verb: "send",
      text: round.drafts[FEEDBACK_FIELD]?.text ?? "",
      keep,
      submit(text) {
        if (text.trim() === "" && comments.length === 0 && revision.author !== "person") {
          throw new Refusal("There is nothing to send yet.");
        }
        // Sending can fail without a word, so the text is kept until the message is seen to start.
        keep(text);
        context.finish({ kind: "feedback", message: session.composeFeedback(text), text: text.trim() });
      },
    }),
  );
}
