import type { FileChanges } from "../core/file-changes.js";
import { areAllLater, openSteps } from "../core/implementation.js";
import type { ProgressReport } from "../core/progress-report.js";
import { Refusal } from "../core/refusal.js";
import type { PlanSession } from "../core/session.js";
import type { Checkpoints } from "../io/checkpoints/checkpoints.js";
import { Gauge, type WorkOptions } from "./gauge.js";
import type { LiveWork, Verifying } from "./live-work.js";
import { reasonsIn } from "./reasons.js";
import { departureLine, failureMessage, laterFileRefusal, reportReply } from "./report/for-the-model.js";
import { type VerdictLine, verdictLine } from "./report/verdict-line.js";
import { isDeparture } from "./verdict/judge-files.js";
import { placeFiles, stepsNaming } from "./verdict/place-files.js";
import type { CheckedFile, Verdict } from "./verdict/verdict.js";
import { Verifier } from "./verifier.js";

/** How often a failure is sent back for one approval. */
const MOST_REPAIRS = 3;

export interface Turn {
  /** The model's last message. */
  readonly lastWords?: string;
  /** Whether the person stopped the model, or it failed. */
  readonly isAborted?: boolean;
  /** Ends a slow checkpoint. */
  readonly signal?: AbortSignal;
  readonly verifying?: Verifying;
}

export interface TurnResult {
  readonly verdict: Verdict;
  readonly summary: VerdictLine;
  /** The summary's text, if it is news to the person. */
  readonly line?: string;
  /** Whether files changed during this turn. */
  readonly hasChanges: boolean;
  /** Whether any of them is one that the plan speaks of, or the verification ran. */
  readonly isOnPlan: boolean;
  /** What became of a failure in the closed loop, as a sentence for the person. */
  readonly loop?: string;
  /** The message that sends a failure back to the model. */
  readonly repair?: string;
}

/** Follows the work on an approved plan, for any host. A new process can take over at any point, from the records. */
export class Work implements LiveWork {
  readonly verifier: Verifier;
  private readonly session: PlanSession;
  private readonly gauge: Gauge;

  constructor(private readonly options: WorkOptions) {
    this.session = options.session;
    this.gauge = new Gauge(options);
    this.verifier = new Verifier({ session: options.session, gauge: this.gauge, cwd: options.cwd });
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
    await this.measureNow(signal);
  }

  verify(commands: readonly string[], options?: Verifying): Promise<void> {
    if (this.session.isRunning) throw new Refusal("The model is still working. Verify once it has stopped.");
    return this.verifier.run(commands, options);
  }

  /** Call this when an approval is accepted. A later one goes on from the checkpoint of the first. */
  async begin(signal?: AbortSignal): Promise<void> {
    await this.gauge.mark({ by: this.gauge.work.base ? "person" : "approval" }, signal);
  }

  /** Why the model may not write this file yet, if only steps that are not approved name it. */
  refusalOfWrite(absolutePath: string): string | undefined {
    const { work, checkpoints } = this.gauge;
    if (!work.scope || work.through === undefined) return undefined;
    const path = checkpoints.shown(absolutePath);
    const steps = stepsNaming(work.scope, path) ?? [];
    return areAllLater(work, steps) && !work.accepted.includes(path) ? laterFileRefusal(path, steps, work) : undefined;
  }

  async beforeWrite(absolutePath: string): Promise<void> {
    await this.gauge.idle();
    const { base } = this.gauge.work;
    if (base) await this.checkpoints.note(base, absolutePath);
  }

  afterWrite(absolutePath: string): void {
    if (this.gauge.work.base) this.session.dispatch({ type: "touched", path: this.checkpoints.shown(absolutePath) });
  }

  /** The line to append to a tool's result, if the file that it wrote is a departure that the model has not heard of. */
  async departureAt(absolutePath: string, signal?: AbortSignal): Promise<string | undefined> {
    const { base, scope, flagged } = this.gauge.work;
    const path = this.checkpoints.shown(absolutePath);
    if (!base || !scope || flagged.includes(path)) return undefined;
    // Most edits are planned, and need no checkpoint.
    const place = placeFiles(scope, [{ path }]).placed[0]?.place;
    if (place === "planned" || place === "related") return undefined;
    const { files } = await this.measureNow(signal);
    return this.flag(files.filter((file) => file.path === path || file.change?.location === absolutePath));
  }

  /** Stores a report on a step, and gives the model's reply. */
  async report(report: ProgressReport, signal?: AbortSignal): Promise<string> {
    await this.gauge.mark({ step: report.status === "started" ? undefined : report.step }, signal);
    const { asked } = this.gauge.work;
    this.session.dispatch({ type: "progressed", ...report });
    const { files } = await this.gauge.measure();
    this.explain(report.note ?? "", asked);
    return [reportReply(report, this.gauge.work), this.flag(files)].filter(Boolean).join("\n");
  }

