import { wrap, wrapExact } from "../cells.js";
import type { Palette } from "../palette.js";
import { codePainter, expandTabs } from "./code.js";
import { inlineOf } from "./inline.js";
import type { Content, Item, Table } from "./items.js";
import { marginOf } from "./margin.js";
import type { ParsedPlan } from "./parse.js";
import { type Drawn, type TableLayout, tableLayout } from "./table.js";

export interface PlanRow {
  /** Styled, and no wider than the layout. */
  readonly text: string;
  /** The source lines, from 0 and inclusive, of the smallest item that a comment on this row would be about. */
  readonly start: number;
  readonly end: number;
  /** A spacing row or a border; its lines are merely nearby. */
  readonly blank: boolean;
}

const PROSE: ReadonlySet<Content["kind"]> = new Set(["paragraph", "heading", "literal", "rule"]);

/** A fence with no info string draws only a border, unless it also carries a list marker. */
export function isBorder({ content, container }: Item, index: number): boolean {
  return content.kind === "fence" && content.info === "" && container?.firstItem !== index;
}

/** Returns a function that lays out the plan's item at an index. */
export function itemDrawer(
  plan: ParsedPlan,
  fullWidth: number,
  proseWidth: number,
  palette: Palette,
): (index: number) => PlanRow[] {
  const inline = inlineOf(plan, palette);
  const paintCode = codePainter(palette);
  const tables = new Map<Table, TableLayout>();

  function tableOf(table: Table, room: number): TableLayout {
    const layout = tables.get(table) ?? tableLayout(table, room, inline, palette);
    tables.set(table, layout);
    return layout;
  }

  function beside(first: string, continued: string, rows: readonly string[]): Drawn {
    return { rows: rows.map((row, index) => palette.border(index === 0 ? first : continued) + (row && ` ${row}`)) };
  }

  function draw(content: Content, room: number): Drawn {
    switch (content.kind) {
      case "paragraph":
        return { rows: wrap(inline.text(content.text.trim()), room) };
      case "heading":
        return { rows: wrap(inline.heading(content.text, content.depth), room) };
      case "literal":
        return { rows: wrap(palette.muted(expandTabs(content.text)), room) };
      case "rule":
        return { rows: [palette.border("─".repeat(room))] };
      case "fence":
        return beside(
          content.edge === "top" ? "╭─" : "╰─",
          "↪ ",
          wrap(palette.muted(expandTabs(content.info)), room - 3),
        );
      case "code":
        return beside("│", "↪", wrapExact(paintCode(content.code, content.index), room - 2));
      case "tableHead":
        return tableOf(content.table, room).head();
      case "tableRow":
        return tableOf(content.table, room).row(content.index);
    }
  }

  return (index) => {
    const item = plan.items[index];
    if (!item) throw new RangeError(`The plan has no block ${index}`);
    const { start, end } = item;
    const width = PROSE.has(item.content.kind) ? proseWidth : fullWidth;
    const margin = marginOf(item.container, index, width, palette);
    const { above, rows: body, below } = draw(item.content, Math.max(1, width - margin.width));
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
  };
}
