import type { Comment } from "../core/events.js";
import { passageOf } from "../core/messages.js";
import { type Revision, type Round, revisionOf } from "../core/state.js";
import { type FollowedLines, followLines } from "../text/diff/changes.js";
import { diffTexts, type TextDiff } from "../text/diff/lines.js";
import { type Phrase, phrase, span } from "../text/phrase.js";

export interface LineRange {
  readonly start: number;
  readonly end: number;
}

/** A comment, and where its passage is in some revision. */
export interface PlacedComment extends LineRange {
  readonly comment: Comment;
  readonly state: "unfinished" | "not sent" | "sent";
  /** Missing in the revision that it was written on. */
  readonly status?: FollowedLines["status"];
  /** What it was about, when that is gone. */
  readonly passage?: string;
}

const COMMENT_FIELD = "comment:";

export function draftFieldOf(commentId: string): string {
  return COMMENT_FIELD + commentId;
}

export const FATES: Record<FollowedLines["status"], string> = {
  same: "passage is the same",
  changed: "passage changed",
  gone: "passage is gone",
};

export function changeCount({ added, removed }: TextDiff): Phrase {
  return phrase(span("added", `+${added}`), " ", span("removed", `−${removed}`));
}

/** Half-typed comments count too, in place of their saved form. */
export function placeComments(round: Round, revision: Revision): PlacedComment[] {
  const unfinished = Object.entries(round.drafts).flatMap(([field, { lines, ...draft }]) =>
    lines ? { ...draft, ...lines, id: field.slice(COMMENT_FIELD.length), heading: "", sent: false } : [],
  );
  const saved: Comment[] = round.comments.filter(({ id }) => !round.drafts[draftFieldOf(id)]);
  const placed = [...saved, ...unfinished].flatMap((comment): PlacedComment[] => {
    const origin = revisionOf(round, comment.revision);
    const state = !saved.includes(comment) ? "unfinished" : comment.sent ? "sent" : "not sent";
    if (!origin || origin.number > revision.number) return [];
    if (origin.number === revision.number) return [{ comment, state, start: comment.start, end: comment.end }];
    const followed = followLines(diffTexts(origin.text, revision.text), comment.start, comment.end);
    return [
      { comment, state, ...followed, passage: followed.status === "gone" ? passageOf(round, comment) : undefined },
    ];
  });
  return placed.sort((a, b) => a.start - b.start);
}

/** What the gutter compares with: the last revision that the person saw before this, or else the last complete one. */
export function baselineFor(round: Round, revision: Revision): Revision | undefined {
  const seen = round.seen.find((number) => number < revision.number);
  if (seen !== undefined) return revisionOf(round, seen);
  return round.revisions.findLast(({ number, kind }) => number < revision.number && kind === "complete");
}
