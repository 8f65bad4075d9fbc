import { plural, titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { previousOf, type Revision, type Round, unsentComments } from "../../core/state.js";
import { type Phrase, phrase } from "../../text/phrase.js";
import type { Alignment } from "../../text/plan/alignment.js";
import { outlineWithSteps } from "../../text/plan/outline.js";
import { visible } from "../../text/visible.js";
import { Commenting, type Passage } from "../comments/commenting.js";
import { copying } from "../comments/copy.js";
import { createPage, type PlanPage } from "../comments/markdown-page.js";
import { NewReplies } from "../comments/new-replies.js";
import { baselineFor, placeComments } from "../comments/placing.js";
import { RevisionDiffScreen } from "../diff/revision-diff-screen.js";
import { revisionsToCompare } from "../diff/revision-pair.js";
import type { MarkdownRow, ScreenView, Target } from "../kit/content.js";
import { Folds } from "../kit/folds.js";
import { memo } from "../kit/memo.js";
import { OutlineScreen } from "../kit/outline-screen.js";
import type { PlacedComment } from "../kit/page.js";
import { ReadingScreen } from "../kit/reading-screen.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import type { Match } from "../kit/search.js";
import type { Selection } from "../kit/selection.js";
import { Citations } from "./citations.js";
import { alignmentSince, findInRevision, layOutWithMarks, markCount, markedLines } from "./marks.js";
import { ModelNote } from "./model-note.js";
import { Panning } from "./panning.js";
import { countInSections } from "./sections.js";

/** Reads one revision. ReviewScreen adds everything that changes something. */
export class ViewerScreen extends ReadingScreen<MarkdownRow> {
  readonly place = "main";
  readonly help = { confirm: "open a cited file or a fold", undo: "bring back a deleted comment or a dropped step" };
  protected readonly commenting: Commenting<MarkdownRow>;
  protected readonly note: ModelNote;
  protected readonly newReplies: NewReplies;
  protected readonly isReadOnly: boolean = true;
  protected readonly citations: Citations;
  protected round: Round;
  /** The revision that the change marks compare with. */
  protected baseline: Revision | undefined;
  private readonly outlineScreen: OutlineScreen;
  private readonly folds: Folds;
  private readonly panning: Panning;
  private isSource = false;

  private readonly title = memo((text: string) => visible(titleOf(text)));
  private readonly lineCount = memo((text: string) => text.split("\n").length);
  private readonly entries = memo(outlineWithSteps);
  private readonly sections = memo(countInSections);
  private readonly aligned = memo(alignmentSince);
  private readonly markedLines = memo(markedLines);
  private readonly layOut = memo(layOutWithMarks);
  private readonly placed = memo(placeComments);
  private readonly found = memo(findInRevision);
  private readonly pageOf = memo(createPage);

  constructor(
    context: ScreenContext,
    protected revision: Revision,
    private readonly onLeave?: () => void,
  ) {
    super(context);
    this.round = context.session.requirePlan().round;
    this.baseline = baselineFor(this.round, revision);
    const { reader } = this;
    const comments = (): PlacedComment[] => this.comments;
    this.note = new ModelNote(context, this, reader, "plan");
    this.note.update(context.session.note(revision.number));
    this.newReplies = new NewReplies(context, reader, () => this.page);
    this.folds = new Folds(reader);
    this.panning = new Panning(context, reader, () => this.search.query);
    this.citations = new Citations(context, {
      reader,
      revision: () => this.revision,
      takesComments: () => !this.isReadOnly,
    });
    this.citations.prepare(this.baseline);
    this.commenting = new Commenting(context, {
      screen: this,
      reader,
      comments,
      passageAt: (lines) => this.passageAt(lines),
    });
    this.outlineScreen = new OutlineScreen(context, {
      title: "Outline",
      reader,
      sections: () => this.sections(this.entries(this.revision.text), this.markedLines(this.alignment), this.comments),
    });
  }

  get outline(): Screen | undefined {
    return this.entries(this.revision.text).length > 0 ? this.outlineScreen : undefined;
  }

  protected linesWith(query: string): readonly Match[] {
    return this.found(this.revision.text, this.baseline?.text, query);
  }

  override point(target: Target, isDrag: boolean): void | Promise<void> {
    this.reader.point(target, isDrag);
    if (isDrag || !("line" in target)) return;
    // A click beside a path only moves the cursor. A target without a column stands for the whole row.
    const open = target.column === undefined ? this.citations.open : this.citations.openAt(target.column);
    return (this.folds.toggle ?? open)?.();
  }

  leave(): void {
    this.onLeave?.();
  }

  protected commands(): Handlers {
    const { context, reader } = this;
    const { stops } = this.page;
    const goToStop = (direction: 1 | -1) => (): void =>
      this.isReadOnly ? reader.goToNextOf(stops, direction) : this.newReplies.goOn(stops, direction);
    const copy = copying(context, reader, this.revision, (lines) => this.passageAt(lines));
    return {
      ...this.actions(),
      confirm: this.folds.toggle ?? this.citations.open,
      ...this.panning.handlers(),
      // With a selection, copying is hinted early.
      ...(reader.anchor && { copy }),
      diff: () => {
        const [from, to] = revisionsToCompare(context.session, {
          from: this.baseline?.number,
          to: this.revision.number,
        });
        context.push(new RevisionDiffScreen(context, from, to, !this.isReadOnly));
      },
      nextChange: stops.length > 0 && goToStop(1),
      previousChange: stops.length > 0 && goToStop(-1),
      ...this.lesserActions(),
      note: this.note.exists && (() => this.note.open()),
      search: () => this.search.start(),
      outline: () => {
        if (!this.outline) throw new Refusal("This plan has no headings or steps.");
        context.push(this.outline);
      },
      source: () => {
        this.isSource = !this.isSource;
      },
      copy,
    };
  }

  protected words(): HintWords {
    return {
      confirm: this.folds.toggle ? this.folds.hint : this.citations.hint,
      diff: previousOf(this.round, this.revision) !== undefined && "diff",
      outline: this.context.placeOf(this.outlineScreen) !== "outline" && "outline",
      source: this.isSource ? "rendered" : "source",
    };
  }

  protected shows(): ScreenView {
    const { search } = this;
    return {
      title: this.title(this.revision.text),
      facts: this.facts(),
      status: this.status(),
      content: {
        kind: "plan",
        query: visible(search.query),
        note: this.note.band(),
        ...this.panning.applyTo(this.reader.passages(this.commenting.fieldOn)),
      },
    };
  }

  /** A subclass's commands. In the footer, `actions` come before diff and next, and `lesserActions` after them. */
  protected actions(): Handlers {
    return {};
  }

  protected lesserActions(): Handlers {
    return {};
  }

  protected override get height(): number {
    return super.height - this.note.height;
  }

  protected get comments(): PlacedComment[] {
    return this.placed(this.round, this.revision, this.baseline);
  }

  private get alignment(): Alignment | undefined {
    return this.aligned(this.baseline, this.revision);
  }

  protected get page(): PlanPage {
    const { themed, layout } = this.context;
    const width = this.context.roomOf(this).columns - layout.gutters.plan;
    const plan = this.layOut(
      this.baseline?.text,
      this.revision.text,
      width,
      this.citations.themed,
      this.isSource,
      this.folds.unfolded,
    );
    return this.pageOf(plan, this.commenting.closed, width, layout.gutters, themed, this.folds.unfolded);
  }

  private passageAt({ start, end, removed }: Selection): Passage {
    return removed && this.baseline
      ? { revision: this.baseline, start: removed.start, end: removed.end }
      : { revision: this.revision, start, end };
  }

  private facts(): Phrase[] {
    const { revision, baseline, alignment } = this;
    const since = baseline && baseline.number !== revision.number - 1 && ` since ${baseline.number}`;
    return [
      phrase(`revision ${revision.number}`, revision.kind === "draft" && " (draft)"),
      ...(alignment ? [phrase(markCount(alignment), since)] : []),
      phrase(`line ${this.reader.row.start + 1}/${this.lineCount(revision.text)}`),
    ];
  }

  private status(): string | undefined {
    const replies = !this.isReadOnly && this.newReplies.status;
    if (replies) return replies;
    const unfinished = this.comments.filter(({ state, answer }) => (answer ?? { state }).state === "unfinished").length;
    if (unfinished > 0) return `${plural(unfinished, "comment")} unfinished`;
    const unsent = unsentComments(this.round).length;
    if (unsent > 0) return `${plural(unsent, "comment")} not sent yet`;
    const missing = this.context.checks.of(this.revision)?.missing.length ?? 0;
    const canReport = !this.isReadOnly && !this.commenting.fieldOn && !this.context.hasDialog;
    const offer = canReport ? ` · ${this.context.keyOf("missing")} puts that in a comment` : "";
    return missing > 0 ? plural(missing, "missing reference") + offer : undefined;
  }
}
