import { hasNewReply } from "../../core/threads.js";
import { lazyBlocks, type Position } from "../../text/blocks.js";
import { type Block, linesIn } from "../../text/diff/blocks.js";
import { type DiffRow, digitsOf, rowsOf } from "../../text/diff/layout.js";
import { type DiffLine, numberOf } from "../../text/diff/lines.js";
import { type Phrase, phrase, plainOf, span, wrapPhrase } from "../../text/phrase.js";
import type { ThreadedPage } from "../comments/new-replies.js";
import { commentRows } from "../comments/thread-rows.js";
import type { Layout } from "../kit/layout.js";
import type { Page, PageRow, PlacedComment } from "../kit/page.js";
import type { Themed } from "../kit/themed.js";
import { type Arranged, arrange, type DiffFile, GROUP, HEADING, pageLine, spotOf } from "./diff-file.js";
import { followSpot } from "./following.js";
import { highlighter } from "./highlighter.js";

/** Files one after another, with comments set in below their lines. Building it costs little for each file. */
export interface DiffPage extends Page<DiffRow>, ThreadedPage {
  readonly files: readonly DiffFile[];
  follow(before: Page<DiffRow>, line: number): number;
  /** The blocks that `]` and `[` stop at, ascending. */
  stops(): number[];
  /** What a block shows of its file's diff. A heading shows nothing. */
  blockAt(block: number): Block | undefined;
}

export interface PageRoom {
  readonly width: number;
  readonly isSplit: boolean;
  readonly layout: Layout;
  readonly themed: Themed;
  readonly unfolded: ReadonlySet<string>;
}

/** Where a file is on the page. Its headings are one block, and its body starts at `body`. */
interface Section {
  readonly first: number;
  readonly body: number;
  readonly arranged?: Arranged;
}

type Row = PageRow<DiffRow>;

/** So that the text of most files starts in one column. */
const FEWEST_CODE_DIGITS = 3;
const MOST_GROUP_ROWS = 2;
const MOST_HEADING_ROWS = 3;
const THREAD_INDENT = 2;

