import { approvedRevision, hasReports } from "../../core/implementation.js";
import type { Implementation } from "../../core/state.js";
import { diffTexts } from "../../text/diff/lines.js";
import { type Phrase, phrase, span } from "../../text/phrase.js";
import { stepsOf } from "../../text/plan/steps.js";
import type { WorkCheck } from "../../work/check.js";
import { changeCount } from "../comments/placing.js";
import { memo } from "../kit/memo.js";
import type { ScreenContext } from "../kit/screen.js";
import type { CheckReport } from "./check-page.js";
import { linesUnder, type Sizes, summaryOf } from "./report.js";

/** The most files whose changed lines are counted, since each takes a call to git. */
const MOST_COUNTED = 100;

/** The latest measurement. The model may still be at work, so it is taken again at each report or edit, and when the run ends. */
export class Findings {
  private sizes: Sizes = new Map();
  private isMeasuring = false;
  private measured: Implementation;
  /** Shell commands leave no record, so a measurement from the middle of a run is not the last word. */
  private isFromRun: boolean;
  private readonly reportOf = memo(reportOn);

  constructor(
    private readonly context: ScreenContext,
    public implementation: Implementation,
    public check: WorkCheck,
    private readonly measure?: () => Promise<WorkCheck>,
  ) {
    this.measured = implementation;
    this.isFromRun = context.session.isRunning;
    context.inBackground(() => this.countLines());
  }

  get report(): CheckReport {
    const { implementation } = this;
    return this.reportOf(approvedRevision(implementation).text, this.measured, this.check, this.sizes);
  }

  sessionChanged(): void {
    this.implementation = this.context.session.handedOff ?? this.implementation;
    this.isFromRun ||= this.context.session.isRunning;
    if (this.isMeasuring || !this.isBehind) return;
    this.isMeasuring = true;
    this.context.inBackground(async () => {
      try {
        while (this.isBehind) {
          this.measured = this.implementation;
          this.isFromRun = this.context.session.isRunning;
          this.check = (await this.measure?.()) ?? this.check;
          await this.countLines();
        }
      } finally {
        this.isMeasuring = false;
      }
    });
  }

  private get isBehind(): boolean {
    const { implementation, measured } = this;
    if (this.isFromRun && !this.context.session.isRunning) return true;
    return implementation.steps !== measured.steps || implementation.touched !== measured.touched;
  }

  private async countLines(): Promise<void> {
    const sizes = new Map<string, Phrase>();
    for (const change of this.check.files.flatMap(({ change }) => change ?? []).slice(0, MOST_COUNTED)) {
      const texts = await change.read();
      sizes.set(
        change.path,
        "why" in texts ? phrase(span("quiet", texts.why)) : changeCount(diffTexts(texts.before, texts.after)),
      );
    }
    this.sizes = sizes;
  }
}

/** Without any report, "not reported" under every step would only be noise. */
function reportOn(plan: string, implementation: Implementation, check: WorkCheck, sizes: Sizes): CheckReport {
  const steps = stepsOf(plan).map(({ number, start }) => {
    const progress = hasReports(implementation) && implementation.steps.find((step) => step.number === number);
    return [start, progress ? linesUnder(progress, check, sizes) : []] as const;
  });
  return { summary: summaryOf(implementation, check, sizes), steps: new Map(steps) };
}
