import { NOTE_FIELD } from "./drafts.js";
import type { ApprovedStep, EventOf, PlanEvent, StepProgress } from "./events.js";
import { Refusal } from "./refusal.js";
import { newRound, updateRound } from "./round.js";
import { type Implementation, type Revision, type Round, revisionOf, type Thread, unsentComments } from "./state.js";

const WORK_EVENTS = ["progressed", "touched", "snapshot_started", "released", "amended", "closed"] as const;

export function isAboutWork(event: PlanEvent): event is EventOf<(typeof WORK_EVENTS)[number]> {
  return WORK_EVENTS.some((type) => type === event.type);
}

export function approvedRevision({ round, revision }: Implementation): Revision {
  return revisionOf(round, revision) as Revision;
}

export function isFinished({ status }: StepProgress): boolean {
  return status === "done" || status === "skipped";
}

export function openSteps({ steps }: Implementation): StepProgress[] {
  return steps.filter((step) => !isFinished(step));
}

/** Such as "1, 2, 4-9". */
export function numbersOf(steps: readonly ApprovedStep[]): string {
  const runs: number[][] = [];
  for (const { number } of steps) {
    const run = runs.at(-1);
    if (run?.at(-1) === number - 1) run.push(number);
    else runs.push([number]);
  }
  return runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join(", "))).join(", ");
}

export function hasReports({ steps }: Implementation): boolean {
  return steps.some(({ status }) => status !== undefined);
}

/** A plan without steps is never known to be finished. */
export function areStepsFinished({ steps }: Implementation): boolean {
  return steps.length > 0 && steps.every(isFinished);
}

/** Such as "2/6 steps". A skipped step counts as finished. */
export function stepCount({ steps }: Implementation): string {
  return `${steps.filter(isFinished).length}/${steps.length} steps`;
}

/** The unsent comments that were written since the handoff, which are about the work and not about the plan. */
export function unsentOnWork({ round, commentsBefore }: Implementation): Thread[] {
  return unsentComments(round).filter(({ number }) => number > commentsBefore);
}

/** The steps of a plan that is being approved. After an amendment, one with the same title keeps its state. */
export function carriedSteps(steps: readonly ApprovedStep[], earlier: Implementation | undefined): StepProgress[] {
  const unclaimed = [...(earlier?.steps ?? [])];
  return steps.map((step) => {
    const index = unclaimed.findIndex(({ title }) => title === step.title);
    return { files: [], ...(index === -1 ? undefined : unclaimed.splice(index, 1)[0]), ...step };
  });
}

/** Starts the work on an approved plan. When the plan was amended, `earlier` has the progress to carry over. */
export function newImplementation(
  round: Round,
  { notes, steps = [] }: { notes: string; steps?: readonly ApprovedStep[] },
  earlier?: Implementation,
): Implementation {
  return {
    round,
    revision: round.revisions.at(-1)?.number ?? 0,
    notes,
    retained: true,
    isClosed: false,
    steps: carriedSteps(steps, earlier),
    touched: earlier?.touched ?? [],
    snapshot: earlier?.snapshot,
    commentsBefore: round.comments.length + round.deletedComments.length,
  };
}

/** The record that gives a fresh session the plan, its history and any work so far. */
export function inheritanceOf(implementation: Implementation): EventOf<"inherited"> {
  const { round, notes, steps, touched, snapshot } = implementation;
  const { number, digest, text, at, author, dropped } = approvedRevision(implementation);
  const comments = unsentComments(round).map(({ id, revision, start, end, heading, text, answer, file }) => {
    return { id, revision, start, end, heading, file, text: answer ? `${text}\n\n${answer}` : text, sent: false };
  });
  return {
    type: "inherited",
    ...{ round: round.id, number, digest, text, at, notes },
    ...{ author, dropped, note: round.drafts[NOTE_FIELD]?.text, comments },
    earlier: round.revisions.filter((revision) => revision.number < number),
    work: { steps: [...steps], touched: [...touched], snapshot },
    file: round.path ? { path: round.path, publications: round.publications } : undefined,
  };
}

export function inherit(event: EventOf<"inherited">): Implementation {
  const { number, digest, text, at, author = "model", dropped, earlier = [], notes, note, comments = [] } = event;
  const approved: Revision = { number, digest, text, at, author, kind: "complete", ...(dropped && { dropped }) };
  const drafts: Round["drafts"] = note ? { [NOTE_FIELD]: { text: note, revision: number } } : {};
  const round = comments.reduce((soFar, comment) => updateRound(soFar, { type: "commented", comment }), {
    ...newRound(event.round, at),
    revisions: [...earlier, approved],
    drafts,
    ...event.file,
  } as Round);
  return { ...newImplementation(round, { notes }), ...event.work };
}

/** Returns the same implementation when nothing changes. */
export function updateImplementation(implementation: Implementation, event: PlanEvent): Implementation {
  const { steps, touched } = implementation;
  const withRound = (round: Round): Implementation =>
    round === implementation.round ? implementation : { ...implementation, round };
  switch (event.type) {
    case "commented":
    case "comment_deleted":
    case "drafted":
    case "typed":
    case "published":
    case "path_chosen":
      return withRound(updateRound(implementation.round, event));
    case "feedback_sent": {
      // The model answers a comment on its work in the conversation, so no thread stays open.
      const resolutions = event.comments.map((id) => ({ type: "resolved", id }) as const);
      return withRound([event, ...resolutions].reduce(updateRound, implementation.round));
    }
    case "exited":
    case "released":
      return implementation.retained ? { ...implementation, retained: false } : implementation;
    case "closed":
      return { ...implementation, retained: false, isClosed: true, snapshot: undefined, touched: [] };
    case "snapshot_started":
      return { ...implementation, snapshot: event.id };
    case "progressed": {
      const index = steps.findIndex(({ number }) => number === event.step);
      const step = steps[index];
      if (!step) throw new Refusal(`The plan has no step ${event.step}.`);
      return { ...implementation, steps: steps.with(index, { ...step, status: event.status, note: event.note }) };
    }
    case "touched": {
      const { path } = event;
      const gains = ({ status, files }: StepProgress): boolean => status === "started" && !files.includes(path);
      if (touched.includes(path) && !steps.some(gains)) return implementation;
      return {
        ...implementation,
        touched: touched.includes(path) ? touched : [...touched, path],
        steps: steps.map((step) => (gains(step) ? { ...step, files: [...step.files, path] } : step)),
      };
    }
    default:
      throw new Refusal("Plan Mode is off.");
  }
}
