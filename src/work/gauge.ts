import type { FileChanges } from "../core/file-changes.js";
import { approvedRevision } from "../core/implementation.js";
import { Refusal } from "../core/refusal.js";
import type { Scope } from "../core/scope.js";
import type { PlanSession } from "../core/session.js";
import type { Implementation } from "../core/state.js";
import { NO_APPROVED_PLAN } from "../core/transition.js";
import type { WorkEvent } from "../core/work-events.js";
import { Checkpoints } from "../io/checkpoints/checkpoints.js";
import { absolutePath } from "../io/paths.js";
import type { Shell } from "../io/run-command.js";
import { DiskWorkspace } from "../io/workspace.js";
import { measure } from "./measure.js";
import { judge } from "./verdict/judge.js";
import { keyOf, type Measurement } from "./verdict/measurement.js";
import type { Verdict } from "./verdict/verdict.js";

export interface WorkOptions {
  readonly session: PlanSession;
  readonly cwd: string;
  /** The host's private folder for checkpoints. */
  readonly home: string;
  /** Names this session to the checkpoints, which last while any session needs them. */
  readonly owner: string;
  /** The absolute paths of the host's own files, which are never part of the work. */
  readonly leftOut?: readonly string[];
  /** How the host runs the model's commands. Ours must find the same tools. It may throw. */
  readonly shell?: () => Shell;
  /** A checkpoint to check in place of the workspace, such as the end of a range of commits. */
  readonly until?: string;
  readonly baseName?: string;
}

type Mark = Omit<Extract<WorkEvent, { type: "checkpointed" }>, "type" | "id">;

const MOST_CACHED = 200;

/** Takes checkpoints, one at a time, and measures the work between them. */
export class Gauge {
  readonly checkpoints: Checkpoints;
  /** Set while a verification command of ours runs. */
  isVerifying = false;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly compared = new Map<string, FileChanges>();
  private measured: { readonly work: Implementation; readonly measurement: Measurement } | undefined;
  private judged: { readonly from: Parameters<typeof judge>; readonly verdict: Verdict } | undefined;
  private readonly listeners = new Set<() => void>();

  constructor(private readonly options: WorkOptions) {
    this.checkpoints = new Checkpoints(options);
  }

  get work(): Implementation {
    const { work } = this.options.session;
    if (!work) throw new Refusal(NO_APPROVED_PLAN);
    return work;
  }

  get verdict(): Verdict {
    if (!this.measured) throw new Error("The work has not been measured yet.");
    const { measurement } = this.measured;
    // A screen may draw once more after the plan was closed or replaced.
    const { work: now, isRunning } = this.options.session;
    const work = now && now.scope === this.measured.work.scope ? now : this.measured.work;
    const from: Parameters<typeof judge> = [work, measurement, isRunning];
    if (!this.judged?.from.every((input, index) => input === from[index]))
      this.judged = { from, verdict: judge(...from) };
    return this.judged.verdict;
  }

