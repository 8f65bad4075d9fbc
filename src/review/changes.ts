import type { Comment } from "../core/events.js";
import { type Revision, type Round, revisionOf } from "../core/state.js";
import { diffTexts, type FollowedLines, followLines, type TextDiff } from "../text/diff/lines.js";
import type { Palette } from "../text/palette.js";

/** A comment, and where its passage is in some revision. `status` is missing in the revision it was written on. */
export interface PlacedComment extends Omit<FollowedLines, "status"> {
  readonly comment: Comment;
  readonly status?: FollowedLines["status"];
}

export const FATES: Record<FollowedLines["status"], string> = {
  same: "passage is the same",
  changed: "passage changed",
  gone: "passage is gone",
};

export function changeCount({ added, removed }: TextDiff, palette: Palette): string {
  return `${palette.added(`+${added}`)} ${palette.removed(`−${removed}`)}`;
}

export function placeComments(round: Round, revision: Revision): PlacedComment[] {
  const placed = round.comments.flatMap((comment): PlacedComment[] => {
    const origin = revisionOf(round, comment.revision);
    if (!origin || origin.number > revision.number) return [];
    if (origin.number === revision.number) return [{ comment, start: comment.start, end: comment.end }];
    return [{ comment, ...followLines(diffTexts(origin.text, revision.text), comment.start, comment.end) }];
  });
  return placed.sort((a, b) => a.start - b.start);
}

/** The revision that the gutter compares with: the last one the person saw before this, or else the previous one. */
export function baselineFor(round: Round, revision: Revision): Revision | undefined {
  return revisionOf(round, round.seen.find((number) => number < revision.number) ?? revision.number - 1);
}
