import { FEEDBACK_FIELD } from "../../core/drafts.js";
import { lineRange, passageOf } from "../../core/messages.js";
import { plural } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { type Round, unsentComments } from "../../core/state.js";
import { phrase, span } from "../../text/phrase.js";
import { memo } from "../parts/memo.js";
import { GAP, type Paragraph, paragraph, quote, title } from "../parts/paragraphs.js";
import type { ScreenContext } from "../screen.js";
import { FormScreen } from "./form.js";

/** The unsent comments and some free text, which go out as one message. */
export function openFeedback(context: ScreenContext): void {
  const { session } = context;
  const opened = session.requirePlan();
  // The plan can change under an open form, and what is listed must be what is sent.
  const now = (): typeof opened => (session.latest ? session.requirePlan() : opened);
  const hasComments = unsentComments(opened.round).length > 0;
  const describe = memo(describeUnsent);
  const keep = (text: string): void =>
    session.dispatch({
      type: "drafted",
      field: FEEDBACK_FIELD,
      draft: text.trim() ? { text, revision: opened.revision.number } : undefined,
    });

  context.push(
    new FormScreen(context, {
      place: "second",
      heading: () => ({
        title: "Feedback",
        facts: [
          phrase(`revision ${now().revision.number}`),
          phrase(plural(unsentComments(now().round).length, "comment")),
        ],
      }),
      about() {
        const comments = describe(now().round);
        const none = `No comments. In the plan, ${context.keyOf("comment")} comments on a passage.`;
        return comments.length > 0 ? comments : [paragraph(span("quiet", none))];
      },
      label: hasComments ? "Anything else" : "Your feedback",
      placeholder: hasComments ? "Optional" : "What should change?",
      verb: "send",
      text: opened.round.drafts[FEEDBACK_FIELD]?.text ?? "",
      keep,
      submit(text) {
        const { round, revision } = session.requirePlan();
        if (text.trim() === "" && unsentComments(round).length === 0 && revision.author !== "person") {
          throw new Refusal("There is nothing to send yet.");
        }
        // Sending can fail without a word, so the text is kept until the message is seen to start.
        keep(text);
        context.finish({ kind: "feedback", message: session.composeFeedback(text), text: text.trim() });
      },
    }),
  );
}

/** Each unsent comment under its passage, as the model will get it. */
export function describeUnsent(round: Round): Paragraph[] {
  return unsentComments(round).flatMap((comment, index) => [
    ...(index > 0 ? [GAP] : []),
    title(`${index + 1}. ${[comment.heading, lineRange(comment)].filter(Boolean).join(", ")}`),
    quote(passageOf(round, comment)),
    paragraph(span("own", comment.text)),
  ]);
}
