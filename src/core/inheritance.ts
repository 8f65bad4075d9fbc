// How a plan and its work pass to a session that has none of their records.
import type { EventOf } from "./events.js";
import { approvedRevision, newImplementation } from "./implementation.js";
import { progressOf } from "./progress.js";
import { newRound, updateRound } from "./round.js";
import type { Implementation, Revision, Round } from "./state.js";

/** The record that gives a fresh session the plan, its history and any work so far. */
export function inheritanceOf(work: Implementation): EventOf<"inherited"> {
  const { round, notes, scope, through, verifies } = work;
  const { number, digest, text, at, author, dropped } = approvedRevision(work);
  return {
    type: "inherited",
    round: round.id,
    number,
    digest,
    text,
    at,
    author,
    dropped,
    notes,
    scope,
    through,
    verifies,
    threads: [...round.comments],
    earlier: round.revisions.filter((revision) => revision.number < number),
    work: progressOf(work),
    file: round.path ? { path: round.path, publications: round.publications } : undefined,
  };
}

export function inherit(event: EventOf<"inherited">): Implementation {
  const { number, digest, text, at, author = "model", dropped, earlier = [], threads = [], comments = [] } = event;
  const approved: Revision = { number, digest, text, at, author, kind: "complete", ...(dropped && { dropped }) };
  const whole: Round = {
    ...newRound(event.round, at),
    revisions: [...earlier, approved],
    comments: threads,
    ...event.file,
  };
  const round = comments.reduce((soFar, comment) => updateRound(soFar, { type: "commented", comment }), whole);
  const { snapshot, ...progress } = event.work ?? {};
  return { ...newImplementation(round, event), base: snapshot, ...progress };
}

/** The record that lets a new round on the same text go on with this work, once it is approved. */
export function continuationOf(work: Implementation): EventOf<"carried"> {
  return {
    type: "carried",
    work: progressOf(work),
    threads: work.round.comments.filter((thread) => thread.isOnWork || thread.revision === work.revision),
  };
}
