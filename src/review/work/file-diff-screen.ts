import type { FilePassage } from "../../core/events.js";
import type { FileTexts } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";
import type { Implementation } from "../../core/state.js";
import { SIGNS } from "../../text/diff/layout.js";
import { type DiffLine, diffTexts, type TextDiff } from "../../text/diff/lines.js";
import { phrase, span } from "../../text/phrase.js";
import { visible } from "../../text/visible.js";
import type { CheckedFile } from "../../work/files.js";
import { kindOf, oneLine, STATUS_WORDS } from "../../work/text.js";
import { shortenedQuote } from "../cited/file-screen.js";
import type { Passage } from "../comments/commenting.js";
import { openFeedback } from "../comments/feedback-form.js";
import { changeCount } from "../comments/placing.js";
import { numberOf } from "../diff/diff-page.js";
import { DiffScreen } from "../diff/diff-screen.js";
import type { ScreenView } from "../kit/content.js";
import { memo } from "../kit/memo.js";
import type { LineRange, PlacedComment } from "../kit/page.js";
import type { Handler, Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { commentsOnWork, passageOn } from "./comments.js";

/** What the diff needs from the check that it stands beside. */
export interface Checked {
  implementation(): Implementation;
  /** Opens the changed file before or after this one, if there is another. */
  neighbour(direction: 1 | -1): Handler | undefined;
}

/** What became of one file since the handoff. */
export class FileDiffScreen extends DiffScreen {
  readonly place = "second";
  protected readonly diff: TextDiff;
  private readonly placed = memo((implementation: Implementation) =>
    commentsOnWork(implementation).flatMap((placed): PlacedComment[] => {
      const { file } = placed.comment;
      const lines = file?.path === this.file.path && linesQuotedBy(file, this.diff);
      return lines ? [{ ...placed, ...lines }] : [];
    }),
  );

  constructor(
    context: ScreenContext,
    private readonly check: Checked,
    private readonly file: CheckedFile,
    private readonly texts: FileTexts,
  ) {
    super(context, true);
    this.wantsSplit = false;
    this.whyEmpty = "why" in texts ? `No lines to compare: ${texts.why}.` : "No line has changed.";
    this.diff = "why" in texts ? diffTexts("", "") : diffTexts(texts.before, texts.after);
    const [first] = this.diff.lines.filter(({ kind }) => kind !== "same");
    if (first) this.reader.startAt(numberOf(first));
  }

  protected commands(): Handlers {
    return {
      ...(this.layout.changes.length > 0 && this.commenting.handlers()),
      feedback: () => openFeedback(this.context),
      nextFile: this.check.neighbour(1),
      previousFile: this.check.neighbour(-1),
      ...this.changeHandlers,
    };
  }

  protected words(): HintWords {
    return { ...this.commenting.hints(), feedback: "send", nextChange: this.layout.changes.length > 1 && "next" };
  }

  protected shows(): ScreenView {
    const { file, diff, texts } = this;
    return {
      title: visible(oneLine(file.path)),
      facts: [
        ...(file.status === "not_in_plan" ? [phrase(span("warning", STATUS_WORDS.not_in_plan))] : []),
        phrase(kindOf(file)),
        ...("why" in texts ? [] : [changeCount(diff)]),
      ],
      content: this.content,
    };
  }

  protected comments(): readonly PlacedComment[] {
    return this.placed(this.check.implementation());
  }

  protected passageAt(lines: LineRange): Passage {
    return passageOn(this.check.implementation(), this.file, this.quoted(lines));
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
