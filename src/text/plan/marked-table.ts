import { diffArrays } from "diff";
import { stripStyles } from "../cells.js";
import type { ItemDrawer } from "../markdown/rows.js";
import type { Grid } from "../markdown/table.js";
import type { Palette } from "../palette.js";
import type { Change } from "./alignment.js";
import { markWords } from "./marked-words.js";
import type { Node } from "./structure.js";

/** The columns are sized on this many marked rows too. */
const MEASURED_CHANGES = 40;

/** A column's position in the old table and in the new. */
type Column = readonly [was: number | undefined, is: number | undefined];

/** One grid for a table's present rows, its removed rows and its removed columns, so that they all line up. */
export function markedGrid(
  head: Change,
  rows: readonly Change[],
  drawers: { readonly before: ItemDrawer; readonly after: ItemDrawer },
  palette: Palette,
): Grid | undefined {
  const gridIn = (drawer: ItemDrawer, node: Node | undefined): Grid | undefined =>
    node && "table" in node.content ? drawer.gridOf(node.content.table) : undefined;
  const cellsIn = (drawer: ItemDrawer, node: Node | undefined): readonly string[] | undefined =>
    node?.content.kind === "tableRow" ? gridIn(drawer, node)?.cellsOf(node.content.index) : undefined;
  const grid = gridIn(drawers.after, head.after);
  if (!grid) return undefined;
  const oldTitles = gridIn(drawers.before, head.before)?.titles ?? grid.titles;
  const columns = columnsOf(oldTitles, grid.titles);

  function merged(was: readonly string[] | undefined, is: readonly string[] | undefined): string[] {
    return columns.map(([from, to], column) => {
      // A row that came from a wider table keeps its surplus cells in the last column.
      const surplus = column === columns.length - 1 ? (was?.slice(oldTitles.length) ?? []) : [];
      const [old, now] = [[was?.[from ?? -1] ?? "", ...surplus].join(" | "), is?.[to ?? -1] ?? ""];
      return was && is ? markWords(old, now, palette) : was ? old : now;
    });
  }

  const measured = new Set(grid.measured);
  let marked = 0;
  return {
    titles: merged(oldTitles, grid.titles),
    align: columns.map(([, to]) => grid.align[to ?? -1] ?? null),
    rowCount: rows.length,
    measured: rows.flatMap(({ after, mark }, row) => {
      const isMeasured = after?.content.kind === "tableRow" && measured.has(after.content.index);
      return isMeasured || (mark && marked++ < MEASURED_CHANGES) ? row : [];
    }),
    cellsOf(row) {
      const { before, after, isReworded } = rows[row] ?? head;
      const [was, is] = [
        cellsIn(drawers.before, isReworded || !after ? before : undefined),
        cellsIn(drawers.after, after),
      ];
      const isRenumbered = before?.label && after?.label;
      return merged(isRenumbered ? was?.with(0, is?.[0] ?? "") : was, is);
    },
  };
}

/** Pairs old and new columns by title. A new title in the place of a removed one counts as a renamed column. */
function columnsOf(before: readonly string[], after: readonly string[]): Column[] {
  const edits = diffArrays(before.map(stripStyles), after.map(stripStyles), { maxEditLength: 50 });
  if (!edits) return (before.length > after.length ? before : after).map((_, column) => [column, column]);
  const columns: Column[] = [];
  let [from, to, unclaimed] = [0, 0, 0];
  for (const { added, removed, count } of edits) {
    for (let taken = 0; taken < count; taken++) {
      const renamed = added && unclaimed > 0 ? columns.length - unclaimed-- : columns.length;
      columns[renamed] = [added ? columns[renamed]?.[0] : from++, removed ? undefined : to++];
    }
    unclaimed = removed ? count : 0;
  }
  return columns;
}
