import { plural, titleOf } from "../../../core/plan-text.js";
import { Refusal } from "../../../core/refusal.js";
import { previousOf, type Revision, type Round, unsentComments } from "../../../core/state.js";
import { removedAt } from "../../../text/diff/changes.js";
import { diffTexts, type TextDiff } from "../../../text/diff/lines.js";
import { outlineOf } from "../../../text/markdown/layout.js";
import { type Phrase, phrase } from "../../../text/phrase.js";
import { visible } from "../../../text/visible.js";
import { baselineFor, changeCount, type PlacedComment, placeComments } from "../../changes.js";
import { Commenting } from "../../comments/commenting.js";
import type { MarkdownRow, ScreenView, Target } from "../../content.js";
import { copyMarkdown } from "../../copy.js";
import { memo } from "../../parts/memo.js";
import { Reader } from "../../parts/reader.js";
import { Search } from "../../parts/search.js";
import { revisionsToCompare } from "../../revision-pair.js";
import type { Handlers, HintWords, Screen, ScreenContext } from "../../screen.js";
import type { Themed } from "../../themed.js";
import { DiffScreen } from "../diff/diff.js";
import { HelpScreen } from "../help.js";
import { OutlineScreen } from "./outline.js";
import { createPage, type PlanPage } from "./page.js";

/** Reads one revision. ReviewScreen adds everything that changes something. */
export class ViewerScreen implements Screen {
  readonly place = "main";
  protected readonly reader: Reader<MarkdownRow>;
  protected readonly commenting: Commenting<MarkdownRow>;
  protected readonly isReadOnly: boolean = true;
  protected round: Round;
  /** The revision that the change marks compare with. */
  protected baseline: Revision | undefined;
  private readonly search: Search<MarkdownRow>;
  private readonly outlineScreen: OutlineScreen;
  private isSource = false;

  private readonly title = memo((text: string) => visible(titleOf(text)));
  private readonly lineCount = memo((text: string) => text.split("\n").length);
  private readonly entries = memo(outlineOf);
  private readonly diffOf = memo((from: Revision | undefined, to: Revision) => from && diffTexts(from.text, to.text));
  private readonly layOut = memo((text: string, width: number, themed: Themed, isSource: boolean) =>
    isSource ? themed.source(text, width) : themed.rendered(text, width),
  );
  private readonly placed = memo(placeComments);
  private readonly pageOf = memo(createPage);

  constructor(
    protected readonly context: ScreenContext,
    protected revision: Revision,
    private readonly onLeave?: () => void,
  ) {
    this.round = context.session.requirePlan().round;
    this.baseline = baselineFor(this.round, revision);
    const reader = new Reader(
      () => this.page,
      () => context.roomOf(this).rows,
    );
    const comments = (): PlacedComment[] => this.comments;
    this.reader = reader;
    this.search = new Search(context, this, reader, () => this.revision.text);
    this.commenting = new Commenting(context, {
      screen: this,
      reader,
      comments,
      passageAt: ({ start, end }) => ({ revision: this.revision, start, end }),
    });
    this.outlineScreen = new OutlineScreen(context, {
      reader,
      comments,
      entries: () => this.entries(this.revision.text),
      changes: () => this.page.changes,
    });
  }

  get isTyping(): boolean {
    return this.search.field !== undefined;
  }

  get outline(): Screen | undefined {
    return this.entries(this.revision.text).length > 0 ? this.outlineScreen : undefined;
  }

  insert(text: string, how: "type" | "paste"): void {
    if (this.isTyping) this.search.insert(text, how);
  }

  wheel(rows: number): void {
    this.reader.scroll(rows);
  }

  point(target: Target, isDrag: boolean): void {
    this.reader.point(target, isDrag);
  }

  leave(): void {
    this.onLeave?.();
  }

