import { truncate, widthOf, wrapExact } from "../cells.js";
import type { Palette } from "../palette.js";
import { expandTabs } from "./code.js";
import { diagramOf } from "./diagram.js";
import { panned, type WideRow } from "./drawing.js";
import type { Code } from "./items.js";
import type { Drawn } from "./table.js";

/** An item's rows without their margin. */
export interface Body extends Drawn {
  readonly wide?: readonly WideRow[];
  readonly canFold?: boolean;
}

export interface FencedDrawer {
  /** Puts a border to the left of rows. */
  beside(first: string, continued: string, rows: readonly string[]): Drawn;
  line(code: Code, index: number, styled: string, room: number): Body;
  diagram(code: Code, start: number, room: number, isUnfolded: boolean): Body;
}

const BORDER_WIDTH = 2;

/** Draws what stands between fences: code is wrapped, while drawings keep their shape. */
export function fencedDrawer(palette: Palette, isStatic: boolean): FencedDrawer {
  const drawingWidths = new Map<Code, number>();

  function beside(first: string, continued: string, rows: readonly string[]): Drawn {
    return { rows: rows.map((row, index) => palette.border(index === 0 ? first : continued) + (row && ` ${row}`)) };
  }

  /** Rows of a drawing, `width` cells wide, that must not be wrapped. */
  function unwrapped(rows: readonly string[], width: number, room: number, drawing: number): Body {
    const margin = `${palette.border("│")} `;
    const excess = width - room + BORDER_WIDTH;
    if (excess <= 0) return { rows: rows.map((row) => (margin + row).trimEnd()) };
    const wide = rows.map((text) => ({ margin, text, room: room - BORDER_WIDTH, excess, drawing }));
    return { rows: wide.map((row) => panned(row, 0, palette)), wide };
  }

  function wrapped(line: string, room: number): readonly string[] {
    return beside("│", "↪", wrapExact(line, room - BORDER_WIDTH)).rows;
  }

  function drawCode(code: Code, index: number, line: string, room: number): Body {
    if (code.drawing === undefined) return { rows: wrapped(line, room) };
    const width = drawingWidths.get(code) ?? widest(code.lines.map(expandTabs));
    drawingWidths.set(code, width);
    // A change mark may have made this line longer than any that the plan has.
    const drawn = unwrapped([line], Math.max(width, widthOf(line)), room, code.drawing);
    if (!isStatic || !drawn.wide || index < code.lines.length - 1) return drawn;
    const cutLines = code.lines.map(expandTabs).filter((each) => widthOf(each) > room - BORDER_WIDTH);
    return withSource(drawn, cutLines, room);
  }

  function withSource(drawn: Body, lines: readonly string[], room: number): Body {
    const divider = palette.border("├─") + palette.muted(truncate(" source", room - BORDER_WIDTH));
    return { ...drawn, rows: [...drawn.rows, divider, ...lines.flatMap((line) => wrapped(line, room))] };
  }

  /** Draws a Mermaid block. Its source is shown too if the drawing may be incomplete. */
  function drawDiagram(code: Code, start: number, room: number, isUnfolded: boolean): Body {
    const source = code.lines.map(expandTabs);
    const diagram = diagramOf(code, palette);
    if (!diagram) return { rows: source.flatMap((line) => wrapped(line, room)) };
    const drawn = unwrapped(diagram.rows, widest(diagram.rows), room, start);
    const isCut = drawn.wide !== undefined || diagram.rows.some((row) => row.includes("…"));
    const needsSource = !diagram.isComplete || (isStatic && isCut);
    return { ...(needsSource || isUnfolded ? withSource(drawn, source, room) : drawn), canFold: !needsSource };
  }

  return { beside, line: drawCode, diagram: drawDiagram };
}

function widest(rows: readonly string[]): number {
  return rows.reduce((most, row) => Math.max(most, widthOf(row)), 0);
}
