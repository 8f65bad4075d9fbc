import type { DOMElement } from "ink";
import type { Target } from "../src/review/kit/content.js";
import type { PaneId } from "../src/review/kit/layout.js";
import { sliceCells, widthOf } from "../src/text/cells.js";
import type { Cell } from "../src/text/keys.js";

/** Finished rows that fill one box of Ink's layout. */
export interface Leaf {
  readonly rows: readonly string[];
  readonly width: number;
  readonly height: number;
  readonly pane?: PaneId;
  /** What a click on a cell of the box points at. */
  targetAt?(cell: Cell): Target | undefined;
}

/** The part of a screen row that one leaf shows. */
interface Piece {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

/** Knows where Ink's layout put each leaf. The same rectangles serve for painting a frame and for clicks. */
export class Canvas {
  root: DOMElement | null = null;
  readonly leaves: WeakMap<DOMElement, Leaf> = new WeakMap();
  /** The widths of the last frame's rows. After a scroll nearly all of them are on screen again. */
  private widths = new Map<string, number>();

  spotAt({ column, row }: Cell): { pane?: PaneId; target?: Target } | undefined {
    for (const { leaf, at } of this.placed().reverse()) {
      const cell = { column: column - at.column, row: row - at.row };
      if (cell.column < 0 || cell.row < 0 || cell.column >= leaf.width || cell.row >= leaf.height) continue;
      return { pane: leaf.pane, target: leaf.targetAt?.(cell) };
    }
    return undefined;
  }

  /** The frame, with later leaves over earlier ones. `marker` is an escape in the rows that takes no cell. */
  paint(height: number, marker: string): string[] {
    const lines: Piece[][] = Array.from({ length: height }, () => []);
    for (const { leaf, at } of this.placed()) {
      const [from, to] = [at.column, at.column + leaf.width];
      for (let row = 0; row < leaf.height && at.row + row < height; row++) {
        const under = lines[at.row + row] as Piece[];
        const piece = { from, to, text: leaf.rows[row] ?? "" };
        if ((under.at(-1)?.to ?? 0) <= from) under.push(piece);
        else
          lines[at.row + row] = [...under.flatMap((each) => outside(each, from, to)), piece].sort(
            (a, b) => a.from - b.from,
          );
      }
    }
    const known = this.widths;
    this.widths = new Map();
    const measure = (text: string): number => {
      const width = known.get(text) ?? widthOf(text.replace(marker, ""));
      this.widths.set(text, width);
      return width;
    };
    return lines.map((pieces) => join(pieces, measure));
  }

  private placed(): { leaf: Leaf; at: Cell }[] {
    const found: { leaf: Leaf; at: Cell }[] = [];
    const visit = (node: DOMElement, parent: Cell): void => {
      const column = parent.column + (node.yogaNode?.getComputedLeft() ?? 0);
      const at = { column, row: parent.row + (node.yogaNode?.getComputedTop() ?? 0) };
      const leaf = this.leaves.get(node);
      if (leaf) found.push({ leaf, at });
      else for (const child of node.childNodes) if (child.nodeName === "ink-box") visit(child, at);
    };
    if (this.root) visit(this.root, { column: 0, row: 0 });
    return found;
  }
}

/** What stays of a piece when some cells are covered. */
function outside(piece: Piece, from: number, to: number): Piece[] {
  if (piece.to <= from || piece.from >= to) return [piece];
  const part = (start: number, end: number): Piece[] =>
    start < end ? [{ from: start, to: end, text: sliceCells(piece.text, start - piece.from, end - piece.from) }] : [];
  return [...part(piece.from, from), ...part(to, piece.to)];
}

function join(pieces: readonly Piece[], measure: (text: string) => number): string {
  let line = "";
  let last: Piece | undefined;
  for (const piece of pieces) {
    if (piece.text === "") continue;
    line += " ".repeat(Math.max(0, piece.from - (last ? last.from + measure(last.text) : 0))) + piece.text;
    last = piece;
  }
  return line;
}