  handlers(): Handlers {
    const { context, reader, search } = this;
    if (search.field) return search.typingHandlers(search.field);

    const { stops } = this.page;
    const goToStop = (direction: 1 | -1) => (): void => reader.goToLine(reader.nearest(stops, direction) ?? 0);
    const { search: startSearch, ...matchHandlers } = search.handlers();
    const copy = context.host.copy && ((): Promise<void> => this.copy());
    return {
      ...matchHandlers,
      ...this.actions(),
      // With a selection, copying is hinted early.
      ...(reader.anchor && { copy }),
      diff: () => {
        const [from, to] = revisionsToCompare(context.session, { to: this.revision.number });
        context.push(new DiffScreen(context, from, to, !this.isReadOnly));
      },
      nextChange: stops.length > 0 && goToStop(1),
      previousChange: stops.length > 0 && goToStop(-1),
      ...this.lesserActions(),
      select: () => reader.toggleSelection(),
      search: startSearch,
      outline: () => {
        if (!this.outline) throw new Refusal("This plan has no headings.");
        context.push(this.outline);
      },
      source: () => {
        this.isSource = !this.isSource;
      },
      copy,
      ...reader.handlers(),
      help: () => context.push(new HelpScreen(context)),
      back: (reader.anchor !== undefined || search.query !== "") && (() => this.clearMarks()),
    };
  }

  hints(): HintWords {
    if (this.isTyping) return { confirm: "find", undo: false, back: "cancel" };
    return {
      diff: previousOf(this.round, this.revision) !== undefined && "diff",
      outline: this.context.placeOf(this.outlineScreen) !== "outline" && "outline",
      source: this.isSource ? "rendered" : "source",
      back: this.reader.anchor || this.search.query ? "clear" : "back",
    };
  }

  view(): ScreenView {
    const { search } = this;
    return {
      title: this.title(this.revision.text),
      // The query covers the status line while it is typed.
      facts: this.isTyping && search.status ? [phrase(search.status)] : this.facts(),
      status: this.status(),
      search: search.field?.view(),
      content: { kind: "plan", query: visible(search.query), ...this.reader.passages(this.commenting.fieldOn) },
    };
  }

  /** Commands of a subclass: those hinted before the ones for changes, and those after. */
  protected actions(): Handlers {
    return {};
  }

  protected lesserActions(): Handlers {
    return {};
  }

  private get comments(): PlacedComment[] {
    return this.placed(this.round, this.revision);
  }

  private get diff(): TextDiff | undefined {
    return this.diffOf(this.baseline, this.revision);
  }

  private get page(): PlanPage {
    const { themed, layout } = this.context;
    const width = this.context.roomOf(this).columns - layout.gutters.plan;
    const plan = this.layOut(this.revision.text, width, themed, this.isSource);
    return this.pageOf(plan, this.diff, this.commenting.closed, width, layout.gutters);
  }

  private copy(): Promise<void> {
    const lines = this.reader.anchor && this.reader.selection;
    this.reader.anchor = undefined;
    return copyMarkdown(this.context, this.revision, lines);
  }

  private clearMarks(): void {
    this.reader.anchor = undefined;
    this.search.clear();
  }

  private facts(): Phrase[] {
    const { revision, baseline, diff } = this;
    const since = baseline && baseline.number !== revision.number - 1 && ` since ${baseline.number}`;
    return [
      phrase(`revision ${revision.number}`, revision.kind === "draft" && " (draft)"),
      ...(diff ? [phrase(changeCount(diff), since)] : []),
      phrase(`line ${this.reader.row.start + 1}/${this.lineCount(revision.text)}`),
    ];
  }

  private status(): string | undefined {
    const { row, anchor } = this.reader;
    if (anchor) return "move to extend the selection";
    if (this.search.status) return this.search.status;
    const isMarked = row.shown.kind === "plan" && row.shown.mark;
    const before = this.diff && isMarked ? removedAt(this.diff, row.start, row.end) : [];
    if (before.length > 0) return `was: ${visible(before.map((line) => line.trim()).join(" ")) || "other spacing"}`;
    const unfinished = this.comments.filter(({ state }) => state === "unfinished").length;
    if (unfinished > 0) return `${plural(unfinished, "comment")} unfinished`;
    const unsent = unsentComments(this.round).length;
    return unsent > 0 ? `${plural(unsent, "comment")} not sent yet` : undefined;
  }
}
