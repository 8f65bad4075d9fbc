import type { Approval, Baseline, Draft, EventOf, Thread } from "./events.js";
import type { Scope } from "./scope.js";
import type { Progress } from "./work-events.js";

export type Revision = Readonly<Omit<EventOf<"revised">, "type"> & { number: number }>;

export type { Thread };
export type Reply = Thread["replies"][number];

/** The prose of one message from the model. */
export interface Remark {
  readonly text: string;
  /** The revision that it is about, or 0 before there is one. */
  readonly revision: number;
  readonly turn: number;
  /** Whether the model went on working after it. */
  readonly isInterim: boolean;
  /** Whether it was said while the plan was being built. */
  readonly isOnWork?: boolean;
}

/** Everything from a new task to its handoff. */
export interface Round {
  readonly id: string;
  readonly startedAt: string;
  readonly revisions: readonly Revision[];
  readonly comments: readonly Thread[];
  /** Kept so that no number is given twice, and so that a deletion can be undone. */
  readonly deletedComments: readonly Thread[];
  readonly remarks: readonly Remark[];
  /** The current turn, by which remarks are grouped. It goes up when the person speaks after the model. */
  readonly turn: number;
  /** The revision that the last feedback was about, or 0. The model has been told of the drops up to it. */
  readonly lastFeedbackOn: number;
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
  /** Work on the same text in an earlier session, which an approval goes on with. */
  readonly carried?: Progress;
}

/** A round that ended in a handoff. */
export interface Implementation extends Progress {
  readonly round: Round;
  /** The number of the approved revision. An amendment that was left may have added later ones to the round. */
  readonly revision: number;
  readonly notes: string;
  /** Absent if an earlier release stored the approval. */
  readonly scope?: Scope;
  /** The last step that is approved, unless all are. */
  readonly through?: number;
  /** Whether we run the commands when the model stops, and how often a failure was sent back for this approval. */
  readonly verifies: boolean;
  readonly repairs: number;
  /** Whether the turn under way answers such a failure. */
  readonly isRepairing: boolean;
  /** The approval of a further part, until its message starts. */
  readonly pending?: Approval;
  /** The verdict when the model last stopped, and the workspace that its next turn starts from. */
  readonly lastTurn?: { readonly line: string; readonly checkpoint: string };
  /** Whether the person has called the work done. */
  readonly isClosed: boolean;
  /** Whether the plan is still given to the model again after a compaction. */
  readonly retained: boolean;
  /** The fresh session that took the plan over. */
  readonly session?: string;
}

/** Plan Mode is on. An approved plan stays through an amendment, and through a new round until that has a revision. */
export type PlanningStage = { readonly round: Round; readonly implementation?: Implementation } & (
  | { readonly phase: "planning" | "ready" }
  | { readonly phase: "handoff_pending"; readonly approval: Approval }
);

/** Plan Mode is off. `round` is one that was left. In the phase `off`, an approved plan is closed or built elsewhere. */
export type RestingStage = { readonly round?: Round } & (
  | { readonly phase: "off"; readonly implementation?: Implementation }
  | { readonly phase: "implementing"; readonly implementation: Implementation }
);

export type Stage = PlanningStage | RestingStage;

/** The phase of Plan Mode, which is off while a plan is being built. */
export type Phase = Exclude<Stage["phase"], "implementing">;

export function isPlanning(stage: Stage): stage is PlanningStage {
  return stage.phase !== "off" && stage.phase !== "implementing";
}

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

/** The revision before this one. Its text always differs, because a repeated text makes no new revision. */
export function previousOf(round: Round, revision: Revision): Revision | undefined {
  return revisionOf(round, revision.number - 1);
}

/** The threads that the next feedback carries, for their comment or for an answer, in the order of the plan. */
export function unsentComments(round: Round): Thread[] {
  return round.comments.filter(({ sent, answer }) => !sent || answer).sort((a, b) => a.start - b.start);
}

/** Whether the latest revision differs from the last one that the model wrote. */
export function hasOwnEdits(round: Round): boolean {
  return latestOf(round)?.digest !== round.revisions.findLast(({ author }) => author === "model")?.digest;
}
