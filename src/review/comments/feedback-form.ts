import { FEEDBACK_FIELD, unfinishedComments } from "../../core/drafts.js";
import { droppedPassages } from "../../core/drops.js";
import { unsentOnWork } from "../../core/implementation.js";
import { isWholeFile, lineRange, linesInFile, passageOf } from "../../core/messages.js";
import { plural } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { hasOwnEdits, type Implementation, type Round, type Thread, unsentComments } from "../../core/state.js";
import { undoNews } from "../../core/work-messages.js";
import { phrase, span } from "../../text/phrase.js";
import { FormScreen } from "../kit/form-screen.js";
import { memo } from "../kit/memo.js";
import { GAP, type Paragraph, paragraph, quote, title, warning } from "../kit/paragraphs.js";
import type { ScreenContext } from "../kit/screen.js";
import { SPEAKERS } from "./thread-rows.js";

/** The unsent comments and some free text, which go out as one message. A `request` is added to that text. */
export function openFeedback(context: ScreenContext, request = ""): void {
  const { session } = context;
  const opened = session.requirePlan();
  // The plan can change under an open form, and what is listed must be what is sent.
  const now = (): typeof opened => (session.latest ? session.requirePlan() : opened);
  const threads = (round: Round): Thread[] =>
    session.handedOff ? unsentOnWork(session.handedOff) : unsentComments(round);
  const describe = memo((round: Round, work: Implementation | undefined) =>
    describeUnsent(round, threads(round), work),
  );
  const unsent = (): Paragraph[] => describe(now().round, session.handedOff);
  const draft = opened.round.drafts[FEEDBACK_FIELD]?.text ?? "";
  const hasMore = unsent().length > 0;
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
          ...(session.handedOff ? [] : [phrase(`revision ${now().revision.number}`)]),
          phrase(plural(threads(now().round).length, "comment")),
        ],
      }),
      about() {
        const [place, subject] = session.handedOff ? ["diff", "line"] : ["plan", "passage"];
        const none = `No comments. In the ${place}, ${context.keyOf("comment")} comments on a ${subject}.`;
        const unfinished = unfinishedComments(now().round);
        return [
          ...(unfinished > 0 ? [warning(`Left out: ${plural(unfinished, "unfinished comment")}.`)] : []),
          ...(unsent().length > 0 ? unsent() : [paragraph(span("quiet", none))]),
        ];
      },
      label: hasMore ? "Anything else" : "Your feedback",
      placeholder: hasMore ? "Optional" : "What should change?",
      verb: "send",
      text: draft.includes(request) ? draft : `${draft}\n\n${request}`.trimStart(),
      // A prefilled request that the person did not change is not kept as a draft.
      keep: (text) => keep(text === request ? "" : text),
      submit(text) {
        if (text.trim() === "" && describe(session.requirePlan().round, session.handedOff).length === 0) {
          throw new Refusal("There is nothing to send yet.");
        }
        // Sending can fail silently, so the draft is kept until the host reports that the message has started.
        keep(text);
        context.finish({ kind: "feedback", message: session.composeFeedback(text), text: text.trim() });
      },
    }),
  );
}

/** All that goes to the model besides the free text. Edits and drops went with the handoff, if there was one. */
function describeUnsent(round: Round, threads: readonly Thread[], work: Implementation | undefined): Paragraph[] {
  const edits = hasOwnEdits(round) ? [[paragraph("Your own edits to the plan go along.")]] : [];
  const drops = droppedPassages(round, round.lastFeedbackOn).map((passage) => [title("Dropped"), quote(passage)]);
  const undone = work && undoNews(work) ? [[paragraph(undoNews(work))]] : [];
  const parts = [...(work ? undone : [...edits, ...drops]), ...threads.map((thread) => describeThread(round, thread))];
  return parts.flatMap((part, index) => (index > 0 ? [GAP, ...part] : part));
}

function describeThread(round: Round, thread: Thread): Paragraph[] {
  const { number, heading, file, text, sent, replies, answer } = thread;
  const place = file ? [file.path, !isWholeFile(file) && linesInFile(file)] : [heading, lineRange(thread)];
  return [
    title(`#${number} ${place.filter(Boolean).join(", ")}`),
    ...(file && isWholeFile(file) ? [] : [quote(file?.quote ?? passageOf(round, thread))]),
    paragraph(span(sent ? "quiet" : "own", text)),
    ...replies.map((reply) => paragraph(span("quiet", `${SPEAKERS[reply.author]}: ${reply.text}`))),
    ...(answer ? [paragraph(`${SPEAKERS.person}: `, span("own", answer))] : []),
  ];
}