  /** Measures what a turn left. If the approval says so, it also runs the verification, and asks for a repair. */
  async endTurn({ lastWords = "", isAborted = false, signal, verifying }: Turn = {}): Promise<TurnResult> {
    const { session, gauge } = this;
    const { to } = await this.measureNow(signal);
    const { base, lastTurn, verifies, isRepairing, repairs } = gauge.work;
    const since = lastTurn?.checkpoint ?? base;
    const changes = since === undefined || since === to ? [] : (await gauge.compare(since, to)).files;
    const hasChanges = changes.length > 0;
    this.explain(lastWords);

    const unproven = this.verdict.commands.filter(({ isDue, status }) => isDue && status !== "passed");
    const isFinishedUntried = openSteps(gauge.work).length === 0 && unproven.some(({ status }) => status === "not_run");
    const isLooping = verifies && !isAborted && unproven.length > 0 && (hasChanges || isRepairing || isFinishedUntried);
    if (isLooping)
      await this.verifier.run(
        unproven.map(({ command }) => command),
        verifying,
      );

    const { verdict } = this;
    const summary = verdictLine(verdict);
    const failed = verdict.commands.filter(({ isDue, status }) => isDue && status === "failed");
    const hasFailed = isLooping && failed.length > 0 && !verifying?.signal?.aborted;
    const unnamed = new Set(
      verdict.files.flatMap((file) => (file.status === "not_in_plan" && !file.isRuledOut ? file.path : [])),
    );
    const result: TurnResult = {
      verdict,
      summary,
      line: isRepairing || summary.text !== lastTurn?.line ? summary.text : undefined,
      hasChanges,
      isOnPlan: isLooping || changes.some(({ path }) => !unnamed.has(path)),
    };
    if (!session.work) return result;
    session.dispatch({ type: "turn_ended", line: summary.text, checkpoint: verdict.to });
    if (!hasFailed) return result;
    if (repairs >= MOST_REPAIRS)
      return { ...result, loop: `It was sent back ${MOST_REPAIRS} times, and is now left to you.` };
    session.dispatch({ type: "repair_asked" });
    return {
      ...result,
      loop: `Sent back to the model (${repairs + 1} of ${MOST_REPAIRS}).`,
      repair: failureMessage(failed, gauge.work),
    };
  }

  async undo(change: Parameters<LiveWork["undo"]>[0]): Promise<void> {
    this.requireQuiet();
    const { path, hunk } = change;
    const id = await this.checkpoints.undo(change);
    const what = hunk ? `your change near line ${hunk.newStart + 1} of ${path}` : `your change to ${path}`;
    this.session.dispatch({ type: "undone", undo: { id, path, what } });
    await this.measureNow(undefined, "person");
  }

  async redo(): Promise<string> {
    this.requireQuiet();
    const undo = this.gauge.work.undos.at(-1);
    if (!undo) throw new Refusal("Nothing has been undone.");
    await this.checkpoints.redo(undo.id);
    this.session.dispatch({ type: "redone" });
    await this.measureNow(undefined, "person");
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

  private async measureNow(signal?: AbortSignal, by?: "person"): Promise<Verdict> {
    // A checkpoint in the middle of a verification would blame its files on the model.
    if (!this.verifier.isRunning) await this.gauge.mark({ by }, signal);
    return this.gauge.measure();
  }

  /** The model hears of each departure once. A plan that names no file has none. */
  private flag(files: readonly CheckedFile[]): string | undefined {
    const { work } = this.gauge;
    const isTold = (file: CheckedFile): boolean =>
      file.isAlarm || (file.status === "not_in_plan" && !file.isAccepted && Boolean(work.scope?.files.length));
    const flagged = new Set(work.flagged);
    const news = files.filter((file) => isDeparture(file) && isTold(file) && !flagged.has(file.path));
    if (news.length === 0) return undefined;
    this.session.dispatch({ type: "flagged", departures: news.map(({ path }) => path) });
    return departureLine(news, work);
  }

  /** Words that merely mention a file do not replace a reason that was asked for. */
  private explain(words: string, asked: readonly string[] = []): void {
    const unexplained = this.verdict.files.filter(
      (file) => isDeparture(file) && (!file.claim || asked.includes(file.path)),
    );
    for (const event of reasonsIn(
      words,
      unexplained.map(({ path }) => path),
      asked,
    ))
      this.session.dispatch(event);
  }

  private requireQuiet(): void {
    if (this.session.isRunning) throw new Refusal("The model is still working. Try again once it has stopped.");
    if (this.verifier.isRunning) throw new Refusal("A verification command is still running.");
  }
}
