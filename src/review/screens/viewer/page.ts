import { lazyBlocks } from "../../../text/blocks.js";
import { stripStyles } from "../../../text/cells.js";
import type { MarkedLayout, MarkedRow } from "../../../text/plan/marked-layout.js";
import type { PlacedComment } from "../../changes.js";
import { commentRows } from "../../comments/rows.js";
import type { MarkdownRow } from "../../content.js";
import type { Layout } from "../../layout.js";
import type { Page, PageRow } from "../../parts/page.js";

/** The laid-out plan with its change marks, and with comments set in below their passages. */
export interface PlanPage extends Page<MarkdownRow> {
  /** The blocks that `]` and `[` stop at, ascending. */
  readonly stops: readonly number[];
}

type Row = PageRow<MarkdownRow>;

export function createPage(
  layout: MarkedLayout,
  comments: readonly PlacedComment[],
  width: number,
  gutters: Layout["gutters"],
): PlanPage {
  const commentBlocks = comments.map(
    ({ end, removedLine }) =>
      (removedLine === undefined ? undefined : layout.removalOf(removedLine)) ?? layout.positionOf(end).block,
  );

  function layOut(block: number): Row[] {
    const rows = layout.rows(block);
    const last = rows.findLastIndex(({ blank }) => !blank);
    const item = rows[last];
    const notes = comments.flatMap((comment, index) =>
      item && commentBlocks[index] === block
        ? commentRows(comment, item, indentOf(item, width), width - gutters.comment)
        : [],
    );
    return rows
      .map(
        (row): Row => ({ ...row, shown: { kind: row.removed ? "removed" : "plan", text: row.text, mark: row.mark } }),
      )
      .toSpliced(last + 1, 0, ...notes);
  }

  return {
    ...lazyBlocks(layout.count, layOut),
    positionOf: (line) => layout.positionOf(line),
    removalOf: (line, fold) => layout.removalOf(line, fold),
    stops: [...layout.stops, ...commentBlocks].sort((a, b) => a - b),
  };
}

/** A comment lines up with its item, as long as that leaves it room. */
function indentOf({ text }: MarkedRow, width: number): number {
  return Math.min(Math.max(0, stripStyles(text).search(/\S/)), Math.floor(width / 4));
}
