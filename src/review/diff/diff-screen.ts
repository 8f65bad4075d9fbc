import { type DiffLayout, type DiffRow, diffLayout, digitsOf } from "../../text/diff/layout.js";
import type { TextDiff } from "../../text/diff/lines.js";
import { Commenting, type Passage } from "../comments/commenting.js";
import type { ScreenView } from "../kit/content.js";
import { memo } from "../kit/memo.js";
import type { LineRange, Page, PlacedComment } from "../kit/page.js";
import { ReadingScreen } from "../kit/reading-screen.js";
import type { Handlers, ScreenContext } from "../kit/screen.js";
import { createDiffPage } from "./diff-page.js";

const SPLIT_FROM_COLUMNS = 140;

/** Shows a diff, and takes comments on it. A subclass says what is compared, and what a comment is about. */
export abstract class DiffScreen extends ReadingScreen<DiffRow> {
  protected readonly commenting: Commenting<DiffRow>;
  /** Until the person chooses, the width decides. */
  protected wantsSplit: boolean | undefined;
  protected whyEmpty: string | undefined;
  private readonly layOut = memo(diffLayout);
  private readonly pageOf = memo(createDiffPage);

  constructor(context: ScreenContext, isFile: boolean) {
    super(context);
    this.commenting = new Commenting(context, {
      screen: this,
      reader: this.reader,
      isFile,
      showsExcerpts: !isFile,
      comments: () => this.comments(),
      passageAt: (lines) => this.passageAt(lines),
    });
  }

  protected abstract get diff(): TextDiff;
  protected abstract comments(): readonly PlacedComment[];
  protected abstract passageAt(lines: LineRange): Passage;

  override handlers(): Handlers {
    return { ...super.handlers(), search: false };
  }

  protected linesWith(): readonly number[] {
    return [];
  }

  protected get changeHandlers(): Handlers {
    const { changes } = this.layout;
    return {
      nextChange: changes.length > 0 && (() => this.reader.goToNextOf(changes, 1)),
      previousChange: changes.length > 0 && (() => this.reader.goToNextOf(changes, -1)),
      select: changes.length > 0 && (() => this.reader.toggleSelection()),
    };
  }

  protected get content(): ScreenView["content"] {
    return { kind: "diff", digits: digitsOf(this.diff), ...this.reader.passages(this.commenting.fieldOn) };
  }

  protected get page(): Page<DiffRow> {
    const { layout, themed } = this.context;
    return this.pageOf(
      this.layout,
      this.commenting.closed,
      this.textColumn,
      this.width - layout.gutters.comment,
      themed,
    );
  }

  private get width(): number {
    return this.context.roomOf(this).columns - this.context.layout.gutters.diff;
  }

  protected get isSplit(): boolean {
    const wantsSplit = this.wantsSplit ?? this.context.roomOf(this).columns >= SPLIT_FROM_COLUMNS;
    return wantsSplit && this.textWidth(true) !== undefined;
  }

  protected get layout(): DiffLayout {
    const { isSplit } = this;
    return this.layOut(this.diff, this.width, this.textWidth(isSplit) ?? 1, isSplit, this.whyEmpty);
  }

  /** Where the text of a unified diff starts, which is where comments start too. */
  private get textColumn(): number {
    return this.width - (this.textWidth(false) ?? this.width);
  }

  private textWidth(isSplit: boolean): number | undefined {
    return this.context.layout.diffTextWidth(this.width, digitsOf(this.diff), isSplit);
  }
}
