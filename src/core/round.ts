import { draftAfter } from "./drafts.js";
import type { EventOf, PlanEvent } from "./events.js";
import { withRemark, withTurnAbout } from "./notes.js";
import { Refusal } from "./refusal.js";
import { latestOf, type Round } from "./state.js";
import { nextThreadNumber, THREAD_EVENTS, updateThreads } from "./threads.js";

const ROUND_EVENTS = [
  "seen",
  "said",
  "drafted",
  "typed",
  "path_chosen",
  "published",
  "allowed",
  ...THREAD_EVENTS,
] as const;

export type RoundEvent = EventOf<(typeof ROUND_EVENTS)[number]>;

export function isRoundEvent(event: PlanEvent): event is RoundEvent {
  return ROUND_EVENTS.some((type) => type === event.type);
}

export function newRound(id: string, startedAt: string): Round {
  return {
    id,
    startedAt,
    revisions: [],
    comments: [],
    deletedComments: [],
    remarks: [],
    turn: 0,
    lastFeedbackOn: 0,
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
    const next = { ...round, movedOn: false, revisions: [...round.revisions, { ...revision, number }] };
    return revision.author === "model" ? withTurnAbout(next, number) : next;
  }
  const kind = revision.kind === "complete" ? "complete" : latest.kind;
  if (kind === latest.kind && !round.movedOn) return round;
  return { ...round, movedOn: false, revisions: round.revisions.with(-1, { ...latest, kind }) };
}

/** Takes over the work and the threads of an earlier session on the same text as the latest revision. */
export function withCarried(round: Round, { work, threads }: EventOf<"carried">): Round {
  const revision = latestOf(round)?.number;
  if (revision === undefined) throw new Refusal("There is no plan yet.");
  const others = threads.filter(({ id }) => !round.comments.some((own) => own.id === id));
  const offset = nextThreadNumber(round) - 1;
  const added = others.map((thread) => ({ ...thread, revision, number: thread.number + offset }));
  return { ...round, carried: work, comments: [...round.comments, ...added] };
}

/** Applies an event that leaves the phase alone. Returns the same round when nothing changes. */
export function updateRound(round: Round, event: RoundEvent, { isOnWork = false } = {}): Round {
  switch (event.type) {
    case "seen":
      if (round.seen[0] !== event.revision) {
        return { ...round, seen: [event.revision, ...seenBefore(round, event.revision)], place: event.line };
      }
      return event.line === undefined || event.line === (round.place ?? 0) ? round : { ...round, place: event.line };
    case "said":
      return withRemark(round, event, isOnWork);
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
    default:
      return updateThreads(round, event, isOnWork);
  }
}

/** The earlier revision to keep in `seen`. The person's own edit keeps the old base, so existing marks stay. */
function seenBefore({ seen, revisions }: Round, revision: number): number[] {
  const since = revisions.filter(({ number }) => number > (seen[0] ?? 0) && number <= revision);
  const isOwnEdit = seen.length > 1 && since.length > 0 && since.every(({ author }) => author === "person");
  return isOwnEdit ? seen.slice(1) : seen.slice(0, 1);
}
