import { type Revision, revisionOf } from "../../core/state.js";
import { type DiffLayout, type DiffRow, diffLayout, digitsOf } from "../../text/diff/layout.js";
import { diffTexts, type TextDiff } from "../../text/diff/lines.js";
import { phrase } from "../../text/phrase.js";
import { Commenting, type Passage } from "../comments/commenting.js";
import { copyMarkdown } from "../comments/copy.js";
import { openFeedback } from "../comments/feedback-form.js";
import { changeCount, type LineRange, type PlacedComment } from "../comments/placing.js";
import type { ScreenView, Target } from "../kit/content.js";
import { HelpScreen } from "../kit/help-screen.js";
import { memo } from "../kit/memo.js";
import { Reader } from "../kit/reader.js";
import type { Handler, Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import { createDiffPage, passageIn, placeOnDiff } from "./diff-page.js";

const SPLIT_FROM_COLUMNS = 140;

/** The exact difference between two revisions. */
export class DiffScreen implements Screen {
  readonly place = "main";
  /** Until the person chooses, the width decides. */
  private wantsSplit: boolean | undefined;
  private readonly reader: Reader<DiffRow>;
  private readonly commenting: Commenting<DiffRow>;
  private readonly diffOf = memo(diffTexts);
  private readonly layOut = memo(diffLayout);
  private readonly placed = memo(placeOnDiff);
  private readonly pageOf = memo(createDiffPage);

  constructor(
    private readonly context: ScreenContext,
    private from: Revision,
    private readonly to: Revision,
    private readonly takesComments: boolean,
  ) {
    this.reader = new Reader(
      () =>
        this.pageOf(
          this.layout,
          this.commenting.closed,
          this.textColumn,
          this.width - context.layout.gutters.comment,
          context.themed,
        ),
      () => context.roomOf(this).rows,
    );
    const { round: opened } = context.session.requirePlan();
    this.commenting = new Commenting(context, {
      screen: this,
      reader: this.reader,
      showsExcerpts: true,
      comments: (): PlacedComment[] => this.placed(context.session.round ?? opened, this.from, to, this.layout),
      passageAt: (lines) => this.passageAt(lines),
    });
  }

  wheel(rows: number): void {
    this.reader.scroll(rows);
  }

  point(target: Target, isDrag: boolean): void {
    this.reader.point(target, isDrag);
  }

  handlers(): Handlers {
    const { context, reader } = this;
    const hasChanges = this.layout.changes.length > 0;
    const clearSelection = (): void => {
      reader.anchor = undefined;
    };
    return {
      nextChange: hasChanges && (() => reader.goToNextOf(this.layout.changes, 1)),
      previousChange: hasChanges && (() => reader.goToNextOf(this.layout.changes, -1)),
      ...(this.takesComments && hasChanges && { ...this.commenting.handlers(), feedback: () => openFeedback(context) }),
      split: () => {
        this.wantsSplit = !this.isSplit;
      },
      olderBase: this.rebase(-1),
      newerBase: this.rebase(1),
      select: hasChanges && (() => reader.toggleSelection()),
      copy:
        context.host.copy &&
        (() => {
          const passage = reader.anchor && this.passageAt(reader.selection);
          clearSelection();
          return copyMarkdown(context, passage?.revision ?? this.to, passage);
        }),
      ...reader.handlers(),
      help: () => context.push(new HelpScreen(context)),
      back: reader.anchor && clearSelection,
    };
  }

  hints(): HintWords {
    return {
      ...this.commenting.hints(),
      split: this.isSplit ? "unified" : "side by side",
      back: this.reader.anchor ? "clear" : "back",
    };
  }

  view(): ScreenView {
    const { diff } = this;
    const { changes } = this.layout;
    const passed = changes.findLastIndex((block) => block <= this.reader.cursor.block) + 1;
    return {
      title: "Changes",
      facts: [
        phrase(`revision ${this.from.number} → ${this.to.number}`),
        changeCount(diff),
        ...(diff.simplified ? [phrase("simplified")] : []),
        ...(changes.length > 0 ? [phrase(`change ${Math.max(1, passed)}/${changes.length}`)] : []),
      ],
      content: { kind: "diff", digits: digitsOf(diff), ...this.reader.passages(this.commenting.fieldOn) },
    };
  }

  private get diff(): TextDiff {
    return this.diffOf(this.from.text, this.to.text);
  }

  private get width(): number {
    return this.context.roomOf(this).columns - this.context.layout.gutters.diff;
  }

  private get isSplit(): boolean {
    const wantsSplit = this.wantsSplit ?? this.context.roomOf(this).columns >= SPLIT_FROM_COLUMNS;
    return wantsSplit && this.textWidth(true) !== undefined;
  }

  private get layout(): DiffLayout {
    const { isSplit } = this;
    return this.layOut(this.diff, this.width, this.textWidth(isSplit) ?? 1, isSplit);
  }

  /** Where the text of a unified diff starts, which is where comments start too. */
  private get textColumn(): number {
    return this.width - (this.textWidth(false) ?? this.width);
  }

  private textWidth(isSplit: boolean): number | undefined {
    return this.context.layout.diffTextWidth(this.width, digitsOf(this.diff), isSplit);
  }

  private passageAt({ start, end }: LineRange): Passage {
    const { page } = this.reader;
    return passageIn(this.layout, page.positionOf(start).block, page.positionOf(end).block, this.from, this.to);
  }

  private rebase(direction: 1 | -1): Handler | undefined {
    const next = this.from.number + direction;
    const from = revisionOf(
      this.context.session.handedOff?.round ?? this.context.session.round,
      next === this.to.number ? next + direction : next,
    );
    return (
      from &&
      (() => {
        this.from = from;
        this.reader.startAt(0);
      })
    );
  }
}
