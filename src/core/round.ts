import { draftAfter } from "./drafts.js";
import type { Comment, EventOf } from "./events.js";
import { Refusal } from "./refusal.js";
import { latestOf, type Round, revisionOf } from "./state.js";

export type RoundEvent = EventOf<
  | "seen"
  | "commented"
  | "comment_deleted"
  | "feedback_sent"
  | "drafted"
  | "typed"
  | "path_chosen"
  | "published"
  | "allowed"
>;

export function newRound(id: string, startedAt: string): Round {
  return {
    id,
    startedAt,
    revisions: [],
    comments: [],
    drafts: {},
    seen: [],
    movedOn: false,
    publications: {},
    allowed: [],
  };
}

/** The same text twice in a row is one revision, and completing a draft promotes it. */
export function withRevision(round: Round, { type: _, ...revision }: EventOf<"revised">): Round {
  const latest = latestOf(round);
  if (latest?.digest !== revision.digest) {
    const number = (latest?.number ?? 0) + 1;
    return { ...round, movedOn: false, revisions: [...round.revisions, { ...revision, number }] };
  }
  const kind = revision.kind === "complete" ? "complete" : latest.kind;
  if (kind === latest.kind && !round.movedOn) return round;
  return { ...round, movedOn: false, revisions: round.revisions.with(-1, { ...latest, kind }) };
}

/** Applies an event that leaves the phase alone. Returns the same round when nothing changes. */
export function updateRound(round: Round, event: RoundEvent): Round {
  const commentsWithout = (id: string): Comment[] => round.comments.filter((comment) => comment.id !== id);
  switch (event.type) {
    case "seen":
      if (round.seen[0] !== event.revision) {
        return { ...round, seen: [event.revision, ...round.seen].slice(0, 2), place: event.line };
      }
      return event.line === undefined || event.line === (round.place ?? 0) ? round : { ...round, place: event.line };
    case "commented":
      if (!revisionOf(round, event.comment.revision)) throw new Refusal("That revision is not part of this round.");
      return { ...round, comments: [...commentsWithout(event.comment.id), event.comment] };
    case "comment_deleted":
      return { ...round, comments: commentsWithout(event.id) };
    case "feedback_sent": {
      // New comments retire the ones sent before them, which the conversation still holds.
      if (event.comments.length === 0) return round;
      const pending = round.comments.filter((comment) => !comment.sent);
      return {
        ...round,
        comments: pending.map((comment) => ({ ...comment, sent: event.comments.includes(comment.id) })),
      };
    }
    case "drafted": {
      const { [event.field]: stored, ...others } = round.drafts;
      if (stored?.text === event.draft?.text) return round;
      return { ...round, drafts: event.draft ? { ...others, [event.field]: event.draft } : others };
    }
    case "typed":
      return updateRound(round, { type: "drafted", field: event.field, draft: draftAfter(round, event) });
    case "path_chosen":
      return round.path === event.path ? round : { ...round, path: event.path };
    case "published":
      return { ...round, path: event.path, publications: { ...round.publications, [event.path]: event.fileDigest } };
    case "allowed":
      return { ...round, allowed: [...round.allowed, event.call] };
  }
}
