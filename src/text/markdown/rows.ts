import { wrap, wrapExact } from "../cells.js";
import type { Palette } from "../palette.js";
import { codePainter, expandTabs } from "./code.js";
import { inlineOf } from "./inline.js";
import type { Content, Item, Table } from "./items.js";
import { marginOf } from "./margin.js";
import type { ParsedPlan } from "./parse.js";
import { type Drawn, type Grid, gridOf, type TableLayout, tableLayout } from "./table.js";

export interface PlanRow {
  /** Styled, and no wider than the layout. */
  readonly text: string;
  /** The source lines, from 0 and inclusive, of the smallest item that a comment on this row would be about. */
  readonly start: number;
  readonly end: number;
  /** A spacing row or a border; its lines are merely nearby. */
  readonly blank: boolean;
}

/** Lets change marks alter what an item says while it keeps its look. */
export interface Alteration {
  /** Is given each piece of the item's styled text, before it is wrapped. */
  readonly text?: (styled: string) => string;
  /** Draws a table's head, or its row `row`, from this grid instead. */
  readonly table?: { readonly grid: Grid; readonly row: number };
}

export interface ItemDrawer {
  draw(index: number, alteration?: Alteration): PlanRow[];
  gridOf(table: Table): Grid;
}

const PROSE: ReadonlySet<Content["kind"]> = new Set(["paragraph", "heading", "literal", "rule"]);

/** A fence with no info string draws only a border, unless it also carries a list marker. */
export function isBorder({ content, container }: Item, index: number): boolean {
  return content.kind === "fence" && content.info === "" && container?.firstItem !== index;
}

/** Lays out the plan's items by index. */
export function itemDrawer(plan: ParsedPlan, fullWidth: number, proseWidth: number, palette: Palette): ItemDrawer {
  const inline = inlineOf(plan, palette);
  const paintCode = codePainter(palette);
  const grids = new Map<Table, Grid>();
  const tables = new Map<Grid, TableLayout>();

  function gridFor(table: Table): Grid {
    const grid = grids.get(table) ?? gridOf(table, inline, palette);
    grids.set(table, grid);
    return grid;
  }

  function tableOf(grid: Grid, room: number): TableLayout {
    const layout = tables.get(grid) ?? tableLayout(grid, room, palette);
    tables.set(grid, layout);
    return layout;
  }

  function beside(first: string, continued: string, rows: readonly string[]): Drawn {
    return { rows: rows.map((row, index) => palette.border(index === 0 ? first : continued) + (row && ` ${row}`)) };
  }

  function drawContent(content: Content, room: number, { text = (styled) => styled, table }: Alteration): Drawn {
    switch (content.kind) {
      case "paragraph":
        return { rows: wrap(text(inline.text(content.text.trim())), room) };
      case "heading":
        return { rows: wrap(text(inline.heading(content.text, content.depth)), room) };
      case "literal":
        return { rows: wrap(text(palette.muted(expandTabs(content.text))), room) };
      case "rule":
        return { rows: [palette.border("─".repeat(room))] };
      case "fence":
        return beside(
          content.edge === "top" ? "╭─" : "╰─",
          "↪ ",
          wrap(text(palette.muted(expandTabs(content.info))), room - 3),
        );
      case "code":
        return beside("│", "↪", wrapExact(text(paintCode(content.code, content.index)), room - 2));
      case "tableHead":
        return tableOf(table?.grid ?? gridFor(content.table), room).head();
      case "tableRow":
        return tableOf(table?.grid ?? gridFor(content.table), room).row(table?.row ?? content.index);
    }
  }

  function draw(index: number, alteration: Alteration = {}): PlanRow[] {
    const item = plan.items[index];
    if (!item) throw new RangeError(`The plan has no block ${index}`);
    const { start, end } = item;
    const width = PROSE.has(item.content.kind) ? proseWidth : fullWidth;
    const margin = marginOf(item.container, index, width, palette);
    const { above, rows: body, below } = drawContent(item.content, Math.max(1, width - margin.width), alteration);
    const rows: PlanRow[] = [];
    if (item.spaced) {
      const line = Math.max(start - 1, plan.items[index - 1]?.end ?? 0);
      rows.push({ text: margin.gap, start: line, end: line, blank: true });
    }
    for (const text of margin.overflow) rows.push({ text, start, end, blank: false });
    const firstRow = rows.length;
    const add = (text: string, blank: boolean): void => {
      rows.push({ text: (rows.length === firstRow ? margin.first : margin.rest) + text, start, end, blank });
    };
    if (above !== undefined) add(above, margin.first === margin.rest);
    for (const text of body) add(text, isBorder(item, index));
    if (below !== undefined) add(below, true);
    return rows;
  }

  return { draw, gridOf: gridFor };
}
