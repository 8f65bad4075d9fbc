import { type Blocks, firstWhere, lazyBlocks, type Position } from "../blocks.js";
import { widthOf, wrapExact } from "../cells.js";
import type { Palette } from "../palette.js";
import { visibleWithTabs } from "../visible.js";
import { expandTabs } from "./code.js";
import { plainText } from "./inline.js";
import type { Item } from "./items.js";
import { type ParsedPlan, parse, parsePlan } from "./parse.js";
import { type DrawOptions, type ItemDrawer, isBorder, itemDrawer, type PlanRow } from "./rows.js";

export type { PlanRow };

export interface PlanLayout extends Blocks<PlanRow> {
  /** The first non-blank row of the item that holds a source line, or else of the next item, or else of the last. */
  positionOf(line: number): Position;
  /** The block of that position, found without laying it out. */
  blockOf(line: number): number;
}

/** Block N is item N of the parsed plan. */
export interface RenderedLayout extends PlanLayout {
  readonly drawer: ItemDrawer;
}

export interface OutlineEntry {
  readonly depth: number;
  /** Unstyled and safe to draw. */
  readonly title: string;
  readonly line: number;
}

/** The plan as formatted Markdown, one block for each paragraph, heading, table row or line of code. */
export function renderedLayout(
  text: string,
  width: number,
  palette: Palette,
  options: DrawOptions = {},
): RenderedLayout {
  const plan = parsePlan(text);
  const drawer = itemDrawer(plan, width, palette, options);
  const blocks = lazyBlocks(plan.items.length, drawer.draw);
  return {
    ...blocks,
    drawer,
    blockOf: (line) => itemAt(plan.items, line),
    positionOf(line) {
      const block = itemAt(plan.items, line);
      const row = blocks.rows(block).findIndex(({ blank }) => !blank);
      return { block, row: Math.max(0, row) };
    },
  };
}

/** Any Markdown as finished rows, with nothing folded or cut. */
export function proseRows(text: string, width: number, palette: Palette): string[] {
  const parsed = parse(text);
  const drawer = itemDrawer(parsed, Math.max(1, width), palette, { isStatic: true });
  return parsed.items.flatMap((_, index) => drawer.draw(index).map((row) => row.text));
}

/** The plan as written, one block for each line. Empty lines are lines like any other: no row is `blank`. */
export function sourceLayout(text: string, width: number, palette: Palette): PlanLayout {
  const lines = text.split("\n");
  return numberedLayout(
    lines.length,
    (line, room) => wrapExact(expandTabs(visibleWithTabs(lines[line] ?? "")), room),
    width,
    palette,
  );
}

/** Lines that are safe to draw, each behind its number and whatever `separator` gives. */
export function numberedLayout(
  count: number,
  rowsOf: (line: number, room: number) => string[],
  width: number,
  palette: Palette,
  separator = (_line: number): string => " ",
): PlanLayout {
  const digits = String(count).length;
  const blocks = lazyBlocks(count, (line): PlanRow[] =>
    rowsOf(line, width - digits - widthOf(separator(line))).map((row, index) => ({
      text: palette.muted((index === 0 ? String(line + 1) : "↪").padStart(digits)) + separator(line) + row,
      start: line,
      end: line,
      blank: false,
    })),
  );
  const blockOf = (line: number): number => Math.max(0, Math.min(line, count - 1));
  return { ...blocks, blockOf, positionOf: (line) => ({ block: blockOf(line), row: 0 }) };
}

const outlines = new WeakMap<ParsedPlan, readonly OutlineEntry[]>();

export function outlineOf(text: string): readonly OutlineEntry[] {
  const plan = parsePlan(text);
  const outline =
    outlines.get(plan) ??
    plan.items.flatMap(({ content, start }) =>
      content.kind === "heading" ? { depth: content.depth, title: plainText(plan, content.text), line: start } : [],
    );
  outlines.set(plan, outline);
  return outline;
}

function itemAt(items: readonly Item[], line: number): number {
  let low = firstWhere(items, ({ end }) => end >= line);
  for (let item = items[low]; item; item = items[++low]) if (!isBorder(item, low)) return low;
  const last = items.findLastIndex((item, index) => !isBorder(item, index));
  return Math.max(0, last);
}
