import { answerFieldOf, commentIdOf, draftFieldOf } from "../../core/drafts.js";
import type { Comment } from "../../core/events.js";
import { type Revision, type Round, revisionOf, type Thread } from "../../core/state.js";
import type { TextDiff } from "../../text/diff/lines.js";
import { type Phrase, phrase, type Span, span } from "../../text/phrase.js";
import type { Followed } from "../../text/plan/alignment.js";
import type { PlacedComment } from "../kit/page.js";
import { followFrom } from "./following.js";

/** How each status of a comment's passage is shown. Only a change suggests that the comment was acted on. */
export const FATES: Record<Followed["status"], Span> = {
  same: span("warning", "passage is the same"),
  changed: span("good", "passage changed"),
  moved: span("accent", "passage moved"),
  gone: span("removed", "passage is gone"),
};

/** An answer may claim a change to the code, so there it matters that nothing changed. */
export const CODE_FATES: typeof FATES = {
  same: span("warning", "code is the same"),
  changed: span("good", "code changed"),
  moved: span("accent", "code moved"),
  gone: span("good", "code is gone"),
};

export function changeCount({ added, removed }: Pick<TextDiff, "added" | "removed">): Phrase {
  return phrase(span("added", `+${added}`), " ", span("removed", `−${removed}`));
}

/** Finds where each comment belongs in a revision. A half-typed comment takes the place of its saved form. */
export function placeComments(round: Round, revision: Revision, baseline?: Revision): PlacedComment[] {
  const unfinished = Object.entries(round.drafts).flatMap(([field, { lines, ...draft }]) =>
    lines ? { ...draft, ...lines, id: commentIdOf(field), heading: "", sent: false } : [],
  );
  const saved: Comment[] = round.comments.filter(({ id }) => !round.drafts[draftFieldOf(id)]);
  const placed = [...saved, ...unfinished].flatMap((comment): PlacedComment[] => {
    const origin = revisionOf(round, comment.revision);
    const state = round.drafts[draftFieldOf(comment.id)] ? "unfinished" : comment.sent ? "sent" : "not sent";
    if (!origin || origin.number > revision.number) return [];
    if (origin.number === revision.number) return [{ comment, state, start: comment.start, end: comment.end }];
    const { passage, ...followed } = followFrom(origin, comment, revision);
    // Say "passage is the same" only after the model has revised the plan.
    if (followed.status === "same" && !hasModelRevised(round, origin, revision))
      return [{ comment, state, start: followed.start, end: followed.end }];
    if (followed.status !== "gone") return [{ comment, state, ...followed }];
    const then = baseline && followFrom(origin, comment, baseline);
    const removedLine = then?.status === "gone" ? undefined : then?.end;
    return [{ comment, state, ...followed, passage, removedLine }];
  });
  const threads = new Map(round.comments.map((thread) => [thread.id, thread]));
  return placed
    .map((each) => ({ ...each, ...conversationOf(round, threads.get(each.comment.id)) }))
    .sort((a, b) => a.start - b.start);
}

function hasModelRevised({ revisions }: Round, after: Revision, upTo: Revision): boolean {
  return revisions.some(({ number, author }) => author === "model" && number > after.number && number <= upTo.number);
}

function conversationOf({ drafts }: Round, thread: Thread | undefined): Pick<PlacedComment, "thread" | "answer"> {
  const draft = thread && drafts[answerFieldOf(thread.id)];
  if (draft) return { thread, answer: { text: draft.text, state: "unfinished" } };
  return { thread, answer: thread?.answer ? { text: thread.answer, state: "not sent" } : undefined };
}

/** What the gutter compares with: the last revision that the person saw before this, or else the last complete one. */
export function baselineFor(round: Round, revision: Revision): Revision | undefined {
  const seen = round.seen.find((number) => number < revision.number);
  if (seen !== undefined) return revisionOf(round, seen);
  return round.revisions.findLast(({ number, kind }) => number < revision.number && kind === "complete");
}
