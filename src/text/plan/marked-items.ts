import { stripStyles, widthOf, wrap } from "../cells.js";
import type { Alteration, ItemDrawer, PlanRow } from "../markdown/rows.js";
import type { Palette } from "../palette.js";
import type { Change } from "./alignment.js";
import { formerly } from "./form.js";
import { markedGrid } from "./marked-table.js";
import { markWords } from "./marked-words.js";
import type { Slot } from "./slots.js";
import { type Node, proseOf } from "./structure.js";

/** The rows of an item in the new plan, and those of an old item that are drawn whole. */
export interface DrawnChange {
  readonly old: readonly PlanRow[];
  readonly rows: readonly PlanRow[];
}

/** Returns a function that draws the item of a slot, with its changed words and a note on what else happened to it. */
export function changeDrawer(
  slots: readonly Slot[],
  drawers: { readonly before: ItemDrawer; readonly after: ItemDrawer },
  width: number,
  palette: Palette,
): (position: number) => DrawnChange {
  const tableRows = new Map<Change, Alteration["table"]>();

  /** Finds the whole table that a slot is in, the first time that one of its rows is drawn. */
  function tableOf(position: number, change: Change): Alteration["table"] {
    if (tableRows.has(change)) return tableRows.get(change);
    const kindAt = (at: number): string | undefined => nodeOf(slots[at]?.change)?.content.kind;
    let first = position;
    while (first > 0 && (kindAt(first) === "tableRow" || (change.after && !slots[first]?.change?.after))) first--;
    const head = slots[first]?.change ?? change;
    const rows: Change[] = [];
    for (let at = first + 1; kindAt(at) === "tableRow" || (slots[at] && !slots[at]?.change?.after); at++) {
      const { change: row, fold } = slots[at] as Slot;
      if (row && !fold && (row.after ? row.after.parent === head.after : row.before?.parent === head.before))
        rows.push(row);
    }
    const isMarked = [head, ...rows].some(({ mark }) => mark === "changed" || mark === "removed");
    const grid = isMarked ? markedGrid(head, rows, drawers, palette) : undefined;
    tableRows.set(change, undefined);
    for (const [row, each] of [head, ...rows].entries()) tableRows.set(each, grid && { grid, row: row - 1 });
    return tableRows.get(change);
  }

  function reworded(before: Node, after: Node): DrawnChange {
    const pieces: string[] = [];
    const old = drawers.before.draw(before.index, { text: (styled) => pieces[pieces.push(styled) - 1] ?? "" });
    let used = 0;
    const rows = drawers.after.draw(after.index, {
      text(styled) {
        let was = stripStyles(pieces[used++] ?? "");
        if (before.label && after.label) was = was.replace(before.label.written, after.label.written);
        if (was !== stripStyles(styled)) return markWords(was, styled, palette);
        // Only the markup changed, so the markup is shown.
        const [from, to] = [before, after].map((node) => proseOf(node)?.replace(/\s+/g, " "));
        return from && to ? markWords(from, to, palette) : styled;
      },
    });
    // A drawing has no words to mark.
    return { old: used > 0 && used === pieces.length ? [] : old, rows };
  }

  function withNote(rows: readonly PlanRow[], note: string, isNeeded: boolean): readonly PlanRow[] {
    const last = rows.findLastIndex(({ blank }) => !blank);
    const row = rows[last];
    if (!row || note === "") return rows;
    const text = palette.muted(palette.italic(`(${note})`));
    if (!row.wide && widthOf(row.text) + 2 + widthOf(text) <= width)
      return rows.with(last, { ...row, text: `${row.text}  ${text}` });
    return isNeeded
      ? rows.toSpliced(last + 1, 0, ...wrap(text, width).map((each) => ({ ...row, text: each, wide: undefined })))
      : rows;
  }

  return (position) => {
    const change = slots[position]?.change as Change;
    const { before, after, isMoved, isReworded } = change;
    const previous = slots[position - 1]?.change;
    const node = nodeOf(change) as Node;
    const table = "table" in node.content ? tableOf(position, change) : undefined;
    if (!after) {
      const rows = drawers.before.draw(node.index, { table });
      const old = asRemoved(rows, palette);
      return { old: withNote(old, previous?.mark !== "removed" ? "removed" : "", false), rows: [] };
    }

    const { old, rows } =
      before && isReworded && !table
        ? reworded(before, after)
        : { old: [], rows: drawers.after.draw(after.index, { table }) };
    const notes = before && change.mark === "changed" ? formerly(before, after) : [];
    const isNeeded = notes.length > 0 || (isMoved && isReworded);
    if (isMoved && (isNeeded || !previous?.isMoved)) notes.unshift("moved");
    // A fence that has lost its language is no longer a mere border.
    const shown =
      after.content.kind === "fence" && isReworded
        ? rows.map((row) => ({ ...row, blank: row.start < after.start }))
        : rows;
    return {
      old: asRemoved(old, palette),
      rows: withNote(shown, notes.join(", "), isNeeded),
    };
  };
}

export function asRemoved(rows: readonly PlanRow[], palette: Palette): PlanRow[] {
  const paint = (text: string): string => palette.removed(stripStyles(text));
  return rows.map(({ wide, ...row }) => ({
    ...row,
    text: paint(row.text),
    wide: wide && { ...wide, margin: paint(wide.margin), text: paint(wide.text) },
  }));
}

function nodeOf(change: Change | undefined): Node | undefined {
  return change?.after ?? change?.before;
}
