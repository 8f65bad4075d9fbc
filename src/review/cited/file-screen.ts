import type { Round } from "../../core/state.js";
import { loadLanguages } from "../../text/markdown/libraries.js";
import { phrase, span } from "../../text/phrase.js";
import { type SourceFile, sourceFile } from "../../text/references/source-file.js";
import { visible } from "../../text/visible.js";
import { Commenting } from "../comments/commenting.js";
import { openFeedback } from "../comments/feedback-form.js";
import { createPage, type PlanPage } from "../comments/markdown-page.js";
import { placeComments } from "../comments/placing.js";
import type { MarkdownRow, ScreenView } from "../kit/content.js";
import { Folds } from "../kit/folds.js";
import { memo } from "../kit/memo.js";
import type { LineRange, PlacedComment } from "../kit/page.js";
import { ReadingScreen } from "../kit/reading-screen.js";
import type { Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { linesWith } from "../kit/search.js";
import type { Themed } from "../kit/themed.js";
import type { Cited } from "./open-citation.js";

/** A longer quote is cut. The model gets the path and the lines, so it can read the rest. */
const LONGEST_QUOTE = 4000;

/** A file of the workspace beside the plan that cites it. */
export class FileScreen extends ReadingScreen<MarkdownRow> {
  readonly place = "second";
  private file: SourceFile;
  private readonly folds: Folds;
  private readonly commenting: Commenting<MarkdownRow>;
  private readonly layOut = memo((themed: Themed, file: SourceFile, width: number) =>
    themed.file(file, this.cited.lines, width),
  );
  private readonly placed = memo((round: Round | undefined) => (round ? commentsOn(this.cited.path, round) : []));
  private readonly found = memo(linesWith);
  private readonly pageOf = memo(createPage);

  constructor(
    context: ScreenContext,
    private readonly cited: Cited,
    text: string,
  ) {
    super(context);
    this.file = sourceFile(cited.path, text);
    this.reader.startAt(cited.lines[0]?.start ?? 0);
    this.folds = new Folds(this.reader);
    this.commenting = new Commenting(context, {
      screen: this,
      reader: this.reader,
      isFile: true,
      comments: (): PlacedComment[] => this.placed(context.session.round),
      passageAt: ({ start, end }) => ({
        ...cited.by,
        file: { path: cited.path, start, end, quote: this.quote({ start, end }) },
      }),
    });
    const loading = loadLanguages([this.file.code.language]);
    if (loading) {
      context.inBackground(async () => {
        await loading;
        this.file = { ...this.file };
      });
    }
  }

  protected linesWith(query: string): readonly number[] {
    return this.found(this.file.text, query);
  }

  protected commands(): Handlers {
    const { context, reader, cited } = this;
    const { stops } = this.page;
    return {
      confirm: this.folds.toggle,
      ...(cited.takesComments && this.commenting.handlers()),
      search: () => this.search.start(),
      nextChange: stops.length > 0 && (() => reader.goToNextOf(stops, 1)),
      previousChange: stops.length > 0 && (() => reader.goToNextOf(stops, -1)),
      externalEditor: context.host.editFile && (() => this.edit()),
      feedback: cited.takesComments && (() => openFeedback(context)),
      back: cited.back,
    };
  }

  protected words(): HintWords {
    return {
      ...this.commenting.hints(),
      confirm: this.folds.hint,
      nextChange: this.page.stops.length > 1 && "next",
    };
  }

  protected shows(): ScreenView {
    const { search, reader, cited } = this;
    const { length } = this.file.code.lines;
    const isShort = cited.lines.some(({ end }) => end >= length);
    return {
      title: visible(cited.path),
      facts: [
        phrase(`line ${reader.row.start + 1}/${length}`),
        ...(isShort ? [phrase(span("warning", "cited past its end"))] : []),
      ],
      content: { kind: "plan", query: visible(search.query), ...reader.passages(this.commenting.fieldOn) },
    };
  }

  protected get page(): PlanPage {
    const { themed, layout } = this.context;
    const width = this.context.roomOf(this).columns - layout.gutters.plan;
    return this.pageOf(
      this.layOut(themed, this.file, width),
      this.commenting.closed,
      width,
      layout.gutters,
      themed,
      this.folds.unfolded,
    );
  }

  private quote({ start, end }: LineRange): string {
    const text = this.file.text
      .split("\n", end + 1)
      .slice(start)
      .join("\n");
    return shortenedQuote(text);
  }

  /** The person may have saved the file even if the editor failed, so it is read and checked again. */
  private async edit(): Promise<void> {
    const { host, checks } = this.context;
    const { path, by } = this.cited;
    const line = this.reader.row.start;
    await host.editFile?.(path, line).finally(async () => {
      checks.start(by.revision);
      const opened = await host.workspace?.open(path);
      if (opened?.kind === "file") this.file = sourceFile(path, opened.text);
      this.reader.startAt(line);
    });
  }
}

export function shortenedQuote(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE).replace(/\p{Cs}$/u, "")}…` : text;
}

/** The comments on one file, at their lines in it. */
function commentsOn(path: string, round: Round): PlacedComment[] {
  const latest = round.revisions.at(-1);
  return (latest ? placeComments(round, latest) : []).flatMap(({ comment, state, thread, answer }) =>
    comment.file?.path === path
      ? { comment, state, thread, answer, start: comment.file.start, end: comment.file.end }
      : [],
  );
}
