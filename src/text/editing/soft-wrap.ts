import type { Blocks, Position } from "../blocks.js";
import { widthOf } from "../cells.js";
import { graphemesOf } from "../graphemes.js";
import { visible } from "../visible.js";
import type { Caret } from "./motions.js";

/** One screen row of a line: columns `from` up to `to`, and how they look. */
export interface WrappedRow {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

export type WrappedText = Blocks<WrappedRow>;

const LINES_KEPT = 500;

/** Returns a function that wraps any text to this width. Lines that an edit did not touch are not wrapped again. */
export function createWrapper(width: number): (lines: readonly string[]) => WrappedText {
  const known = new Map<string, WrappedRow[]>();
  return (lines) => ({
    count: lines.length,
    rows(block) {
      const line = lines[block] ?? "";
      if (known.size > LINES_KEPT) known.clear();
      // One cell stays free, for the caret at the end of a full row.
      const rows = known.get(line) ?? wrapLine(line, width - 1);
      known.set(line, rows);
      return rows;
    },
  });
}

function wrapLine(line: string, width: number): WrappedRow[] {
  const rows: WrappedRow[] = [];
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
  const rows = wrapped.rows(line);
  const row = rows.findLastIndex(({ from }) => from <= column);
  const { from = 0, to = 0 } = rows[row] ?? {};
  const text = lines[line] ?? "";
  const [under = "", ...after] = graphemesOf(text.slice(column, to));
  return {
    at: { block: line, row },
    before: shown(text.slice(from, column)),
    under: shown(under),
    after: shown(after.join("")),
  };
}

/** The caret nearest to a cell of a row, for moving up and down. */
export function caretAt(wrapped: WrappedText, lines: readonly string[], { block, row }: Position, cell: number): Caret {
  const rows = wrapped.rows(block);
  const { from = 0, to = 0 } = rows[row] ?? {};
  const graphemes = graphemesOf(lines[block]?.slice(from, to) ?? "");
  // The end of a wrapped row is the start of the next one.
  if (row < rows.length - 1) graphemes.pop();
  let [column, used] = [from, 0];
  for (const grapheme of graphemes) {
    used += widthOf(visible(grapheme));
    if (used > cell) break;
    column += grapheme.length;
  }
  return { line: block, column };
}
