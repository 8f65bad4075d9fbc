import type { FileChanges } from "../core/file-changes.js";
import { Refusal } from "../core/refusal.js";
import type { PlanSession } from "../core/session.js";
import type { Checkpoints } from "../io/checkpoints/checkpoints.js";
import { Gauge, type WorkOptions } from "./gauge.js";
import type { LiveWork, Verifying } from "./live-work.js";
import { Supervisor } from "./supervisor.js";
import { endTurn, type Turn, type TurnResult } from "./turn-end.js";
import type { Verdict } from "./verdict/verdict.js";
import { Verifier } from "./verifier.js";

/** Follows the work on an approved plan, for any host. A new process can take over at any point, from the records. */
export class Work implements LiveWork {
  readonly supervisor: Supervisor;
  readonly verifier: Verifier;
  private readonly session: PlanSession;
  private readonly gauge: Gauge;

  constructor(private readonly options: WorkOptions) {
    this.session = options.session;
    this.gauge = new Gauge(options);
    this.supervisor = new Supervisor(this.session, this.gauge);
    this.verifier = new Verifier({ ...options, gauge: this.gauge });
  }

  get checkpoints(): Checkpoints {
    return this.gauge.checkpoints;
  }

  get baseName(): string | undefined {
    return this.options.baseName;
  }

  get verdict(): Verdict {
    return this.gauge.verdict;
  }

  /** Whether a screen shows the work, so that it is worth measuring after each tool call. */
  get isWatched(): boolean {
    return this.gauge.isWatched;
  }

  subscribe(listener: () => void): () => void {
    return this.gauge.subscribe(listener);
  }

  compare(from: string, to: string): Promise<FileChanges> {
    return this.gauge.compare(from, to);
  }

  async refresh(signal?: AbortSignal): Promise<void> {
    await this.gauge.refresh({}, signal);
  }

  async verify(commands: readonly string[], options?: Verifying): Promise<void> {
    if (this.session.isRunning) throw new Refusal("The model is still working. Verify once it has stopped.");
    await this.verifier.run(commands, options);
  }

  /** Call this when an approval is accepted, and when a later turn starts: what changed since the last is not the model's. */
  async begin(signal?: AbortSignal): Promise<void> {
    await this.gauge.mark({ by: this.gauge.work.base ? "person" : "approval" }, signal);
  }

  /** Measures what a turn left. If the approval says so, it also runs the verification, and asks for a repair. */
  endTurn(turn: Turn = {}): Promise<TurnResult> {
    const { session, gauge, supervisor, verifier } = this;
    return endTurn({ session, gauge, supervisor, verifier }, turn);
  }

  async undo(change: Parameters<LiveWork["undo"]>[0]): Promise<void> {
    this.requireQuiet();
    const { path, hunk } = change;
    const id = await this.checkpoints.undo(change);
    const what = hunk ? `your change near line ${hunk.newStart + 1} of ${path}` : `your change to ${path}`;
    this.session.dispatch({ type: "undone", undo: { id, path, what } });
    await this.gauge.refresh({ by: "person" });
  }

  async redo(): Promise<string> {
    this.requireQuiet();
    const undo = this.gauge.work.undos.at(-1);
    if (!undo) throw new Refusal("Nothing has been undone.");
    await this.checkpoints.redo(undo.id);
    this.session.dispatch({ type: "redone" });
    await this.gauge.refresh({ by: "person" });
    return undo.path;
  }

  /** Ends the work, and gives up its checkpoints. */
  async close(): Promise<void> {
    await this.gauge.idle();
    const { base } = this.gauge.work;
    this.session.dispatch({ type: "closed" });
    if (base) await this.checkpoints.release(base, this.options.owner);
  }

  /** Of the series that a session's records name, keeps the one that it still needs and gives up the others. */
  async keepOnly(series: readonly string[]): Promise<void> {
    const { implementation, round } = this.session;
    const needed = [implementation?.session ? undefined : implementation?.base, round?.carried?.base];
    for (const base of series) {
      if (needed.includes(base)) this.checkpoints.keep(base, this.options.owner);
      else await this.checkpoints.release(base, this.options.owner);
    }
  }

  private requireQuiet(): void {
    if (this.session.isRunning) throw new Refusal("The model is still working. Try again once it has stopped.");
    if (this.gauge.isVerifying) throw new Refusal("A verification command is still running.");
  }
}
