import { lazyBlocks } from "../../../text/blocks.js";
import { stripStyles, truncate } from "../../../text/cells.js";
import { type ChangeMark, changeMarks, removedAt } from "../../../text/diff/changes.js";
import type { TextDiff } from "../../../text/diff/lines.js";
import type { PlanLayout, PlanRow } from "../../../text/markdown/layout.js";
import { visible } from "../../../text/visible.js";
import type { PlacedComment } from "../../changes.js";
import { commentRows } from "../../comments/rows.js";
import type { MarkdownRow } from "../../content.js";
import type { Layout } from "../../layout.js";
import type { Page, PageRow } from "../../parts/page.js";

/** The laid-out plan with its change marks, and with comments and removed lines set in below their passages. */
export interface PlanPage extends Page<MarkdownRow> {
  /** The source line where each change starts, ascending. */
  readonly changes: readonly number[];
  /** The source lines that `]` and `[` stop at, ascending. */
  readonly stops: readonly number[];
}

type Row = PageRow<MarkdownRow>;

const REMOVED_ROWS_SHOWN = 4;

export function createPage(
  layout: PlanLayout,
  diff: TextDiff | undefined,
  comments: readonly PlacedComment[],
  width: number,
  gutters: Layout["gutters"],
): PlanPage {
  const marks: ReadonlyMap<number, ChangeMark> = diff ? changeMarks(diff) : new Map();
  const blockOf = (line: number): number => layout.positionOf(line).block;

  function layOut(block: number): Row[] {
    const rows = layout.rows(block);
    const item = itemOf(block);
    const kinds = new Set(item && marksOf(block, item).map(([, mark]) => mark));
    const mark = kinds.has("changed") ? "changed" : kinds.has("added") ? "added" : undefined;
    const notes = comments.flatMap((comment) =>
      item && blockOf(comment.end) === block
        ? commentRows(comment, item, indentOf(item, width), width - gutters.comment)
        : [],
    );
    return rows
      .map((row): Row => ({ ...row, shown: { kind: "plan", text: row.text, mark: row.blank ? undefined : mark } }))
      .concat(lossesAfter(block))
      .toSpliced(rows.findLastIndex(({ blank }) => !blank) + 1, 0, ...notes);
  }

  /** A block's last row with content. The border that closes a code box is a block without one. */
  function itemOf(block: number): PlanRow | undefined {
    return block >= 0 && block < layout.count ? layout.rows(block).findLast(({ blank }) => !blank) : undefined;
  }

  /** What was removed after an item stands below it, and outside the box that the item may close. */
  function lossesAfter(block: number): Row[] {
    if (!diff || (block + 1 < layout.count && !itemOf(block + 1))) return [];
    const owner = itemOf(block) ? block : block - 1;
    const item = itemOf(owner);
    if (!item) return [];
    const lost = marksOf(owner, item).flatMap(([line, mark]) =>
      mark === "removed" ? removedAt(diff, line, line) : [],
    );
    return removedRows(lost, width).map((text) => ({
      ...item,
      text,
      isAfterPassage: true,
      shown: { kind: "removed", text, mark: "removed" },
    }));
  }

  /** Marks on the item's lines, and on lines around it that draw nothing themselves, such as a code fence. */
  function marksOf(block: number, item: PlanRow): [number, ChangeMark][] {
    const found: [number, ChangeMark][] = [];
    if (marks.size === 0) return found;
    const belongs = (line: number): boolean => line >= 0 && line < (diff?.lines.length ?? 0) && blockOf(line) === block;
    let line = item.start;
    while (belongs(line - 1)) line--;
    for (; line <= item.end || belongs(line); line++) {
      const mark = marks.get(line);
      if (mark) found.push([line, mark]);
    }
    return found;
  }

  const changes = [...marks].flatMap(([line, mark]) => (mark === "removed" || !marks.has(line - 1) ? line : []));
  return {
    ...lazyBlocks(layout.count, layOut),
    positionOf: (line) => layout.positionOf(line),
    changes,
    stops: [...changes, ...comments.map(({ end }) => end)].sort((a, b) => a - b),
  };
}

function removedRows(lines: readonly string[], width: number): string[] {
  const shown = lines.length > REMOVED_ROWS_SHOWN ? lines.slice(0, REMOVED_ROWS_SHOWN - 1) : lines;
  const rows = shown.map((line) => `removed: ${visible(line.trim()) || "a blank line"}`);
  if (shown.length < lines.length) rows.push(`removed: ${lines.length - shown.length} more lines`);
  return rows.map((row) => truncate(row, width));
}

/** A comment lines up with its item, as long as that leaves it room. */
function indentOf({ text }: PlanRow, width: number): number {
  return Math.min(Math.max(0, stripStyles(text).search(/\S/)), Math.floor(width / 4));
}
