import { type Blocks, lazyBlocks, type Position } from "../blocks.js";
import { truncate } from "../cells.js";
import type { PlanLayout, PlanRow, RenderedLayout } from "../markdown/layout.js";
import type { Palette } from "../palette.js";
import { type Alignment, changeTo, isSeen, type Mark } from "./alignment.js";
import { asRemoved, changeDrawer, type DrawnChange } from "./marked-items.js";
import { type Slot, slotsOf } from "./slots.js";
import { type Lines, type Node, nodesIn } from "./structure.js";

/** A removed row has the lines of the item before it. */
export interface MarkedRow extends PlanRow {
  readonly mark?: Mark | undefined;
  /** The lines that a removed row had in the old plan. */
  readonly removed?: Lines;
}

export interface MarkedLayout extends Blocks<MarkedRow> {
  positionOf(line: number): Position;
  /** The blocks at which a changed item, or a run of other marks, begins, ascending. */
  readonly stops: readonly number[];
  /** The block that shows a line of the old plan as removed, or that folds it away. With a key, the block of that fold. */
  removalOf(line: number, fold?: string): number | undefined;
}

/** Sets marks and removed items into the layout of the new plan. Both layouts are rendered, or both are source. */
export function markedLayout(
  alignment: Alignment,
  before: PlanLayout,
  after: PlanLayout,
  width: number,
  palette: Palette,
  unfolded: ReadonlySet<string>,
): MarkedLayout {
  const drawers = isRendered(before) && isRendered(after) && { before: before.drawer, after: after.drawer };
  const blocksOf = (node: Node): Lines => (drawers ? { start: node.index, end: node.index } : node);
  const slots = slotsOf(alignment, blocksOf, after.count, unfolded);
  const drawChange = drawers && changeDrawer(slots, drawers, width, palette);

  function drawSource({ block, follows }: Slot): DrawnChange {
    if (!follows) return { old: [], rows: after.rows(block) };
    return {
      old: asRemoved(before.rows(block), palette),
      rows: [],
    };
  }

  function layOut(position: number): MarkedRow[] {
    const slot = slots[position] as Slot;
    const { change, fold } = slot;
    const { start = 0, end = 0 } = slot.follows ?? change?.after ?? {};
    if (fold) {
      const text = palette.removed(truncate(`${fold.isOpen ? "▾" : "▸"} ${fold.count} more removed`, width));
      return [{ text, start, end, blank: false, mark: "removed", fold: fold.key, removed: change?.before }];
    }
    const { old, rows } = drawChange ? drawChange(position) : drawSource(slot);
    const node = change?.after ?? change?.before;
    // The borders of a code block come and go with it, while those of a table are shared between its rows.
    const isBare = (row: PlanRow): boolean => row.blank && (node?.content.kind !== "fence" || row.start < node.start);
    const removed = (row: PlanRow): MarkedRow => ({
      ...row,
      start,
      end,
      mark: isBare(row) ? undefined : "removed",
      removed: row,
    });
    const marked = (row: PlanRow): MarkedRow => ({ ...row, mark: isBare(row) ? undefined : change?.mark });
    return [...old.map(removed), ...(drawers ? respaced(rows, position) : rows).map(marked)];
  }

  /** When the first entry of a list is removed, the blank row before the list stays before the removed entry. */
  function respaced(rows: readonly PlanRow[], position: number): readonly PlanRow[] {
    const [previous, { change }] = [slots[position - 1], slots[position] as Slot];
    const [gone, node] = [previous?.follows && previous.change?.before, change?.after];
    if (!gone || !node || !rows[0]) return rows;
    const wasSpaced = previous?.fold !== undefined || alignment.before.nodes[gone.index + 1]?.spaced;
    if (node.index === 0 && wasSpaced) return [{ text: "", start: node.start, end: node.start, blank: true }, ...rows];
    return node.spaced && node.entry && gone.container && !(wasSpaced && change?.before) ? rows.slice(1) : rows;
  }

  const blocks = lazyBlocks(slots.length, layOut);
  const positions: number[] = [];
  const stops: number[] = [];
  let lastMark: Mark | undefined;
  for (const [position, { block, change, follows }] of slots.entries()) {
    if (!follows) positions[block] = position;
    if (!change || !isSeen(change)) continue;
    const startsItem = change !== slots[position - 1]?.change;
    const goesOn = change.mark === lastMark || (change.mark === "added" && lastMark === "removed");
    if (change.mark && (change.mark === "changed" ? startsItem : !goesOn)) stops.push(position);
    lastMark = change.mark;
  }
  return {
    ...blocks,
    stops,
    positionOf(line) {
      const block = positions[after.positionOf(line).block] ?? 0;
      return {
        block,
        row: Math.max(
          0,
          blocks.rows(block).findIndex(({ blank, removed }) => !blank && !removed),
        ),
      };
    },
    removalOf(line, fold) {
      const [node] = nodesIn(alignment.before, { start: line, end: line });
      const change = node && changeTo(alignment, node);
      if (!change || change.after) return undefined;
      const shown = slots.findIndex((slot) => (fold ? slot.fold?.key === fold : slot.change === change && !slot.fold));
      const position =
        shown >= 0 ? shown : slots.findLastIndex((slot) => slot.fold && (slot.change?.before?.start ?? 0) <= line);
      return position >= 0 ? position : undefined;
    },
  };
}

/** For a plan that has nothing to be compared with. */
export function unmarked(layout: PlanLayout): MarkedLayout {
  return { ...layout, stops: [], removalOf: () => undefined };
}

function isRendered(layout: PlanLayout): layout is RenderedLayout {
  return "drawer" in layout;
}
