import { areStepsFinished, hasReports, laterSteps, openSteps, stepCount } from "../../core/implementation.js";
import type { Implementation, Phase } from "../../core/state.js";
import { nameOfSteps, stepsNamed } from "../../core/step-names.js";
import type { Basics } from "../host/basics.js";
import type { Mode } from "../host/versions.js";

const KEY = "plan-review";
/** An RPC client takes a status under `KEY` to mean that Plan Mode is on, so progress has a key of its own. */
const PROGRESS_KEY = "plan-review-progress";

interface Deps extends Basics<"host" | "session" | "notices"> {
  /** The implementation that is being followed, if any. */
  readonly work: () => Implementation | undefined;
}

/** Shows the plan's state in Pi's footer, and tells the person when records can no longer be stored. */
export class Footer {
  private status: string | undefined;
  private key: string | undefined;
  private problem: string | undefined;
  private hasHint = false;
  private hasMovedOn = false;
  private areQuestionsWaiting = false;

  constructor(private readonly deps: Deps) {}

  /** One line above the composer, until the review opens or the plan is no longer ready. */
  hint(text: string): void {
    const { ui } = this.deps.host.ctx;
    this.hasHint = true;
    ui.setWidget(KEY, [ui.theme.fg("accent", text)]);
  }

  clearHint(): void {
    if (this.hasHint) this.deps.host.ctx.ui.setWidget(KEY, undefined);
    this.hasHint = false;
  }

  setQuestionsWaiting(areWaiting: boolean): void {
    this.areQuestionsWaiting = areWaiting;
    this.update();
  }

  /** Finished work leaves the footer once the person goes on to something else, even if they never close the plan. */
  personSpoke({ isOnPlan }: { isOnPlan: boolean }): void {
    const work = this.deps.work();
    this.hasMovedOn = !isOnPlan && work !== undefined && isOver(work);
    if (work) this.update();
  }

  update(): void {
    const { host } = this.deps;
    const { phase, latest, isGateShut, problem } = this.deps.session;
    if (!host.isLive) return;
    if (phase !== "ready") this.clearHint();
    if (problem && problem !== this.problem) this.deps.notices.tell(problem, "error");
    this.problem = problem;

    const parts = [
      phase === "off" ? "locked" : phaseName(phase, host.mode),
      latest && `revision ${latest.number}`,
      this.areQuestionsWaiting && "questions wait: /plan",
      problem && "see /plan status",
    ];
    const status = isGateShut ? `plan: ${parts.filter(Boolean).join(" · ")}` : this.workStatus();
    const color = !isGateShut ? "muted" : phase === "ready" ? "success" : "warning";
    if (status === this.status) return;
    this.status = status;
    const { ui } = host.ctx;
    const [key, other] = isGateShut ? [KEY, PROGRESS_KEY] : [PROGRESS_KEY, KEY];
    if (key !== this.key) ui.setStatus(other, undefined);
    this.key = key;
    ui.setStatus(key, status && host.mode === "tui" ? ui.theme.fg(color, status) : status);
  }

  private workStatus(): string | undefined {
    const work = this.deps.work();
    // A plan that the first release handed off was not followed.
    if (!work?.scope && !work?.base) return undefined;
    this.hasMovedOn &&= isOver(work);
    if (this.hasMovedOn) return undefined;
    return [`plan: ${progressOf(work)}`, this.nextOn(work)].filter(Boolean).join(" · ");
  }

  private nextOn(work: Implementation): string | undefined {
    const isBuilt = isUnreported(work)
      ? !this.deps.session.isRunning
      : work.steps.length > 0 && openSteps(work).length === 0;
    if (laterSteps(work).length === 0) return isBuilt ? "/plan to review it" : undefined;
    if (isBuilt) return isUnreported(work) ? "/plan to review the part" : "part ready to review: /plan";
    return `approved through ${nameOfSteps(work, work.through)}`;
  }
}

/** Files have changed, and the model has reported on no step. It may never do so. */
function isUnreported(work: Implementation): boolean {
  return !hasReports(work) && work.last !== undefined && work.last !== work.base;
}

function isOver(work: Implementation): boolean {
  return work.steps.length === 0 || areStepsFinished(work) || (isUnreported(work) && laterSteps(work).length === 0);
}

/** Programs read the phase's own name, and people plain words. */
export function phaseName(phase: Phase, mode: Mode): string {
  return phase === "handoff_pending" && mode === "tui" ? "approved, not started" : phase;
}

/** Progress for the footer. Without any report it adds "reported", since the work may be done all the same. */
export function progressOf(implementation: Implementation): string {
  const { steps } = implementation;
  if (steps.length === 0) return "approved";
  if (!hasReports(implementation)) return `${stepCount(implementation)} reported`;
  const blocked = steps.find(({ status }) => status === "blocked");
  return `${stepCount(implementation)}${blocked ? ` · ${stepsNamed([blocked])} blocked` : ""}`;
}
