import { plural, titleOf } from "../../../core/plan-text.js";
import { previousOf, type Revision, type Round, unsentComments } from "../../../core/state.js";
import { highlight } from "../../../text/cells.js";
import { diffTexts, followLines, removedAt, type TextDiff } from "../../../text/diff/lines.js";
import { renderedLayout, sourceLayout } from "../../../text/markdown/layout.js";
import type { Palette } from "../../../text/palette.js";
import { visible } from "../../../text/visible.js";
import { baselineFor, changeCount, type LineRange, type PlacedComment, placeComments } from "../../changes.js";
import type { Command } from "../../commands.js";
import { memo } from "../../parts/memo.js";
import { revisionsToCompare } from "../../revision-pair.js";
import type { Handlers, Screen, ScreenContext } from "../../screen.js";
import type { View } from "../../view.js";
import { DiffScreen } from "../diff.js";
import { HelpScreen } from "../help.js";
import { OutlineScreen } from "../outline.js";
import { createPage } from "./page.js";
import { Reader } from "./reader.js";
import { Search } from "./search.js";

const GUTTER_AND_MARGIN = 4;

/** Reads one revision. ReviewScreen adds everything that changes something. */
export class ViewerScreen implements Screen {
  protected readonly reader: Reader;
  protected readonly search: Search;
  /** The item where a selection began. */
  protected anchor: LineRange | undefined;
  protected round: Round;
  private baseline: Revision | undefined;
  private isSource = false;

  private readonly title = memo((text: string) => visible(titleOf(text)));
  private readonly lineCount = memo((text: string) => text.split("\n").length);
  private readonly diffOf = memo((from: Revision | undefined, to: Revision) => from && diffTexts(from.text, to.text));
  private readonly layout = memo((text: string, width: number, palette: Palette, isSource: boolean) =>
    (isSource ? sourceLayout : renderedLayout)(text, width, palette),
  );
  private readonly placed = memo(placeComments);
  private readonly page = memo(createPage);

  constructor(
    protected readonly context: ScreenContext,
    protected revision: Revision,
    readonly leave?: () => void,
  ) {
    this.round = context.session.requirePlan().round;
    this.baseline = baselineFor(this.round, revision);
    this.reader = new Reader(
      () => {
        const { palette } = context;
        const width = context.width - GUTTER_AND_MARGIN;
        return this.page(
          this.layout(this.revision.text, width, palette, this.isSource),
          this.diff,
          this.comments,
          width,
          palette,
        );
      },
      () => context.height,
    );
    this.search = new Search(context, this.reader, () => this.revision.text);
  }

  get isTyping(): boolean {
    return this.search.field !== undefined;
  }

  insert(text: string, how: "type" | "paste"): void {
    if (this.isTyping) this.search.insert(text, how);
  }

  wheel(rows: number): void {
    this.reader.scroll(rows);
  }

  handlers(): Handlers {
    const { context, reader, search } = this;
    if (search.field) return search.typingHandlers(search.field);

    const { stops } = reader.page;
    const goToStop = (direction: 1 | -1) => (): void => reader.goToLine(reader.nearest(stops, direction) ?? 0);
    const { search: startSearch, ...matchHandlers } = search.handlers();
    return {
      ...matchHandlers,
      ...this.actions(),
      diff: () =>
        context.push(new DiffScreen(context, ...revisionsToCompare(context.session, { to: this.revision.number }))),
      nextChange: stops.length > 0 && goToStop(1),
      previousChange: stops.length > 0 && goToStop(-1),
      ...this.lesserActions(),
      search: startSearch,
      outline: () =>
        context.push(new OutlineScreen(context, this.revision.text, reader.row.start, (line) => reader.goToLine(line))),
      source: () => {
        this.isSource = !this.isSource;
      },
      ...reader.handlers(),
      help: () => context.push(new HelpScreen(context)),
      back: (this.anchor !== undefined || search.query !== "") && (() => this.clearMarks()),
    };
  }

  hints(): Partial<Record<Command, string | false>> {
    if (this.isTyping) return { confirm: "find", undo: false, back: "cancel" };
    return {
      diff: previousOf(this.round, this.revision) !== undefined && "diff",
      source: this.isSource ? "rendered" : "source",
      back: this.anchor || this.search.query ? "clear" : "back",
    };
  }

  view(): View {
    const { palette } = this.context;
    const selection = this.anchor && this.selection();
    const query = visible(this.search.query);
    return {
      screen: "viewer",
      title: this.title(this.revision.text),
      // The query covers the status line while it is typed.
      facts: this.isTyping && this.search.status ? [this.search.status] : this.facts(),
      status: this.status(),
      search: this.search.field?.view(1),
      rows: this.reader.visibleRows().map(({ row: { text, kind, mark, start, end }, isCursor }) => ({
        text: highlight(text, query, palette.inverse),
        kind,
        mark,
        isCursor,
        isSelected: selection !== undefined && start >= selection.start && end <= selection.end,
      })),
    };
  }

  /** Commands of a subclass: those hinted before the ones for changes, and those after. */
  protected actions(): Handlers {
    return {};
  }

  protected lesserActions(): Handlers {
    return {};
  }

  protected get comments(): PlacedComment[] {
    return this.placed(this.round, this.revision);
  }

  /** The selected lines, or those of the item at the cursor. */
  protected selection(): LineRange {
    const { row } = this.reader;
    const other = this.anchor ?? row;
    return { start: Math.min(row.start, other.start), end: Math.max(row.end, other.end) };
  }

  /** Moves on to a newer revision, and keeps the cursor on its passage. */
  protected show(revision: Revision): void {
    const { start } = this.reader.row;
    const line = followLines(diffTexts(this.revision.text, revision.text), start, start).start;
    // An edit of the person's own must not wipe the marks that they are still working through.
    if (revision.author === "model" || !this.baseline) this.baseline = this.revision;
    this.revision = revision;
    this.anchor = undefined;
    this.reader.goToLine(line);
  }

  private get diff(): TextDiff | undefined {
    return this.diffOf(this.baseline, this.revision);
  }

  private clearMarks(): void {
    this.anchor = undefined;
    this.search.clear();
  }

  private facts(): string[] {
    const { revision, baseline, diff } = this;
    const since = baseline && baseline.number !== revision.number - 1 ? ` since ${baseline.number}` : "";
    return [
      `revision ${revision.number}${revision.kind === "draft" ? " (draft)" : ""}`,
      ...(diff ? [changeCount(diff, this.context.palette) + since] : []),
      `line ${this.reader.row.start + 1}/${this.lineCount(revision.text)}`,
    ];
  }

  private status(): string | undefined {
    const { row } = this.reader;
    if (this.anchor) return `move to extend the selection, then ${this.context.keyOf("comment")} to comment`;
    if (this.search.status) return this.search.status;
    const before = this.diff && row.kind === "plan" && row.mark ? removedAt(this.diff, row.start, row.end) : [];
    if (before.length > 0) return `was: ${visible(before.map((line) => line.trim()).join(" ")) || "other spacing"}`;
    const unfinished = this.comments.filter(({ state }) => state === "unfinished").length;
    if (unfinished > 0) return `${plural(unfinished, "comment")} unfinished`;
    const unsent = unsentComments(this.round).length;
    return unsent > 0 ? `${plural(unsent, "comment")} not sent yet` : undefined;
  }
}
