import { type Blocks, lazyBlocks, type Position } from "../../../text/blocks.js";
import { stripStyles, truncate, wrap } from "../../../text/cells.js";
import { type ChangeMark, changeMarks, removedAt, type TextDiff } from "../../../text/diff/lines.js";
import type { PlanLayout, PlanRow } from "../../../text/markdown/layout.js";
import type { Palette } from "../../../text/palette.js";
import { visible } from "../../../text/visible.js";
import { FATES, type PlacedComment } from "../../changes.js";
import type { ViewerRow } from "../../view.js";

export interface PageRow extends PlanRow {
  readonly kind: ViewerRow["kind"];
  readonly mark?: ChangeMark;
  readonly comment?: PlacedComment;
}

/** The laid-out plan with its change marks, and with comments and removed lines set in below their passages. */
export interface Page extends Blocks<PageRow> {
  positionOf(line: number): Position;
  /** The source lines that `]` and `[` stop at, ascending. */
  readonly stops: readonly number[];
}

const REMOVED_ROWS_SHOWN = 4;

export function createPage(
  layout: PlanLayout,
  diff: TextDiff | undefined,
  comments: readonly PlacedComment[],
  width: number,
  palette: Palette,
): Page {
  const marks: ReadonlyMap<number, ChangeMark> = diff ? changeMarks(diff) : new Map();
  const blockOf = (line: number): number => layout.positionOf(line).block;

  function layOut(block: number): PageRow[] {
    const rows = layout.rows(block);
    const item = itemOf(block);
    const kinds = new Set(item && marksOf(block, item).map(([, mark]) => mark));
    const mark = kinds.has("changed") ? "changed" : kinds.has("added") ? "added" : undefined;
    const notes = comments.flatMap((comment) =>
      item && blockOf(comment.end) === block
        ? commentRows(comment, indentOf(item, width), width, palette).map(
            (text): PageRow => ({ ...item, text, kind: "comment", comment }),
          )
        : [],
    );
    return rows
      .map((row): PageRow => ({ ...row, kind: "plan", mark: row.blank ? undefined : mark }))
      .concat(lossesAfter(block))
      .toSpliced(rows.findLastIndex(({ blank }) => !blank) + 1, 0, ...notes);
  }

  /** A block's last row with content. The border that closes a code box is a block without one. */
  function itemOf(block: number): PlanRow | undefined {
    return block >= 0 && block < layout.count ? layout.rows(block).findLast(({ blank }) => !blank) : undefined;
  }

  /** What was removed after an item stands below it, and outside the box that the item may close. */
  function lossesAfter(block: number): PageRow[] {
    if (!diff || (block + 1 < layout.count && !itemOf(block + 1))) return [];
    const owner = itemOf(block) ? block : block - 1;
    const item = itemOf(owner);
    if (!item) return [];
    const lost = marksOf(owner, item).flatMap(([line, mark]) =>
      mark === "removed" ? removedAt(diff, line, line) : [],
    );
    return removedRows(lost, width, palette).map((text) => ({ ...item, text, kind: "removed", mark: "removed" }));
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

  const runStarts = [...marks].flatMap(([line, mark]) => (mark === "removed" || !marks.has(line - 1) ? line : []));
  return {
    ...lazyBlocks(layout.count, layOut),
    positionOf: (line) => layout.positionOf(line),
    stops: [...runStarts, ...comments.map(({ end }) => end)].sort((a, b) => a - b),
  };
}

function removedRows(lines: readonly string[], width: number, palette: Palette): string[] {
  const shown = lines.length > REMOVED_ROWS_SHOWN ? lines.slice(0, REMOVED_ROWS_SHOWN - 1) : lines;
  const rows = shown.map((line) => `removed: ${visible(line.trim()) || "a blank line"}`);
  if (shown.length < lines.length) rows.push(`removed: ${lines.length - shown.length} more lines`);
  return rows.map((row) => palette.removed(truncate(row, width)));
}

/** A comment lines up with its item, as long as that leaves it room. */
function indentOf({ text }: PlanRow, width: number): number {
  return Math.min(Math.max(0, stripStyles(text).search(/\S/)), Math.floor(width / 4));
}

function commentRows(
  { comment, state, status, passage, start, end }: PlacedComment,
  indent: number,
  width: number,
  palette: Palette,
): string[] {
  const paintFate = status === "same" ? palette.warning : palette.success;
  const facts = [
    ...(end > start ? [palette.muted(`lines ${start + 1}-${end + 1}`)] : []),
    (state === "unfinished" ? palette.warning : palette.muted)(state),
    ...(status ? [paintFate(FATES[status])] : []),
  ];
  const text = `${palette.accent(visible(comment.text))}  ${facts.join(palette.muted(" · "))}`;
  const room = width - indent - 2;
  const quote = passage ? [palette.muted(truncate(`on: ${visible(passage.trim().replace(/\s+/g, " "))}`, room))] : [];
  return [...wrap(text, room), ...quote].map((row) => `${" ".repeat(indent)}${palette.accent("┃")} ${row}`);
}
