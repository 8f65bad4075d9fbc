import type { Comment } from "../core/events.js";
import { passageOf } from "../core/messages.js";
import { type Revision, type Round, revisionOf, type Thread } from "../core/state.js";
import type { TextDiff } from "../text/diff/lines.js";
import { type Phrase, phrase, type Span, span } from "../text/phrase.js";
import { alignmentOf, type Followed, follow } from "../text/plan/alignment.js";

export interface LineRange {
  readonly start: number;
  readonly end: number;
}

/** A comment, and where its passage is in some revision. */
export interface PlacedComment extends LineRange {
  readonly comment: Comment;
  readonly state: "unfinished" | "not sent" | "sent";
  /** Missing until the comment has been saved. */
  readonly thread?: Thread;
  /** What the person has written in the thread since it was sent. */
  readonly answer?: { readonly text: string; readonly state: "unfinished" | "not sent" };
  /** Missing in the revision that it was written on. */
  readonly status?: Followed["status"];
  /** What it was about, when that is gone. */
  readonly passage?: string;
  /** The last line of that passage in the revision that the marks compare with, if it is shown as removed. */
  readonly removedLine?: number;
}

const COMMENT_FIELD = "comment:";

export function draftFieldOf(commentId: string): string {
  return COMMENT_FIELD + commentId;
}

export function answerFieldOf(commentId: string): string {
  return `answer:${commentId}`;
}

/** Only a change suggests that a comment was acted on. */
export const FATES: Record<Followed["status"], Span> = {
  same: span("warning", "passage is the same"),
  changed: span("good", "passage changed"),
  moved: span("accent", "passage moved"),
  gone: span("removed", "passage is gone"),
};

export function changeCount({ added, removed }: TextDiff): Phrase {
  return phrase(span("added", `+${added}`), " ", span("removed", `−${removed}`));
}

/** Half-typed comments count too, in place of their saved form. */
export function placeComments(round: Round, revision: Revision, baseline?: Revision): PlacedComment[] {
  const unfinished = Object.entries(round.drafts).flatMap(([field, { lines, ...draft }]) =>
    lines ? { ...draft, ...lines, id: field.slice(COMMENT_FIELD.length), heading: "", sent: false } : [],
  );
  const saved: Comment[] = round.comments.filter(({ id }) => !round.drafts[draftFieldOf(id)]);
  const placed = [...saved, ...unfinished].flatMap((comment): PlacedComment[] => {
    const origin = revisionOf(round, comment.revision);
    const state = !saved.includes(comment) ? "unfinished" : comment.sent ? "sent" : "not sent";
    if (!origin || origin.number > revision.number) return [];
    if (origin.number === revision.number) return [{ comment, state, start: comment.start, end: comment.end }];
    const followed = follow(alignmentOf(origin.text, revision.text), comment);
    if (followed.status !== "gone") return [{ comment, state, ...followed }];
    const then = baseline && follow(alignmentOf(origin.text, baseline.text), comment);
    const removedLine = then?.status === "gone" ? undefined : then?.end;
    return [{ comment, state, ...followed, passage: passageOf(round, comment), removedLine }];
  });
  const threads = new Map(round.comments.map((thread) => [thread.id, thread]));
  return placed
    .map((each) => ({ ...each, ...conversationOf(round, threads.get(each.comment.id)) }))
    .sort((a, b) => a.start - b.start);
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
