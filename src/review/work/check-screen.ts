import { approvedRevision, hasReports, openSteps, stepCount, unsentOnWork } from "../../core/implementation.js";
import { remainingStepsRequest } from "../../core/messages.js";
import { plural, titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { NO_APPROVED_PLAN } from "../../core/transition.js";
import { languagesOf, loadLanguages } from "../../text/markdown/libraries.js";
import { parsePlan } from "../../text/markdown/parse.js";
import { phrase, span } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import type { CheckedFile } from "../../work/files.js";
import { STATUS_WORDS } from "../../work/text.js";
import { Commenting, type Passage } from "../comments/commenting.js";
import { openFeedback } from "../comments/feedback-form.js";
import { createPage } from "../comments/markdown-page.js";
import { runFlow } from "../decide/prompter.js";
import type { MarkdownRow, ScreenView, Target } from "../kit/content.js";
import { Folds } from "../kit/folds.js";
import type { Opening } from "../kit/host.js";
import { memo } from "../kit/memo.js";
import type { LineRange, PlacedComment } from "../kit/page.js";
import { ReadingScreen } from "../kit/reading-screen.js";
import type { Handler, Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { linesWith } from "../kit/search.js";
import type { Themed } from "../kit/themed.js";
import { layOutWithMarks } from "../plan/marks.js";
import { type CheckPage, type CheckReport, type CheckRow, createCheckPage, summaryLineOf } from "./check-page.js";
import { commentsOnWork, passageOn } from "./comments.js";
import { doneFlow } from "./done-flow.js";
import { FileDiffScreen } from "./file-diff-screen.js";
import { Findings } from "./findings.js";

/** The approved plan with what became of it: the model's reports on its steps, and the files that really changed. */
export class CheckScreen extends ReadingScreen<MarkdownRow> {
  readonly place = "main";
  private readonly findings: Findings;
  private readonly plan: string;
  private readonly commenting: Commenting<MarkdownRow>;
  private readonly folds: Folds;
  private areLanguagesLoaded = false;
  private readonly unsent = memo(commentsOnWork);
  private readonly placed = memo(placeOnReport);
  private readonly found = memo(linesWith);
  private readonly pageOf = memo(
    (
      report: CheckReport,
      comments: readonly PlacedComment[],
      width: number,
      themed: Themed,
      unfolded: ReadonlySet<string>,
      _loaded: boolean,
    ) => {
      const { gutters } = this.context.layout;
      const layout = layOutWithMarks(undefined, this.plan, width, themed, false, unfolded);
      const onPlan = comments.filter(({ start }) => start >= 0);
      const plan = createPage(layout, onPlan, width, gutters, themed, unfolded);
      return createCheckPage(plan, report, comments, { width: width - gutters.comment, themed });
    },
  );

  constructor(context: ScreenContext, { check, measure }: Extract<Opening, { screen: "check" }>) {
    super(context);
    const { handedOff } = context.session;
    if (!handedOff) throw new Refusal(NO_APPROVED_PLAN);
    this.findings = new Findings(context, handedOff, check, measure);
    this.plan = approvedRevision(handedOff).text;
    // Start on the first changed file, so that Enter opens it. Files that are not in the plan are listed first.
    const first = check.files.find(({ change }) => change);
    this.reader.startAt(
      (first && summaryLineOf(this.findings.report, first.path)) ?? -this.findings.report.summary.length,
    );
    this.folds = new Folds(this.reader);
    this.commenting = new Commenting(context, {
      screen: this,
      reader: this.reader,
      comments: (): PlacedComment[] => this.placed(this.unsent(this.findings.implementation), this.findings.report),
      passageAt: (range) => this.passageAt(range),
    });
    context.inBackground(async () => {
      await loadLanguages(languagesOf(parsePlan(this.plan)));
      this.areLanguagesLoaded = true;
    });
  }

  protected linesWith(query: string): readonly number[] {
    return this.found(this.plan, query);
  }

  sessionChanged(): void {
    this.findings.sessionChanged();
  }

  override point(target: Target, isDrag: boolean): void | Promise<void> {
    this.reader.point(target, isDrag);
    if (!isDrag && "line" in target) return this.open?.();
  }

  protected commands(): Handlers {
    const { context, reader } = this;
    const { implementation } = this.findings;
    const { stops } = this.page;
    return {
      confirm: this.open,
      ...((this.row.start >= 0 || this.row.file) && this.commenting.handlers()),
      feedback: () => openFeedback(context),
      remaining:
        openSteps(implementation).length > 0 && (() => openFeedback(context, remainingStepsRequest(implementation))),
      done: () => runFlow(context, doneFlow),
      amend: () => context.finish({ kind: "amend" }),
      nextChange: () => reader.goToNextOf(stops, 1),
      previousChange: () => reader.goToNextOf(stops, -1),
      select: this.row.start >= 0 && (() => reader.toggleSelection()),
    };
  }

  protected words(): HintWords {
    return {
      ...this.commenting.hints(),
      confirm: this.row.file ? "diff" : this.folds.hint,
      feedback: unsentOnWork(this.findings.implementation).length > 0 && "send",
      back: "close",
    };
  }

  protected shows(): ScreenView {
    const { implementation, check } = this.findings;
    const strays = check.files.filter(({ status }) => status === "not_in_plan").length;
    const unsent = this.unsent(implementation).length;
    return {
      title: visible(`Check: ${titleOf(this.plan)}`),
      facts: [
        ...(hasReports(implementation) ? [phrase(stepCount(implementation))] : []),
        ...(strays > 0 ? [phrase(span("warning", `${strays} ${STATUS_WORDS.not_in_plan}`))] : []),
        phrase(`revision ${implementation.revision}`),
      ],
      status: unsent > 0 ? `${plural(unsent, "comment")} not sent yet` : undefined,
      content: { kind: "plan", query: visible(this.search.query), ...this.reader.passages(this.commenting.fieldOn) },
    };
  }

  protected get page(): CheckPage {
    const { layout, themed } = this.context;
    const width = this.context.roomOf(this).columns - layout.gutters.plan;
    const { closed } = this.commenting;
    return this.pageOf(this.findings.report, closed, width, themed, this.folds.unfolded, this.areLanguagesLoaded);
  }

  private get row(): CheckRow {
    return this.reader.row;
  }

  private get open(): Handler | undefined {
    const { file } = this.row;
    return file?.change ? () => this.openDiff(file) : this.folds.toggle;
  }

  private async openDiff(file: CheckedFile): Promise<void> {
    const { context, findings } = this;
    const texts = await context.unlessFocusMoves(file.change?.read());
    if (!texts) return;
    const neighbour = (direction: 1 | -1): Handler | undefined => {
      const changed = findings.check.files.filter(({ change }) => change);
      const next = changed.at((changed.findIndex(({ path }) => path === file.path) + direction) % changed.length);
      if (!next || next.path === file.path) return undefined;
      return () => {
        this.reader.goToLine(summaryLineOf(findings.report, next.path) ?? 0);
        return this.openDiff(next);
      };
    };
    context.push(
      new FileDiffScreen(context, { implementation: () => findings.implementation, neighbour }, file, texts),
    );
  }

  private passageAt({ start, end }: LineRange): Passage {
    const { implementation } = this.findings;
    const { file } = this.row;
    if (end < 0 && file) return passageOn(implementation, file);
    return { revision: approvedRevision(implementation), start: Math.max(0, start), end: Math.max(0, end) };
  }
}

/** A comment on a file stands under that file, or where the plan names it once it is no longer listed. */
function placeOnReport(comments: readonly PlacedComment[], report: CheckReport): PlacedComment[] {
  return comments.map((placed) => {
    const line = placed.comment.file && summaryLineOf(report, placed.comment.file.path);
    return line === undefined ? placed : { ...placed, start: line, end: line };
  });
}
