import { randomUUID } from "node:crypto";
import { answerFieldOf, draftFieldOf } from "../../core/drafts.js";
import type { FilePassage } from "../../core/events.js";
import { lineRange, passageOf, placeInFile } from "../../core/messages.js";
import type { PlanSession } from "../../core/session.js";
import type { Revision, Thread } from "../../core/state.js";
import { outlineOf } from "../../text/markdown/layout.js";
import { phrase } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import type { FormOptions } from "../kit/form-screen.js";
import type { LineRange } from "../kit/page.js";
import { paragraph, quote, title } from "../kit/paragraphs.js";
import { SPEAKERS } from "./thread-rows.js";

/** Some lines of a revision. */
export interface Passage extends LineRange {
  readonly revision: Revision;
  /** The lines of a file that those lines cite, when the comment is about the file. */
  readonly file?: FilePassage | undefined;
}

/** A form that still needs its place on the screen. */
export type CommentForm = Omit<FormOptions, "place" | "leave"> & { readonly id: string };

/** The form for a new comment on a passage, or with `id` for editing an existing one. */
export function commentForm(
  session: PlanSession,
  { revision, start, end, file }: Passage,
  id: string = randomUUID().slice(0, 8),
): CommentForm {
  const { round } = session.requirePlan();
  const field = draftFieldOf(id);
  const saved = round.comments.find((comment) => comment.id === id);
  const heading = outlineOf(revision.text).findLast(({ line }) => line <= start)?.title ?? "";
  const comment = { id, revision: revision.number, start, end, heading, text: "", sent: false, file };
  const place = file ? visible(placeInFile(file)) : lineRange(comment);
  const keep = (text: string): void => {
    const isWorthKeeping = text.trim() !== "" && text !== saved?.text;
    const draft = isWorthKeeping ? { text, revision: revision.number, lines: { start, end }, file } : undefined;
    session.dispatch({ type: "drafted", field, draft });
  };
  return {
    id,
    heading: () => ({
      title: `Comment on ${place}`,
      facts: file?.isDiff ? [] : [phrase(`revision ${revision.number}`)],
    }),
    about: () => [...(heading ? [title(heading)] : []), quote(file?.quote ?? passageOf(round, comment))],
    label: "Your comment",
    placeholder: "What should change here?",
    verb: "save",
    text: round.drafts[field]?.text ?? saved?.text ?? "",
    keep,
    submit(text) {
      if (text.trim() !== "") session.dispatch({ type: "commented", comment: { ...comment, text: text.trim() } });
      else if (saved) session.dispatch({ type: "comment_deleted", id });
      keep("");
    },
  };
}

/** Answers in a thread that the model has been sent. The answer goes out with the next feedback. */
export function answerForm(session: PlanSession, { id, number, text, replies, answer }: Thread): CommentForm {
  const { round, revision } = session.requirePlan();
  const field = answerFieldOf(id);
  const keep = (typed: string): void => {
    const isWorthKeeping = typed.trim() !== "" && typed !== answer;
    session.dispatch({
      type: "drafted",
      field,
      draft: isWorthKeeping ? { text: typed, revision: revision.number } : undefined,
    });
  };
  return {
    id,
    heading: () => ({ title: `Answer in #${number}` }),
    about: () => [paragraph(text), ...replies.map((reply) => paragraph(`${SPEAKERS[reply.author]}: ${reply.text}`))],
    label: "Your answer",
    placeholder: "It goes out with your next feedback.",
    verb: "save",
    text: round.drafts[field]?.text ?? answer ?? "",
    keep,
    submit(typed) {
      session.dispatch({ type: "answered", id, text: typed });
      keep("");
    },
  };
}
