import { FEEDBACK_FIELD } from "../../core/drafts.js";
import { droppedPassages } from "../../core/drops.js";
import { lineRange, passageOf } from "../../core/messages.js";
import { plural } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { hasOwnEdits, type Round, type Thread, unsentComments } from "../../core/state.js";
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
  const describe = memo(describeUnsent);
  const hasMore = describe(opened.round).length > 0;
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
      label: hasMore ? "Anything else" : "Your feedback",
      placeholder: hasMore ? "Optional" : "What should change?",
      verb: "send",
      text: opened.round.drafts[FEEDBACK_FIELD]?.text ?? "",
      keep,
      submit(text) {
        if (text.trim() === "" && describe(session.requirePlan().round).length === 0) {
          throw new Refusal("There is nothing to send yet.");
        }
        // Sending can fail without a word, so the text is kept until the message is seen to start.
        keep(text);
        context.finish({ kind: "feedback", message: session.composeFeedback(text), text: text.trim() });
      },
    }),
  );
}

/** All that goes to the model besides the free text. */
function describeUnsent(round: Round): Paragraph[] {
  const edits = hasOwnEdits(round) ? [[paragraph("Your own edits to the plan go along.")]] : [];
  const drops = droppedPassages(round, round.lastFeedbackOn).map((passage) => [title("Dropped"), quote(passage)]);
  const parts = [...edits, ...drops, ...unsentComments(round).map((thread) => describeThread(round, thread))];
  return parts.flatMap((part, index) => (index > 0 ? [GAP, ...part] : part));
}

function describeThread(round: Round, thread: Thread): Paragraph[] {
  const { number, heading, file, text, sent, replies, answer } = thread;
  const place = file ? [file.path, lineRange(file)] : [heading, lineRange(thread)];
  return [
    title(`#${number} ${place.filter(Boolean).join(", ")}`),
    quote(file?.quote ?? passageOf(round, thread)),
    paragraph(span(sent ? "quiet" : "own", text)),
    ...replies.map((reply) => paragraph(span("quiet", `${reply.author === "model" ? "Model" : "You"}: ${reply.text}`))),
    ...(answer ? [paragraph(span("own", answer))] : []),
  ];
}
