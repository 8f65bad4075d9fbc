import type { Tokens } from "marked";
import { stripStyles, widthOf, wrap } from "../cells.js";
import type { Palette } from "../palette.js";
import type { Inline } from "./inline.js";
import type { Table } from "./items.js";

/** One table row as drawn, with the borders that go above and below it. */
export interface Drawn {
  readonly above?: string | undefined;
  readonly rows: readonly string[];
  readonly below?: string | undefined;
}

/** A table's styled cells, before a width is chosen. */
export interface Grid {
  readonly titles: readonly string[];
  readonly align: Tokens.Table["align"];
  readonly rowCount: number;
  /** The rows that the columns are sized on. */
  readonly measured: readonly number[];
  cellsOf(row: number): readonly string[];
}

export interface TableLayout {
  head(): Drawn;
  row(index: number): Drawn;
}

/** Columns are sized on this many rows and on each column's longest cell; the other rows wrap to fit. */
const MEASURED_ROWS = 40;
/** A column of prose narrower than this is harder to read than a stacked table. */
const MIN_PROSE_WIDTH = 10;
const LONGEST_WHOLE_WORD = 20;
const UNESCAPED_PIPE = /\|(?<=(?:^|[^\\])(?:\\\\)*\|)/;

export function gridOf(table: Table, inline: Inline, palette: Palette): Grid {
  const { header, rows, align } = table.token;
  const rendered: string[][] = [];
  return {
    titles: header.map((cell) => palette.bold(inline.text(cell.text))),
    align,
    rowCount: rows.length,
    measured: measuredRows(table),
    cellsOf: (row) => (rendered[row] ??= sourceCells(table, row).map(inline.text)),
  };
}

export function tableLayout(grid: Grid, width: number, palette: Palette): TableLayout {
  const { titles, align, rowCount, measured, cellsOf } = grid;
  const room = width - (3 * titles.length + 1);
  if (room < 2 * titles.length) return stacked(grid, width, palette);

  const sample = [titles, ...measured.map(cellsOf)];
  const columns = titles.map((_, column) => measure(sample.map((cells) => cells[column] ?? "")));
  const widths = fit(columns, room);
  if (!widths) return stacked(grid, width, palette);

  const bar = palette.border("│");
  const border = (left: string, joint: string, right: string): string =>
    palette.border(left + widths.map((cells) => "─".repeat(cells + 2)).join(joint) + right);
  const [divider, bottom] = [border("├", "┼", "┤"), border("└", "┴", "┘")];
  const ruled = columns.some(({ natural, multiline }, column) => multiline || natural > (widths[column] ?? 0));
  const draw = (cells: readonly string[]): string[] => {
    const wrapped = widths.map((cellWidth, column) => wrap(cells[column] ?? "", cellWidth));
    return Array.from({ length: Math.max(...wrapped.map((lines) => lines.length)) }, (_, line) => {
      const parts = widths.map((cellWidth, column) => aligned(wrapped[column]?.[line] ?? "", cellWidth, align[column]));
      return `${bar} ${parts.join(` ${bar} `)} ${bar}`;
    });
  };
  return {
    head: () => ({ above: border("┌", "┬", "┐"), rows: draw(titles), below: rowCount > 0 ? divider : bottom }),
    row: (index) => ({
      above: ruled && index > 0 ? divider : undefined,
      rows: draw(cellsOf(index)),
      below: index === rowCount - 1 ? bottom : undefined,
    }),
  };
}

function stacked({ titles, cellsOf }: Grid, width: number, palette: Palette): TableLayout {
  const field = (cell: string, column: number): string[] => {
    if (cell === "") return [];
    const text = titles[column] ? `${titles[column]}${palette.muted(":")} ${cell}` : cell;
    return wrap(text, width - 2).map((row, index) => (index === 0 ? row : `  ${row}`));
  };
  return {
    head: () => ({ rows: wrap(titles.join(palette.border(" │ ")), width) }),
    row(index) {
      const rows = cellsOf(index).flatMap(field);
      return { above: palette.border("─".repeat(width)), rows: rows.length > 0 ? rows : [""] };
    },
  };
}

/** Markdown drops the cells that have no header, but the model reads them: they join the last column. */
export function sourceCells({ token, lines }: Table, index: number): string[] {
  const cells = token.rows[index]?.map((cell) => cell.text) ?? [];
  const written = (lines[index + 2] ?? "").split(UNESCAPED_PIPE).map((cell) => cell.trim());
  if (written[0] === "") written.shift();
  const surplus = written.slice(cells.length).filter((cell) => cell !== "");
  return cells.map((cell, column) => (column === cells.length - 1 ? [cell, ...surplus].join(" | ") : cell));
}

function measuredRows({ token: { header, rows } }: Table): number[] {
  const longest = header.map((_, column) => {
    const lengthAt = (index: number): number => rows[index]?.[column]?.text.length ?? 0;
    return rows.reduce((best, _row, index) => (lengthAt(index) > lengthAt(best) ? index : best), 0);
  });
  return [...rows.slice(0, MEASURED_ROWS).keys(), ...longest.filter((index) => index >= MEASURED_ROWS)];
}

interface Column {
  readonly natural: number;
  readonly least: number;
  readonly multiline: boolean;
}

function measure(cells: readonly string[]): Column {
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 2);
  const lines = cells.flatMap((cell) => stripStyles(cell).split("\n"));
  const natural = widest(lines);
  const word = Math.min(widest(lines.flatMap((line) => line.split(/ |(?<=\/)/))), LONGEST_WHOLE_WORD);
  return { natural, least: Math.min(natural, Math.max(word, MIN_PROSE_WIDTH)), multiline: lines.length > cells.length };
}

/** Gives each spare cell to the column that would wrap most, which keeps rows short. */
function fit(columns: readonly Column[], room: number): number[] | undefined {
  const sized = columns.map(({ natural, least }) => ({ natural, width: least }));
  let spare = sized.reduce((left, { width }) => left - width, room);
  if (spare < 0) return undefined;
  for (; spare > 0; spare--) {
    const tightest = sized.reduce((a, b) => (b.natural / b.width > a.natural / a.width ? b : a));
    if (tightest.width === tightest.natural) break;
    tightest.width++;
  }
  return sized.map(({ width }) => width);
}

function aligned(text: string, width: number, align: Tokens.TableCell["align"] | undefined): string {
  const spare = Math.max(0, width - widthOf(text));
  const left = align === "right" ? spare : align === "center" ? Math.floor(spare / 2) : 0;
  return " ".repeat(left) + text + " ".repeat(spare - left);
}