  get isWatched(): boolean {
    return this.listeners.size > 0;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Settles when every checkpoint that was asked for has been taken. */
  async idle(): Promise<void> {
    await this.queue;
  }

  /** Takes a checkpoint and records it. Only an approval starts a series, so without one this gives no id. */
  mark(mark: Mark = {}, signal?: AbortSignal): Promise<string | undefined> {
    const { session, owner, until } = this.options;
    const taken = this.queue.then(async () => {
      const { work } = session;
      if (!work || until) return until;
      const { base, last = base, scope, touched } = work;
      if (!last && mark.by !== "approval") return undefined;
      const unlisted = scope?.implied?.filter(({ isNew }) => !isNew) ?? [];
      const named = [...(scope?.files ?? []), ...(scope?.ruledOut ?? []), ...unlisted].filter(
        ({ kind }) => kind === "file" || kind === "name",
      );
      // A promised folder that git ignores is then unknown, and is not called untouched.
      const folders = scope?.files.filter(({ kind, promisedBy }) => kind === "folder" && promisedBy) ?? [];
      const watch = scope ? [...named, ...folders].map(({ path }) => path) : touched;
      const { id } = await this.checkpoints.take({ owner, after: last, watch, signal });
      // The person may have left this branch, or closed the plan, in the meantime.
      const isSameWork = session.work?.round.id === work.round.id && session.work.base === base;
      if (isSameWork) session.dispatch({ type: "checkpointed", id, ...mark });
      return id;
    });
    this.queue = taken.catch(() => {});
    return taken;
  }

  /** Measures the workspace as it is now. */
  async refresh(mark: Mark = {}, signal?: AbortSignal): Promise<Verdict> {
    // A checkpoint in the middle of a verification would blame its files on the model.
    if (!this.isVerifying) await this.mark(mark, signal);
    return this.measure();
  }

  /** The paths that changed between the start of the model's turn and the newest checkpoint. */
  async changedThisTurn(): Promise<string[]> {
    const { base, last = base, lastTurn } = this.work;
    const since = lastTurn?.checkpoint ?? base;
    if (since === undefined || last === undefined || since === last) return [];
    return (await this.compare(since, last)).files.map(({ path }) => path);
  }

  /** Measures up to the newest checkpoint. */
  async measure(): Promise<Verdict> {
    const { work } = this;
    const measurement = await measure(work, this.options.until ?? work.last ?? work.base ?? "", {
      compare: (from, to) => this.compare(from, to),
      scope: async (changes) => work.scope ?? (await this.scopeOfEarlierRelease(work, changes)),
    });
    // A newer checkpoint must not be replaced by the measurement of an older one.
    const { work: now } = this.options.session;
    if (now && (now.last !== work.last || now.runs !== work.runs)) return this.measure();
    this.measured = { work, measurement };
    if (now && now.scope === work.scope) this.storeDoubts();
    for (const listener of [...this.listeners]) listener();
    return this.verdict;
  }

  async compare(from: string, to: string): Promise<FileChanges> {
    const { cwd, session, leftOut = [] } = this.options;
    const planFiles = Object.keys(session.implementation?.round.publications ?? {}).map((path) =>
      absolutePath(cwd, path),
    );
    const key = [keyOf({ from, to }), ...planFiles].join("\0");
    const changes =
      this.compared.get(key) ?? (await this.checkpoints.compare(from, to, { leftOut: [...leftOut, ...planFiles] }));
    if (this.compared.size >= MOST_CACHED) this.compared.clear();
    if (changes.limit === undefined) this.compared.set(key, changes);
    return changes;
  }

  /** A count of the steps is made from the records alone. */
  private storeDoubts(): void {
    const { steps } = this.work;
    for (const [index, { number, doubts }] of this.verdict.steps.entries()) {
      if (doubts.join() === (steps[index]?.doubts ?? []).join()) continue;
      this.options.session.dispatch({ type: "doubted", step: number, paths: [...doubts] });
    }
  }

  /** Version 2 of the records stored only the steps. Its approval covered no commands. */
  private async scopeOfEarlierRelease(work: Implementation, { files }: FileChanges): Promise<Scope> {
    const { readScope } = await import("./scope/read-scope.js");
    const scope = await readScope(approvedRevision(work).text, {
      workspace: new DiskWorkspace(this.options.cwd),
      planPath: work.round.path,
      notes: work.notes,
      gone: files.flatMap(({ kind, path, from }) => (kind === "deleted" ? path : (from ?? []))),
    });
    const isNumberedAlike =
      scope.steps.map(({ number }) => number).join() === work.steps.map(({ number }) => number).join();
    const unnumbered = scope.files.map((file) => ({ ...file, steps: [], promisedBy: file.promisedBy && [] }));
    return { ...scope, ...(!isNumberedAlike && { steps: [], files: unnumbered }), commands: [], manualChecks: [] };
  }
}
