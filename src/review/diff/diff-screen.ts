import { linesIn } from "../../text/diff/blocks.js";
import type { DiffRow } from "../../text/diff/layout.js";
import { type DiffLine, numberOf } from "../../text/diff/lines.js";
import { visible } from "../../text/visible.js";
import { Commenting, type Passage } from "../comments/commenting.js";
import type { DiffContent, Target } from "../kit/content.js";
import { Folds } from "../kit/folds.js";
import type { Layout } from "../kit/layout.js";
import { memo } from "../kit/memo.js";
import type { LineRange, PlacedComment } from "../kit/page.js";
import { ReadingScreen } from "../kit/reading-screen.js";
import type { Handler, Handlers, HintWords, ScreenContext } from "../kit/screen.js";
import { isHidden, lineOfMatch, type Match } from "../kit/search.js";
import type { Themed } from "../kit/themed.js";
import { type DiffFile, HEADING, indexOf, spotOf } from "./diff-file.js";
import { createDiffPage, type DiffPage, onPage } from "./diff-page.js";
import { findInFiles } from "./diff-search.js";

const SPLIT_FROM_COLUMNS = 140;
/** How many more lines Enter shows on either side. */
const MORE_CONTEXT = 20;
/** The widest line numbers that a side-by-side diff must have room for. */
const MOST_DIGITS = 5;

type MoreContext = ReadonlyMap<string, readonly LineRange[]>;

/** Scrolls through some diffs, and takes comments on them. A subclass says what is compared. */
export abstract class DiffScreen extends ReadingScreen<DiffRow> {
  readonly place = "main";
  protected readonly commenting: Commenting<DiffRow>;
  protected readonly folds = new Folds(this.reader);
  /** Until the person chooses, the width decides. */
  protected wantsSplit: boolean | undefined;
  /** By each file's key. */
  private moreContext: MoreContext = new Map();
  private readonly widened = memo(withContext);
  private readonly found = memo(findInFiles);
  private readonly opened = memo(unfoldedAt);
  private readonly placed = memo((files: readonly DiffFile[]) =>
    files.flatMap(({ comments }, file) => comments.map((placed) => onPage(file, placed))),
  );
  private readonly pageOf = memo(
    (
      files: readonly DiffFile[],
      comments: readonly PlacedComment[],
      width: number,
      isSplit: boolean,
      layout: Layout,
      themed: Themed,
      unfolded: ReadonlySet<string>,
    ) => createDiffPage(withOnly(files, comments), { width, isSplit, layout, themed, unfolded }),
  );

  constructor(context: ScreenContext, isFile: boolean) {
    super(context);
    this.commenting = new Commenting(context, {
      screen: this,
      reader: this.reader,
      isFile,
      showsExcerpts: true,
      comments: () => this.placed(this.files),
      passageAt: (lines) => this.passageAt(lines),
    });
  }

  /** At least one. It must be the same list for as long as nothing changes. */
  protected abstract get files(): readonly DiffFile[];
  protected abstract passageAt(lines: LineRange): Passage;

  override point(target: Target, isDrag: boolean): void | Promise<void> {
    this.reader.point(target, isDrag);
    const { kind } = this.reader.row.shown;
    if (!isDrag && "line" in target && (kind === "gap" || kind === "file")) return this.open?.();
  }

  protected get page(): DiffPage {
    const { layout, themed } = this.context;
    const { width, isSplit } = this.shape;
    const all = this.widened(this.files, this.moreContext);
    const files = this.opened(all, this.found(all, isSplit, this.search.query));
    return this.pageOf(files, this.commenting.closed, width, isSplit, layout, themed, this.folds.unfolded);
  }

  protected linesWith(query: string): readonly Match[] {
    return this.found(this.widened(this.files, this.moreContext), this.shape.isSplit, query);
  }

  /** The commands of every diff, for a subclass to put in its own order. */
  protected get moves(): Handlers {
    return {
      nextChange: () => this.reader.goToNextOf(this.page.stops(), 1),
      previousChange: () => this.reader.goToNextOf(this.page.stops(), -1),
      split: () => {
        this.wantsSplit = !this.shape.isSplit;
      },
      confirm: this.open,
    };
  }

  protected words(): HintWords {
    return {
      ...this.commenting.hints(),
      split: this.shape.isSplit ? "unified" : "side by side",
      confirm: this.folds.toggle ? this.folds.hint : this.hiddenMatch === undefined ? "more lines" : "show it",
    };
  }

  /** What Enter does at the cursor. */
  protected get open(): Handler | undefined {
    return this.folds.toggle ?? (() => this.showMore());
  }

