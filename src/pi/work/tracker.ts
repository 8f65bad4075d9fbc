import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasReports, openSteps, unsentOnWork } from "../../core/implementation.js";
import { plural } from "../../core/plan-text.js";
import { seriesIn } from "../../core/progress.js";
import type { ProgressReport } from "../../core/progress-report.js";
import { Refusal } from "../../core/refusal.js";
import type { Implementation } from "../../core/state.js";
import { NO_APPROVED_PLAN } from "../../core/transition.js";
import type { Work } from "../../work/work.js";
import type { Basics } from "../host/basics.js";
import { shellOfPi } from "../host/versions.js";
import { recordsIn, type SessionStore } from "../session/store.js";
import type { Patience } from "./patience.js";

export const MEASURING = "Measuring the workspace… Esc skips it.";
/** Long enough not to slow the start of Pi. */
const SWEEP_AFTER_MS = 1000;

interface Deps extends Basics<"host" | "session" | "settings" | "notices"> {
  readonly store: SessionStore;
  readonly patience: Patience;
}

/** Connects the work on an approved plan to a Pi session. The measuring is loaded on first use. */
export class WorkTracker {
  /** Whether the run under way is known to be about the plan. */
  isRunOnPlan = false;
  private loading: Promise<Work> | undefined;
  /** What must finish before the next tool call or check. */
  private pending: Promise<unknown> = Promise.resolve();

  constructor(private readonly deps: Deps) {}

  /** The implementation that is being followed, if any. */
  get current(): Implementation | undefined {
    return this.deps.settings.values.progress ? this.deps.session.work : undefined;
  }

  /** Later runs may be about something else. While reported steps are open, they are taken to be about the plan. */
  get isOnPlan(): boolean {
    const { current } = this;
    return current !== undefined && (this.isRunOnPlan || (hasReports(current) && openSteps(current).length > 0));
  }

  /** The implementation that a command is about. Throws if it is not this session's to check, close or amend. */
  require(): Implementation {
    const { implementation, handedOff, isPlanning } = this.deps.session;
    if (!implementation) throw new Refusal(NO_APPROVED_PLAN);
    if (implementation.session)
      throw new Refusal(`The plan is being built in another session: ${implementation.session}`);
    if (isPlanning) {
      throw new Refusal(
        `${handedOff ? "Plan Mode is on" : "The plan is being amended"}. /plan exit goes back to the approved plan.`,
      );
    }
    return implementation;
  }

  /** The work, once nothing of ours is under way. */
  async ready(): Promise<Work> {
    await this.pending;
    this.loading ??= this.load();
    return this.loading;
  }

  /** Runs a task after the earlier ones, and tells the person if it fails. */
  inTurn(task: (work: Work) => Promise<unknown>): void {
    const ready = this.ready();
    this.pending = this.deps.notices.attempt(async () => {
      const work = await ready;
      if (!this.deps.host.isLive) return;
      await task(work).catch((error) => {
        // The person went back to planning, or to another branch, in the meantime.
        if (!(error instanceof Refusal) || this.deps.session.work) throw error;
      });
    });
  }

  /** Takes the checkpoint while the model reads the plan. `source` is the session that passed the work on. */
  approvalArrived(source?: string): void {
    this.isRunOnPlan = true;
    if (!this.current) return;
    this.inTurn(async (work) => {
      await this.deps.patience.waitFor(MEASURING, ({ signal }) => work.begin(signal));
      const { base } = this.deps.session.implementation ?? {};
      if (base && source) await work.checkpoints.release(base, source);
      await this.tidy(work);
    });
  }

  /** Sets apart what the person changed since the model last stopped. */
  runStarted(): void {
    if (!this.current?.base) return;
    this.inTurn((work) => this.deps.patience.waitFor(MEASURING, ({ signal }) => work.begin(signal)));
  }

  /** Claims the checkpoints that this branch needs, as after a fork, and gives up those that a crash left behind. */
  sessionStarted(): void {
    const { host, store } = this.deps;
    const hasAny = seriesIn(recordsIn(store.branch())).length > 0;
    if (hasAny) this.inTurn((work) => this.tidy(work));
    // Old checkpoints go even if no plan is approved again. A Pi that never took one loads nothing for this.
    if (host.mode === "print" || host.mode === "json" || !existsSync(this.home)) return;
    const sweep = async (): Promise<void> => (await this.ready()).checkpoints.sweep();
    setTimeout(() => host.isLive && this.deps.notices.attempt(sweep), SWEEP_AFTER_MS).unref();
  }

  async report(report: ProgressReport, signal?: AbortSignal): Promise<string> {
    this.isRunOnPlan = true;
    const work = await this.ready();
    return this.deps.patience.waitFor(MEASURING, (wait) => work.supervisor.report(report, either(wait.signal, signal)));
  }

  /** Measures the workspace now, after the line about the last run, so that they appear in order. */
  async check(): Promise<Work> {
    const { isClosed } = this.require();
    if (!this.deps.settings.values.progress)
      throw new Refusal('The setting "progress" is off, so the work is not followed.');
    if (isClosed) throw new Refusal("The plan is closed, so there is nothing to check. /plan show still opens it.");
    const work = await this.ready();
    await this.deps.patience.waitFor(MEASURING, ({ signal }) => work.refresh(signal));
    return work;
  }

  async close(): Promise<void> {
    const implementation = this.require();
    if (implementation.isClosed) throw new Refusal("The plan is closed already.");
    this.deps.patience.stop();
    await (await this.ready()).close();
    const unsent = unsentOnWork(implementation).length;
    const left = unsent > 0 ? `, with ${plural(unsent, "comment")} not sent` : "";
    this.deps.notices.tell(`The plan is closed${left}. /plan show still opens it.`);
  }

  private get home(): string {
    return join(this.deps.host.sdk.getAgentDir(), "plan-review-snapshots");
  }

  private async load(): Promise<Work> {
    const { host, session } = this.deps;
    const { cwd, sessionManager } = host.ctx;
    const file = sessionManager.getSessionFile();
    const owner = file ?? sessionManager.getSessionId();
    // Pi's own files are inside the workspace when that is the home folder, or under --session.
    const leftOut = [join(host.sdk.getAgentDir(), "sessions"), ...(file ? [file] : [])];
    const { Work } = await import("../../work/work.js");
    return new Work({ session, cwd, home: this.home, owner, leftOut, shell: () => shellOfPi(host.sdk, host.ctx) });
  }

  private async tidy(work: Work): Promise<void> {
    if (this.deps.host.isLive) await work.keepOnly(seriesIn(recordsIn(this.deps.store.branch())));
  }
}

export function either(ours: AbortSignal, pis: AbortSignal | undefined): AbortSignal {
  return pis ? AbortSignal.any([ours, pis]) : ours;
}
