import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { ToolCallEvent, ToolResultEvent } from "@mariozechner/pi-coding-agent";
import * as v from "valibot";
import { planEvent } from "../../core/events.js";
import { hasReports, openSteps, unsentOnWork } from "../../core/implementation.js";
import { plural } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { Implementation } from "../../core/state.js";
import { NO_APPROVED_PLAN } from "../../core/transition.js";
import type { Snapshot } from "../../io/changes/snapshot.js";
import type { WorkCheck } from "../../work/check.js";
import { fileChangedBy } from "../host/file-paths.js";
import type { LiveSettings } from "../host/live-settings.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import { recordsIn, type SessionStore } from "../session/store.js";

/** The longest that the model's first tool call waits for the snapshot. */
const PATIENCE_MS = 5000;

/** Follows the work on an approved plan: it snapshots the workspace, notes edited files, and says where a run left it. */
export class WorkTracker {
  private taking: { readonly done: Promise<void>; readonly stop: AbortController } | undefined;
  /** Whether the run under way is known to be about the plan. */
  private isRunOnPlan = false;
  private telling: Promise<void> | undefined;
  private lastLine: string | undefined;

  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly settings: LiveSettings,
    private readonly notices: Notices,
    private readonly store: SessionStore,
  ) {}

  /** The implementation that is being followed, if any. */
  get current(): Implementation | undefined {
    return this.settings.values.progress ? this.session.work : undefined;
  }

  /** The implementation that a command is about. Throws if it is not this session's to check, close or amend. */
  require(): Implementation {
    const { implementation, handedOff } = this.session;
    if (!implementation) throw new Refusal(NO_APPROVED_PLAN);
    if (implementation.session)
      throw new Refusal(`The plan was handed off to a fresh session: ${implementation.session}`);
    if (this.session.isPlanning) {
      throw new Refusal(
        `${handedOff ? "Plan Mode is on" : "The plan is being amended"}. /plan --exit goes back to the approved plan.`,
      );
    }
    return implementation;
  }

  /** Takes the snapshot while the model reads the handoff. An amended plan keeps the snapshot of its first approval. */
  handoffArrived(): void {
    this.runIsOnPlan();
    if (!this.current || this.current.snapshot) return;
    const id = randomUUID();
    const earlier = this.snapshotsOnBranch();
    const stop = new AbortController();
    this.session.dispatch({ type: "snapshot_started", id });
    const done = this.notices.attempt(async () => {
      await (await this.snapshot(id)).take(stop.signal);
      for (const each of earlier) (await this.snapshot(each)).remove();
    });
    this.taking = { done, stop };
  }

  runIsOnPlan(): void {
    this.isRunOnPlan = true;
  }

  /** No tool may change a file while the snapshot is being taken. One that takes too long is given up. */
  async beforeToolCall(call: ToolCallEvent): Promise<void> {
    await this.snapshotTaken();
    const id = this.current?.snapshot;
    const path = id && (await fileChangedBy(this.host.sdk, this.host.ctx, call));
    if (id && path) (await this.snapshot(id)).keepOriginal(path);
  }

  async afterToolCall(result: ToolResultEvent): Promise<void> {
    const id = this.current?.snapshot;
    const path = id && (await fileChangedBy(this.host.sdk, this.host.ctx, result));
    if (!id || !path || result.isError) return;
    this.session.dispatch({ type: "touched", path: (await this.snapshot(id)).shown(path) });
  }

  /** Measures the workspace now. It first waits for the notice about the last run, so that they appear in order. */
  async check(): Promise<WorkCheck> {
    await this.telling;
    return this.measure();
  }

  runSettled(): void {
    this.telling = this.notices.attempt(() => this.tellWhatIsLeft());
  }

  async close(): Promise<void> {
    const implementation = this.require();
    const { snapshot, isClosed } = implementation;
    if (isClosed) throw new Refusal("The plan is closed already.");
    this.session.dispatch({ type: "closed" });
    await this.snapshotTaken();
    if (snapshot) (await this.snapshot(snapshot)).remove();
    const unsent = unsentOnWork(implementation).length;
    const left = unsent > 0 ? `, with ${plural(unsent, "comment")} not sent` : "";
    this.notices.tell(`The plan is closed${left}. /plan show still opens it.`);
  }

  private async measure(): Promise<WorkCheck> {
    const implementation = this.require();
    if (!this.settings.values.progress)
      throw new Refusal('The setting "progress" is off, so the work is not followed.');
    if (implementation.isClosed) throw new Refusal("The plan was closed with /plan done, and its snapshot is gone.");
    await this.snapshotTaken();
    const { ctx, sdk } = this.host;
    // Pi's own files are inside the workspace when that is the home folder, or under --session.
    const piFiles = [join(sdk.getAgentDir(), "sessions"), ctx.sessionManager.getSessionFile() ?? []].flat();
    const snapshot = await this.snapshot(implementation.snapshot ?? "none");
    return (await import("../../work/measure.js")).measure(implementation, snapshot, ctx.cwd, piFiles);
  }

  /** One line about what is left. Later runs may be about something else, so they get it only if there is news. */
  private async tellWhatIsLeft(): Promise<void> {
    const { current, isRunOnPlan } = this;
    this.isRunOnPlan = false;
    if (!current || !(isRunOnPlan || (hasReports(current) && openSteps(current).length > 0))) return;
    const { leftOverLine } = await import("../../work/measure.js");
    const check = this.host.isLive && this.current && (await this.measure());
    if (!check || this.current !== current) return;
    const line = leftOverLine(current, check);
    if (line && (isRunOnPlan || line !== this.lastLine)) this.notices.tell(`${line} See /plan check.`, "warning");
    this.lastLine = line;
  }

  private async snapshotTaken(): Promise<void> {
    const { taking } = this;
    if (!taking) return;
    const timer = setTimeout(() => taking.stop.abort(), PATIENCE_MS);
    await taking.done;
    clearTimeout(timer);
    if (this.taking === taking) this.taking = undefined;
  }

  private async snapshot(id: string): Promise<Snapshot> {
    const [home, cwd] = [join(this.host.sdk.getAgentDir(), "plan-review-snapshots"), this.host.ctx.cwd];
    return new (await import("../../io/changes/snapshot.js")).Snapshot(home, id, cwd);
  }

  /** The ids of the snapshots of earlier approvals on this branch. */
  private snapshotsOnBranch(): string[] {
    return recordsIn(this.store.branch()).flatMap((record) => snapshotNamedBy(record) ?? []);
  }
}

function snapshotNamedBy(record: unknown): string | undefined {
  const { success, output: event } = v.safeParse(planEvent, record);
  if (!success) return undefined;
  return event.type === "snapshot_started" ? event.id : event.type === "inherited" ? event.work?.snapshot : undefined;
}
