import { areAllLater } from "../core/implementation.js";
import type { ProgressReport } from "../core/progress-report.js";
import type { PlanSession } from "../core/session.js";
import type { Gauge } from "./gauge.js";
import { reasonsIn } from "./reasons.js";
import { departureLine, laterFileRefusal, reportReply } from "./report/for-the-model.js";
import { isDeparture } from "./verdict/judge-files.js";
import { placeFiles, stepsNaming } from "./verdict/place-files.js";
import type { CheckedFile } from "./verdict/verdict.js";

/** Answers the model's edits and reports: it holds the model to the approved part, and tells it of departures. */
export class Supervisor {
  constructor(
    private readonly session: PlanSession,
    private readonly gauge: Gauge,
  ) {}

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
    if (base) await this.gauge.checkpoints.note(base, absolutePath);
  }

  afterWrite(absolutePath: string): void {
    const { work, checkpoints } = this.gauge;
    if (work.base) this.session.dispatch({ type: "touched", path: checkpoints.shown(absolutePath) });
  }

  /** The line to append to a tool's result, if the file that it wrote is a departure that the model has not heard of. */
  async departureAt(absolutePath: string, signal?: AbortSignal): Promise<string | undefined> {
    const { base, scope, flagged } = this.gauge.work;
    const path = this.gauge.checkpoints.shown(absolutePath);
    if (!base || !scope || flagged.includes(path)) return undefined;
    // Most edits are planned, and need no checkpoint.
    const place = placeFiles(scope, [{ path }]).placed[0]?.place;
    if (place === "planned" || place === "related") return undefined;
    const { files } = await this.gauge.refresh({}, signal);
    return this.flag(this.untold(files).filter((file) => file.path === path || file.change?.location === absolutePath));
  }

  /** Stores a report on a step, and gives the model's reply. */
  async report(report: ProgressReport, signal?: AbortSignal): Promise<string> {
    await this.gauge.mark({ step: report.status === "started" ? undefined : report.step }, signal);
    const { asked } = this.gauge.work;
    this.session.dispatch({ type: "progressed", ...report });
    const verdict = await this.gauge.measure();
    this.takeReasons(report.note ?? "", asked);
    const line = this.flag(await this.byModel(this.untold(verdict.files)));
    return [reportReply(report, this.gauge.work, verdict), line].filter(Boolean).join("\n");
  }

  /** Words that merely mention a file do not replace a reason that was asked for. */
  takeReasons(words: string, asked: readonly string[] = []): void {
    const unexplained = this.gauge.verdict.files.flatMap((file) =>
      isDeparture(file) && (!file.claim || asked.includes(file.path)) ? file.path : [],
    );
    for (const event of reasonsIn(words, unexplained, asked)) this.session.dispatch(event);
  }

  /** The model hears of each departure once. A plan that names no file has none. */
  private untold(files: readonly CheckedFile[]): CheckedFile[] {
    const { scope, flagged } = this.gauge.work;
    const told = new Set(flagged);
    const isWorthTelling = ({ isAlarm, status, isAccepted }: CheckedFile): boolean =>
      isAlarm || (status === "not_in_plan" && !isAccepted && Boolean(scope?.files.length));
    return files.filter((file) => isDeparture(file) && isWorthTelling(file) && !told.has(file.path));
  }

  /** A model that is asked to correct the person's own change, or what they undid, would take it back. */
  private async byModel(files: readonly CheckedFile[]): Promise<CheckedFile[]> {
    if (files.length === 0) return [];
    const changed = new Set(await this.gauge.changedThisTurn());
    const undone = new Set(this.gauge.work.undos.map(({ path }) => path));
    return files.filter(({ path, change }) => (change ? changed.has(path) : !undone.has(path)));
  }

  private flag(files: readonly CheckedFile[]): string | undefined {
    if (files.length === 0) return undefined;
    this.session.dispatch({ type: "flagged", departures: files.map(({ path }) => path) });
    return departureLine(files, this.gauge.work);
  }
}