export function createDiffPage(files: readonly DiffFile[], room: PageRoom): DiffPage {
  const { width, layout, themed, unfolded } = room;
  let count = 0;
  const sections = files.map((file): Section => {
    const arranged = file.diff && !file.isFolded ? arrange(file.diff, file, room.isSplit) : undefined;
    const first = count;
    const body = first + (file.heading || !arranged ? 1 : 0);
    count = body + (arranged?.blocks.length ?? 0);
    return { first, body, arranged };
  });
  const fileAt = (block: number): number => sections.findLastIndex(({ first }) => first <= block);

  function blockOf(file: number, line: number): number {
    const { first = 0, body = 0, arranged } = sections[file] ?? {};
    return line < 0 || !arranged?.blocks.length ? first : body + arranged.blockOf(line);
  }

  function plain(shown: DiffRow, line: number, blank: boolean, text = ""): Row {
    return { start: line, end: line, shown, text, blank };
  }

  function headingRows(index: number, { group, heading, notice, isFolded }: DiffFile): Row[] {
    const [above, own] = [pageLine(index, GROUP), pageLine(index, HEADING)];
    const wrapped = (words: Phrase | undefined, most: number): Phrase[] =>
      words ? wrapPhrase(words, width).slice(0, most) : [];
    const isSpaced = index > 0 && (group !== undefined || !files[index - 1]?.isFolded);
    const titled = heading && phrase(span("quiet", isFolded ? "▸ " : "▾ "), heading());
    return [
      ...(isSpaced ? [plain({ kind: "notice", text: "" }, above, true)] : []),
      ...wrapped(group, MOST_GROUP_ROWS).map((words) => plain({ kind: "group", words }, above, true)),
      ...wrapped(titled, MOST_HEADING_ROWS).map((words) => plain({ kind: "file", words }, own, false, plainOf(words))),
      ...wrapped(notice && !isFolded ? phrase(notice) : undefined, Infinity).map((words) =>
        plain({ kind: "notice", text: plainOf(words) }, own, true),
      ),
    ];
  }

  function layOut(block: number): Row[] {
    const index = fileAt(block);
    const [file, { body, arranged }] = [files[index] as DiffFile, sections[index] as Section];
    const threads = (line: number, indent: number): Row[] =>
      file.comments.flatMap((comment) =>
        !file.isFolded && blockOf(index, comment.end) === block
          ? commentRows(
              onPage(index, comment),
              { start: line, end: line },
              { indent, width: width - layout.gutters.comment, themed, unfolded },
            )
          : [],
      );
    const { diff, language } = file;
    const shown = arranged?.blocks[block - body];
    if (!diff || !shown) return [...headingRows(index, file), ...threads(pageLine(index, HEADING), THREAD_INDENT)];

    const { isSplit } = arranged;
    const digits = language === undefined ? digitsOf(diff) : Math.max(FEWEST_CODE_DIGITS, digitsOf(diff));
    const highlight = language === undefined ? undefined : highlighter(diff, language, themed);
    const textWidth = layout.diffTextWidth(width, digits, isSplit) ?? 1;
    const first: DiffLine | undefined = shown.kind === "gap" ? diff.lines[shown.from] : linesIn(shown)[0];
    const line = pageLine(index, first ? numberOf(first) : 0);
    const rows = rowsOf(diff, shown, { width, textWidth, isSplit, digits, highlight });
    return [
      ...rows.map((row) => plain(row, line, !first, textOf(row))),
      ...threads(line, width - (layout.diffTextWidth(width, digits, false) ?? width)),
    ];
  }

  const blocks = lazyBlocks(count, layOut);
  const threads = files.flatMap(({ comments, isFolded }, file) =>
    isFolded ? [] : comments.map((placed) => ({ file, placed })),
  );
  return {
    ...blocks,
    files,
    positionOf(at): Position {
      const { file, line } = spotOf(at);
      const block = blockOf(Math.min(file, files.length - 1), line);
      const isHeading = block < (sections[file]?.body ?? 0);
      return {
        block,
        row: isHeading
          ? Math.max(
              0,
              blocks.rows(block).findIndex(({ blank }) => !blank),
            )
          : 0,
      };
    },
    topOf: ({ block }) => ({
      block,
      row: Math.max(
        0,
        blocks.rows(block).findIndex(({ shown }) => shown.kind !== "notice"),
      ),
    }),
    follow(before, line) {
      const spot = followSpot((before as DiffPage).files, files, spotOf(line));
      return pageLine(spot.file, spot.line);
    },
    blockAt(block) {
      const section = sections[fileAt(block)];
      return section?.arranged?.blocks[block - section.body];
    },
    stops: () =>
      [
        ...sections.flatMap(({ first, body, arranged }) => arranged?.changes.map((block) => body + block) ?? first),
        ...threads.flatMap(({ file, placed }) => (placed.thread?.isResolved ? [] : blockOf(file, placed.end))),
      ].sort((a, b) => a - b),
    withNewReplies: threads.flatMap(({ placed: { thread } }) => (thread && hasNewReply(thread) ? thread.id : [])),
    replyIn(id) {
      const found = threads.find(({ placed }) => placed.comment.id === id);
      if (!found) return undefined;
      const block = blockOf(found.file, found.placed.end);
      const row = blocks.rows(block).findIndex(({ comment, isNewReply }) => comment?.comment.id === id && isNewReply);
      return { block, row: Math.max(0, row) };
    },
  };
}

/** A file's comment with the page's lines. */
export function onPage(file: number, placed: PlacedComment): PlacedComment {
  return { ...placed, start: pageLine(file, placed.start), end: pageLine(file, placed.end) };
}

function textOf(row: DiffRow): string {
  if (row.kind === "line") return plainOf(row.part.words);
  return row.kind === "pair" ? [row.left, row.right].map((part) => plainOf(part?.words ?? [])).join("\n") : "";
}
