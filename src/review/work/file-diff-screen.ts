import type { FilePassage } from "../../core/events.js";
import type { FileTexts } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";
import type { Implementation } from "../../core/state.js";
import { type DiffLayout, type DiffRow, diffLayout, digitsOf, SIGNS } from "../../text/diff/layout.js";
import { type DiffLine, diffTexts, type TextDiff } from "../../text/diff/lines.js";
import { phrase, span } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import type { CheckedFile } from "../../work/files.js";
import { kindOf, oneLine, STATUS_WORDS } from "../../work/text.js";
import { shortenedQuote } from "../cited/file-screen.js";
import { Commenting } from "../comments/commenting.js";
import { openFeedback } from "../comments/feedback-form.js";
import { changeCount, type LineRange, type PlacedComment } from "../comments/placing.js";
import { createDiffPage, numberOf } from "../diff/diff-page.js";
import type { ScreenView, Target } from "../kit/content.js";
import { HelpScreen } from "../kit/help-screen.js";
import { memo } from "../kit/memo.js";
import { Reader } from "../kit/reader.js";
import type { Handler, Handlers, HintWords, Screen, ScreenContext } from "../kit/screen.js";
import { commentsOnWork, passageOn } from "./comments.js";

/** What the diff needs from the check that it stands beside. */
export interface Checked {
  implementation(): Implementation;
  /** Opens the changed file before or after this one, if there is another. */
  neighbour(direction: 1 | -1): Handler | undefined;
}

/** What became of one file since the handoff. */
export class FileDiffScreen implements Screen {
  readonly place = "second";
  private readonly diff: TextDiff;
  private readonly reader: Reader<DiffRow>;
  private readonly commenting: Commenting<DiffRow>;
  private readonly layOut = memo(diffLayout);
  private readonly pageOf = memo(createDiffPage);
  private readonly placed = memo((implementation: Implementation) =>
    commentsOnWork(implementation).flatMap((placed): PlacedComment[] => {
      const { file } = placed.comment;
      const lines = file?.path === this.file.path && linesQuotedBy(file, this.diff);
      return lines ? [{ ...placed, ...lines }] : [];
    }),
  );

  constructor(
    private readonly context: ScreenContext,
    private readonly check: Checked,
    private readonly file: CheckedFile,
    private readonly texts: FileTexts,
  ) {
    this.diff = "why" in texts ? diffTexts("", "") : diffTexts(texts.before, texts.after);
    this.reader = new Reader(
      () => {
        const width = this.width - context.layout.gutters.comment;
        const indent = this.width - this.textWidth;
        return this.pageOf(this.layout, this.commenting.closed, indent, width, context.themed);
      },
      () => context.roomOf(this).rows,
    );
    this.commenting = new Commenting(context, {
      screen: this,
      reader: this.reader,
      isFile: true,
      comments: (): PlacedComment[] => this.placed(check.implementation()),
      passageAt: (lines) => passageOn(check.implementation(), file, this.quoted(lines)),
    });
    const [first] = this.diff.lines.filter(({ kind }) => kind !== "same");
    if (first) this.reader.startAt(numberOf(first));
  }

  wheel(rows: number): void {
    this.reader.scroll(rows);
  }

  point(target: Target, isDrag: boolean): void {
    this.reader.point(target, isDrag);
  }

  handlers(): Handlers {
    const { context, reader, check } = this;
    const { changes } = this.layout;
    const clearSelection = (): void => {
      reader.anchor = undefined;
    };
    return {
      ...(changes.length > 0 && this.commenting.handlers()),
      feedback: () => openFeedback(context),
      nextFile: check.neighbour(1),
      previousFile: check.neighbour(-1),
      nextChange: changes.length > 1 && (() => reader.goToNextOf(changes, 1)),
      previousChange: changes.length > 1 && (() => reader.goToNextOf(changes, -1)),
      select: changes.length > 0 && (() => reader.toggleSelection()),
      ...reader.handlers(),
      help: () => context.push(new HelpScreen(context)),
      back: reader.anchor && clearSelection,
    };
  }

  hints(): HintWords {
    return { ...this.commenting.hints(), feedback: "send", back: this.reader.anchor ? "clear" : "back" };
  }

  view(): ScreenView {
    const { file, diff, texts } = this;
    return {
      title: visible(oneLine(file.path)),
      facts: [
        ...(file.status === "not_in_plan" ? [phrase(span("warning", STATUS_WORDS.not_in_plan))] : []),
        phrase(kindOf(file)),
        ...("why" in texts ? [] : [changeCount(diff)]),
      ],
      content: { kind: "diff", digits: digitsOf(diff), ...this.reader.passages(this.commenting.fieldOn) },
    };
  }

  private get width(): number {
    return this.context.roomOf(this).columns - this.context.layout.gutters.diff;
  }

  private get textWidth(): number {
    return this.context.layout.diffTextWidth(this.width, digitsOf(this.diff), false) ?? 1;
  }

  private get layout(): DiffLayout {
    const whyEmpty = "why" in this.texts ? `No lines to compare: ${this.texts.why}.` : "No line has changed.";
    return this.layOut(this.diff, this.width, this.textWidth, false, whyEmpty);
  }

  /** Line numbers are those of the file as it is now. A removed line has that of the line after it. */
  private quoted({ start, end }: LineRange): LineRange & { quote: string } {
    const lines = this.diff.lines.filter((line) => numberOf(line) >= start && numberOf(line) <= end);
    const [first, last] = [lines[0], lines.at(-1)];
    if (!first || !last) throw new Refusal("There is no line here.");
    return { start: first.newLine, end: last.newLine, quote: shortenedQuote(lines.map(signed).join("\n")) };
  }
}

function signed({ kind, text }: DiffLine): string {
  return SIGNS[kind] + text;
}

/** Finds a comment's quoted lines in the diff, as `numberOf` counts them. Returns `undefined` if they changed since. */
function linesQuotedBy({ start, quote }: FilePassage, { lines }: TextDiff): LineRange | undefined {
  const quoted = quote.replace(/…$/, "").split("\n");
  const from = lines.findIndex((line) => line.newLine === start && signed(line).startsWith(quoted[0] || "\n"));
  const [first, last] = [lines[from], lines[from + quoted.length - 1]];
  return first && last ? { start: numberOf(first), end: numberOf(last) } : undefined;
}
