import { NOTE_FIELD } from "./drafts.js";
import type { Approval, PlanEvent } from "./events.js";
import { carriedSteps, isFinished, progressAfter, progressOf, withoutCheckpoints } from "./progress.js";
import { Refusal } from "./refusal.js";
import { isRoundEvent, updateRound } from "./round.js";
import { isFromNotes } from "./scope.js";
import { type Implementation, type Revision, type Round, revisionOf, type Thread, unsentComments } from "./state.js";
import { isWorkEvent, type Progress, type StepProgress } from "./work-events.js";

export function approvedRevision({ round, revision }: Implementation): Revision {
  return revisionOf(round, revision) as Revision;
}

/** Whether a step lies within the part that was approved. */
export function isDue({ through }: Pick<Implementation, "through">, step: number): boolean {
  return through === undefined || step <= through;
}

/** The approved steps that are not finished. */
export function openSteps(work: Pick<Implementation, "steps" | "through">): StepProgress[] {
  return work.steps.filter((step) => isDue(work, step.number) && !isFinished(step));
}

/** The steps that a further approval can cover. */
export function laterSteps(work: Pick<Implementation, "steps" | "through">): StepProgress[] {
  return work.steps.filter((step) => !isDue(work, step.number) && !isFinished(step));
}

/** Whether there are such steps, and a further approval has yet to cover each of them. */
export function areAllLater(work: Pick<Implementation, "steps" | "through">, numbers: readonly number[]): boolean {
  if (numbers.length === 0 || numbers.some((number) => isDue(work, number))) return false;
  return work.steps.every((step) => !numbers.includes(step.number) || !isFinished(step));
}

export function hasReports({ steps }: Progress): boolean {
  return steps.some(({ status, isTicked }) => status !== undefined && !isTicked);
}

/** A plan without steps is never known to be finished. */
export function areStepsFinished({ steps }: Progress): boolean {
  return steps.length > 0 && steps.every(isFinished);
}

/** Such as "2/6 steps" or "2/3 steps · 1 doubtful · 1 skipped". */
export function stepCount({ steps, accepted }: Progress): string {
  const done = steps.filter(({ status }) => status === "done");
  const doubtful = done.filter(({ doubts }) => doubts?.some((path) => !accepted.includes(path))).length;
  const skipped = steps.filter(({ status }) => status === "skipped").length;
  const parts = [
    `${done.length}/${steps.length} steps`,
    doubtful && `${doubtful} doubtful`,
    skipped && `${skipped} skipped`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** The unsent comments and answers that are about the work and not about the plan. */
export function unsentOnWork({ round }: Implementation): Thread[] {
  return unsentComments(round).filter(({ isOnWork }) => isOnWork);
}

/** Starts the work that an approval covers. `earlier` is the work before an amendment or a further part. */
export function newImplementation(
  round: Round,
  approval: Omit<Approval, "token" | "target">,
  earlier?: Progress,
): Implementation {
  const { digest, notes, scope, through, verifies = false, sends = [] } = approval;
  const before = earlier ?? round.carried;
  // The note belongs to this approval alone.
  const { [NOTE_FIELD]: _note, ...drafts } = round.drafts;
  const { comments } = updateRound(round, { type: "feedback_sent", comments: sends, answers: sends });
  // A later approval, as of an amendment, has a scope without this note. Its files must not become alarms then.
  const allowed = scope?.files.flatMap((file) => (!file.promisedBy && isFromNotes(file, notes) ? file.path : [])) ?? [];
  return {
    ...progressOf(before),
    accepted: [...new Set([...(before?.accepted ?? []), ...allowed])],
    steps: carriedSteps(scope?.steps ?? approval.steps ?? [], before),
    round: { ...round, comments, drafts, carried: undefined },
    revision: round.revisions.findLast((revision) => revision.digest === digest)?.number ?? 0,
    notes,
    scope,
    through,
    verifies,
    repairs: 0,
    isRepairing: false,
    retained: true,
    isClosed: false,
  };
}

/** The work once the message of its approval has started, here or in the fresh `session`. */
export function accepted(
  round: Round,
  approval: Approval,
  earlier: Progress | undefined,
  session?: string,
): Implementation {
  return { ...newImplementation(round, approval, earlier), retained: !session, session };
}

/** Returns the same implementation when nothing changes. */
export function updateImplementation(work: Implementation, event: PlanEvent): Implementation {
  switch (event.type) {
    case "approved":
      if (work.isClosed || work.session || event.approval.digest !== approvedRevision(work).digest) {
        throw new Refusal("Only the plan that is being built can be approved further.");
      }
      return { ...work, pending: event.approval };
    case "accepted":
      if (work.pending?.token !== event.token) throw new Refusal("That handoff was not approved.");
      return accepted(work.round, work.pending, work, event.session);
    case "handoff_cancelled":
      return work.pending ? { ...work, pending: undefined } : work;
    case "exited":
    case "released":
      return work.retained ? { ...work, retained: false } : work;
    case "closed":
      return { ...work, ...withoutCheckpoints(work), retained: false, isClosed: true };
    case "repair_asked":
      return { ...work, repairs: work.repairs + 1, isRepairing: true };
    case "turn_ended": {
      const { line, checkpoint } = event;
      const isSame = line === work.lastTurn?.line && checkpoint === work.lastTurn.checkpoint && !work.isRepairing;
      return isSame ? work : { ...work, lastTurn: { line, checkpoint }, isRepairing: false };
    }
    case "amended":
      return work;
    case "checkpointed":
      // The model's next turn starts from what the person left.
      if (event.by !== "person" || event.id === (work.lastTurn?.checkpoint ?? work.base)) break;
      return {
        ...work,
        ...progressAfter(work, event),
        lastTurn: { line: work.lastTurn?.line ?? "", checkpoint: event.id },
      };
  }
  if (isWorkEvent(event)) {
    const changed = progressAfter(work, event);
    return changed ? { ...work, ...changed } : work;
  }
  if (!isRoundEvent(event)) throw new Refusal("Plan Mode is off.");
  const round = updateRound(work.round, event, { isOnWork: true });
  return round === work.round ? work : { ...work, round };
}
