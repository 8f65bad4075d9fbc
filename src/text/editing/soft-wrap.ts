import { type Blocks, lazyBlocks, type Position } from "../blocks.js";
import { widthOf } from "../cells.js";
import { boundaryAt, graphemesOf } from "../graphemes.js";
import { visible } from "../visible.js";
import type { Caret } from "./motions.js";

/** One screen row of a line: columns `from` up to `to`, and how they look. */
export interface WrappedRow {
  readonly line: number;
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** A block is a line, or one piece of a very long line. */
export interface WrappedText extends Blocks<WrappedRow> {
  blockOf(caret: Caret): number;
}

/** A longer line is wrapped in pieces that each start a new row, so that a key costs the same in a line of any length. */
const LONGEST_WHOLE_LINE = 16_384;
const PIECE_LENGTH = 2048;
const PIECES_KEPT = 500;

/** Returns a function that wraps any text to this width. Lines that an edit did not touch are not wrapped again. */
export function createWrapper(width: number): (lines: readonly string[], longestLine?: number) => WrappedText {
  const known = new Map<string, Omit<WrappedRow, "line">[]>();
  function rowsOf(text: string, line: number, piece: number): WrappedRow[] {
    const [start, end] = [pieceStart(text, piece), pieceStart(text, piece + 1)];
    const part = text.slice(start, end);
    if (known.size > PIECES_KEPT) known.clear();
    // One cell stays free, for the caret at the end of a full row.
    const rows = known.get(part) ?? wrapLine(part, width - 1);
    known.set(part, rows);
    return rows.map(({ from, to, text }) => ({ line, from: start + from, to: start + to, text }));
  }

  return (lines, longestLine = Infinity) => {
    const long: { line: number; extra: number }[] = [];
    for (let line = 0; longestLine > LONGEST_WHOLE_LINE && line < lines.length; line++) {
      const extra = pieceCount(lines[line] ?? "") - 1;
      if (extra > 0) long.push({ line, extra });
    }
    const firstBlockOf = (line: number): number =>
      long.reduce((block, each) => (each.line < line ? block + each.extra : block), line);
    return {
      ...lazyBlocks(firstBlockOf(lines.length), (block) => {
        let line = block;
        for (const each of long) if (each.line < line) line = Math.max(each.line, line - each.extra);
        return rowsOf(lines[line] ?? "", line, block - firstBlockOf(line));
      }),
      blockOf({ line, column }) {
        const text = lines[line] ?? "";
        const next = Math.min(Math.floor(column / PIECE_LENGTH) + 1, pieceCount(text) - 1);
        return firstBlockOf(line) + (pieceStart(text, next) <= column ? next : next - 1);
      },
    };
  };
}

function pieceCount(line: string): number {
  return line.length > LONGEST_WHOLE_LINE ? Math.floor(line.length / PIECE_LENGTH) : 1;
}

function pieceStart(line: string, piece: number): number {
  if (piece === 0) return 0;
  return piece < pieceCount(line) ? boundaryAt(line, piece * PIECE_LENGTH).before : line.length;
}

function wrapLine(line: string, width: number): Omit<WrappedRow, "line">[] {
  const rows: Omit<WrappedRow, "line">[] = [];
  let from = 0;
  const endRow = (to: number): void => {
    rows.push({ from, to, text: shown(line.slice(from, to)) });
    from = to;
  };
  let [column, used, wordStart, wordCells] = [0, 0, 0, 0];
  for (const grapheme of graphemesOf(line)) {
    const cells = widthOf(visible(grapheme));
    if (used + cells > width && wordStart > from && wordCells + cells <= width) {
      endRow(wordStart);
      used = wordCells;
    } else if (used + cells > width && column > from) {
      endRow(column);
      used = wordCells = 0;
    }
    column += grapheme.length;
    used += cells;
    wordCells += cells;
    if (grapheme === " ") [wordStart, wordCells] = [column, 0];
  }
  endRow(line.length);
  return rows;
}

function shown(text: string): string {
  return /^[ -~]*$/.test(text) ? text : graphemesOf(text).map(visible).join("");
}

/** The caret's row, cut into what stands before, under and after it. */
export function locate(
  wrapped: WrappedText,
  lines: readonly string[],
  { line, column }: Caret,
): { at: Position; before: string; under: string; after: string } {
  const block = wrapped.blockOf({ line, column });
  const rows = wrapped.rows(block);
  const row = rows.findLastIndex(({ from }) => from <= column);
  const { from = 0, to = 0 } = rows[row] ?? {};
  const text = lines[line] ?? "";
  const [under = "", ...after] = graphemesOf(text.slice(column, to));
  return {
    at: { block, row },
    before: shown(text.slice(from, column)),
    under: shown(under),
    after: shown(after.join("")),
  };
}

/** The caret nearest to a cell of a row, for moving up and down. */
export function caretAt(wrapped: WrappedText, lines: readonly string[], { block, row }: Position, cell: number): Caret {
  const { line = 0, from = 0, to = 0 } = wrapped.rows(block)[row] ?? {};
  const text = lines[line] ?? "";
  const graphemes = graphemesOf(text.slice(from, to));
  // The end of a wrapped row is the start of the next one.
  if (to < text.length) graphemes.pop();
  let [column, used] = [from, 0];
  for (const grapheme of graphemes) {
    used += widthOf(visible(grapheme));
    if (used > cell) break;
    column += grapheme.length;
  }
  return { line, column };
}
