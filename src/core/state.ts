import type { Approval, Baseline, Comment, Draft, EventOf } from "./events.js";

export type Revision = Readonly<Omit<EventOf<"revised">, "type"> & { number: number }>;

/** Everything from a new task to its handoff. */
export interface Round {
  readonly id: string;
  readonly startedAt: string;
  readonly revisions: readonly Revision[];
  readonly comments: readonly Comment[];
  readonly drafts: Readonly<Record<string, Draft>>;
  /** The last two revisions that the person opened, newest first. */
  readonly seen: readonly number[];
  /** The line of the revision seen last where the person closed the review. */
  readonly place?: number;
  /** Whether a message was sent after the latest revision. */
  readonly movedOn: boolean;
  readonly path?: string;
  /** By path: the digest of the file's bytes when we last wrote or read it. */
  readonly publications: Readonly<Record<string, string>>;
  /** Tools and commands that the person allowed for this round. */
  readonly allowed: readonly string[];
}

/** A round that ended in a handoff. */
export interface Implementation {
  readonly round: Round;
  readonly notes: string;
  /** Whether the plan is still put back when compaction removes it. */
  readonly retained: boolean;
  /** The fresh session that took the plan over. */
  readonly session?: string;
}

export type Stage =
  | { readonly phase: "off"; readonly round?: Round; readonly implementation?: Implementation }
  | { readonly phase: "planning" | "ready"; readonly round: Round }
  | { readonly phase: "handoff_pending"; readonly round: Round; readonly approval: Approval };

export type Phase = Stage["phase"];

export interface PlanState {
  readonly stage: Stage;
  readonly chosenTools: readonly string[];
  readonly baseline: Baseline;
  /** Why the stored records cannot be trusted. It keeps the gate shut until an exit. */
  readonly damage?: string;
}

export const INITIAL_STATE: PlanState = { stage: { phase: "off" }, chosenTools: [], baseline: {} };

export function latestOf(round: Round | undefined): Revision | undefined {
  return round?.revisions.at(-1);
}

export function revisionOf(round: Round | undefined, number: number): Revision | undefined {
  return round?.revisions.find((revision) => revision.number === number);
}

/** Neighbouring revisions always differ, so this is also the previous different one. */
export function previousOf(round: Round, revision: Revision): Revision | undefined {
  return revisionOf(round, revision.number - 1);
}

export function unsentComments(round: Round): Comment[] {
  return round.comments.filter((comment) => !comment.sent).sort((a, b) => a.start - b.start);
}
