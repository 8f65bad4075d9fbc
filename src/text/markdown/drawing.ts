import { sliceCells, widthOf } from "../cells.js";
import type { Palette } from "../palette.js";

/** One row of a drawing that is wider than its room. */
export interface WideRow {
  /** What stays in place on the left: list indentation and the block's border. */
  readonly margin: string;
  readonly text: string;
  readonly room: number;
  /** How many cells of the whole drawing do not fit, which is as far as it can be panned. */
  readonly excess: number;
  /** The source line where the drawing starts. All its rows pan together. */
  readonly drawing: number;
}

const STROKE = /[\u2500-\u259f►◄▶◀▲▼]|\+[-=]{2}|[-=]{2}\+|[|`\\]-- |--+> *\S|<--+|^\s*\|.*\|\s*$/;
const PLAIN_LANGUAGE = /^(?:text|txt|plain|plaintext|ascii|tree|diagram|none|)$/i;
const TREE_BRANCH = /[├└┌╭]─/;
const LARGEST = { lines: 2000, lineLength: 1000 };

/** Whether a code block is a tree or a diagram, whose shape wrapping would break. Trees are often labelled `bash`. */
export function isDrawing(language: string, lines: readonly string[]): boolean {
  if (lines.length > LARGEST.lines || lines.some((line) => line.length > LARGEST.lineLength)) return false;
  const share = (pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length / lines.length;
  return PLAIN_LANGUAGE.test(language) ? share(STROKE) >= 1 / 4 : share(TREE_BRANCH) >= 1 / 3;
}

/** The row as seen from `offset` cells in, with an arrow at each edge where it goes on. */
export function panned({ margin, text, room, excess }: WideRow, offset: number, palette: Palette): string {
  const from = Math.max(0, Math.min(offset, excess));
  const width = widthOf(text);
  const left = from > 0 && width > 0 ? palette.accent("◂") : "";
  const right = width > from + room ? palette.accent("▸") : "";
  const shown = sliceCells(text, from + widthOf(left), from + room - widthOf(right));
  return margin + left + shown + (right && " ".repeat(Math.max(0, room - widthOf(left + shown) - 1)) + right);
}
