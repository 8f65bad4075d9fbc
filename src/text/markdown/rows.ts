import { truncate, wrap } from "../cells.js";
import type { Palette } from "../palette.js";
import { codePainter, expandTabs } from "./code.js";
import type { WideRow } from "./drawing.js";
import { type Body, fencedDrawer } from "./fenced.js";
import { type Annotate, inlineOf } from "./inline.js";
import type { Content, Item, Table } from "./items.js";
import { marginOf } from "./margin.js";
import type { ParsedPlan } from "./parse.js";
import { type Grid, gridOf, type TableLayout, tableLayout } from "./table.js";

export interface PlanRow {
  /** Styled, and no wider than the layout. */
  readonly text: string;
  /** The source lines, from 0 and inclusive, of the smallest item that a comment on this row would be about. */
  readonly start: number;
  readonly end: number;
  /** A spacing row or a border; its lines are merely nearby. */
  readonly blank: boolean;
  /** Set on the rows of a drawing that does not fit. `text` is then its left part; `panned` gives any other. */
  readonly wide?: WideRow | undefined;
  /** Set on the rows of an item that has more to show: the key to put into `unfolded`, or to take out. */
  readonly fold?: string | undefined;
}

export interface DrawOptions {
  /** The most cells that a row of prose may take. Tables and code may use the whole width. */
  readonly proseWidth?: number | undefined;
  readonly unfolded?: ReadonlySet<string> | undefined;
  /** For output that nobody can pan or unfold: nothing is folded, and a cut drawing is followed by its source. */
  readonly isStatic?: boolean | undefined;
  readonly annotate?: Annotate | undefined;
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

const PROSE: ReadonlySet<Content["kind"]> = new Set(["paragraph", "heading", "literal", "label", "fields", "rule"]);
/** Prose is wrapped at this width, because longer rows are hard to read. */
const READABLE_WIDTH = 88;
const FOLDED_ROWS = 3;

/** A fence with no info string draws only a border, unless it also carries a list marker. */
export function isBorder({ content, container }: Item, index: number): boolean {
  return content.kind === "fence" && content.info === "" && container?.firstItem !== index;
}

/** Lays out the plan's items by index. */
export function itemDrawer(plan: ParsedPlan, fullWidth: number, palette: Palette, options: DrawOptions): ItemDrawer {
  const { unfolded, isStatic = false } = options;
  const proseWidth = Math.min(fullWidth, options.proseWidth ?? READABLE_WIDTH);
  const inline = inlineOf(plan, palette, options.annotate);
  const paintCode = codePainter(palette);
  const fenced = fencedDrawer(palette, isStatic);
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

  function drawFields(styled: string, room: number, isUnfolded: boolean): Body {
    const rows = wrap(styled, room);
    if (isStatic || rows.length <= FOLDED_ROWS + 1) return { rows };
    const more = palette.accent(truncate(`… ${rows.length - FOLDED_ROWS} more lines`, room));
    return { rows: isUnfolded ? rows : [...rows.slice(0, FOLDED_ROWS), more], canFold: true };
  }

  function drawContent({ content, start }: Item, room: number, { text = (styled) => styled, table }: Alteration): Body {
    const isUnfolded = unfolded?.has(foldKey(start)) ?? false;
    switch (content.kind) {
      case "paragraph": {
        const aside = content.aside ? ` ${palette.muted(`(${expandTabs(content.aside)})`)}` : "";
        return { rows: wrap(text(inline.text(content.text.trim()) + aside), room) };
      }
      case "label":
        return { rows: wrap(text(inline.label(content.text, content.alert)), room) };
      case "fields":
        return drawFields(text(palette.muted(content.text.split("\n").map(expandTabs).join("\n"))), room, isUnfolded);
      case "diagram":
        return fenced.diagram(content.code, start, room, isUnfolded);
      case "heading":
        return { rows: wrap(text(inline.heading(content.text, content.depth)), room) };
      case "literal":
        return { rows: wrap(text(palette.muted(expandTabs(content.text))), room) };
      case "rule":
        return { rows: [palette.border("─".repeat(room))] };
      case "fence":
        return fenced.beside(
          content.edge === "top" ? "╭─" : "╰─",
          "↪ ",
          wrap(text(palette.muted(expandTabs(content.info))), room - 3),
        );
      case "code":
        return fenced.line(content.code, content.index, text(paintCode(content.code, content.index)), room);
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
    const {
      above,
      rows: body,
      below,
      wide,
      canFold,
    } = drawContent(item, Math.max(1, width - margin.width), alteration);
    const rows: PlanRow[] = [];
    if (item.spaced) {
      const line = Math.max(start - 1, plan.items[index - 1]?.end ?? 0);
      rows.push({ text: margin.gap, start: line, end: line, blank: true });
    }
    for (const text of margin.overflow) rows.push({ text, start, end, blank: false });
    const firstRow = rows.length;
    const fold = canFold ? foldKey(start) : undefined;
    const add = (text: string, blank: boolean, whole?: WideRow): void => {
      const left = rows.length === firstRow ? margin.first : margin.rest;
      rows.push({
        text: left + text,
        start,
        end,
        blank,
        fold,
        wide: whole && { ...whole, margin: left + whole.margin },
      });
    };
    if (above !== undefined) add(above, margin.first === margin.rest);
    for (const [row, text] of body.entries()) add(text, isBorder(item, index), wide?.[row]);
    if (below !== undefined) add(below, true);
    return rows;
  }

  return { draw, gridOf: gridFor };
}

function foldKey(line: number): string {
  return `plan:${line}`;
}