  protected contentWith(digits: number): DiffContent {
    return {
      kind: "diff",
      digits,
      query: visible(this.search.query),
      ...this.reader.passages(this.commenting.fieldOn),
    };
  }

  /** Changes the files. Like the cursor, a selection and an open field stay on their lines. */
  protected keepingPlaces(change: () => void): void {
    const { reader, page: before } = this;
    change();
    const follow = ({ start, end }: LineRange): LineRange => ({
      start: this.page.follow(before, start),
      end: this.page.follow(before, end),
    });
    reader.anchor &&= follow(reader.anchor);
    this.commenting.moveField(follow);
  }

  /** The lines on show between two lines of the page, in the diff's order. They end with the first one's file. */
  protected linesAt({ start, end }: LineRange): DiffLine[] {
    const { page } = this;
    const lines: DiffLine[] = [];
    const [first, last] = [page.positionOf(start).block, page.positionOf(end).block];
    for (let block = first; block <= last; block++) {
      const shown = page.blockAt(block);
      if (!shown && block > first) break;
      lines.push(...linesIn(shown));
    }
    return lines.sort((a, b) => numberOf(a) - numberOf(b));
  }

  private get shape(): { width: number; isSplit: boolean } {
    const { layout } = this.context;
    const { columns } = this.context.roomOf(this);
    const width = columns - layout.gutters.diff;
    const wantsSplit = this.wantsSplit ?? columns >= SPLIT_FROM_COLUMNS;
    return { width, isSplit: wantsSplit && layout.diffTextWidth(width, MOST_DIGITS, true) !== undefined };
  }

  /** The first line that the search finds in the gap at the cursor. */
  private get hiddenMatch(): number | undefined {
    const { shown, start } = this.reader.row;
    if (shown.kind !== "gap") return undefined;
    const match = this.linesWith(this.search.query).find((each) => isHidden(each) && lineOfMatch(each) >= start);
    const line = match && lineOfMatch(match);
    return line !== undefined && this.page.positionOf(line).block === this.reader.cursor.block ? line : undefined;
  }

  /** On a gap, this shows lines around a match, or at both of its edges. Anywhere else, on both sides of the hunk. */
  private showMore(): void {
    const { page, reader, hiddenMatch } = this;
    const { key, diff } = page.files[spotOf(reader.row.start).file] as DiffFile;
    const here = page.blockAt(reader.cursor.block);
    const edgeOfHunk = (direction: 1 | -1): DiffLine | undefined => {
      let { block } = reader.cursor;
      while (page.blockAt(block + direction)?.kind === "lines") block += direction;
      return linesIn(page.blockAt(block))[0];
    };
    const around =
      here?.kind === "gap" ? [diff?.lines[here.from - 1], diff?.lines[here.to]] : [edgeOfHunk(-1), edgeOfHunk(1)];
    const edges = diff && hiddenMatch !== undefined ? [diff.lines[indexOf(diff, spotOf(hiddenMatch).line)]] : around;
    const more = edges.flatMap((edge) =>
      edge ? { start: edge.newLine - MORE_CONTEXT, end: edge.newLine + MORE_CONTEXT } : [],
    );
    const wanted = more.length > 0 ? more : [{ start: 0, end: MORE_CONTEXT }];
    this.moreContext = new Map(this.moreContext).set(key, [...(this.moreContext.get(key) ?? []), ...wanted]);
    if (hiddenMatch !== undefined) reader.goToLine(hiddenMatch);
  }
}

function withContext(files: readonly DiffFile[], more: MoreContext): readonly DiffFile[] {
  return files.map((file) => {
    const ranges = more.get(file.key);
    return ranges ? { ...file, alsoShown: [...(file.alsoShown ?? []), ...ranges] } : file;
  });
}

/** A folded file opens while a search finds something in its lines. */
function unfoldedAt(files: readonly DiffFile[], matches: readonly Match[]): readonly DiffFile[] {
  const found = new Set(
    matches
      .map(lineOfMatch)
      .map(spotOf)
      .flatMap(({ file, line }) => (line === HEADING ? [] : file)),
  );
  return files.map((file, index) => (file.isFolded && found.has(index) ? { ...file, isFolded: false } : file));
}

/** Leaves out what is being edited in a field. */
function withOnly(files: readonly DiffFile[], closed: readonly PlacedComment[]): readonly DiffFile[] {
  const byId = new Map(closed.map((placed) => [placed.comment.id, placed]));
  const ifClosed = (placed: PlacedComment): PlacedComment | [] => {
    const shown = byId.get(placed.comment.id);
    return shown ? { ...placed, answer: shown.answer } : [];
  };
  return files.map((file) =>
    file.comments.length > 0 ? { ...file, comments: file.comments.flatMap(ifClosed) } : file,
  );
}
