import { hasNewReply } from "../../core/threads.js";
import { lazyBlocks, type Position } from "../../text/blocks.js";
import { stripStyles } from "../../text/cells.js";
import type { MarkedLayout, MarkedRow } from "../../text/plan/marked-layout.js";
import type { MarkdownRow } from "../kit/content.js";
import type { Layout } from "../kit/layout.js";
import type { Page, PageRow, PlacedComment } from "../kit/page.js";
import type { Themed } from "../kit/themed.js";
import type { ThreadedPage } from "./new-replies.js";
import { commentRows } from "./thread-rows.js";

/** The laid-out plan with its change marks, and with comments set in below their passages. */
export interface PlanPage extends Page<MarkdownRow>, ThreadedPage {
  /** The blocks that `]` and `[` stop at, ascending. */
  readonly stops: readonly number[];
}

type Row = PageRow<MarkdownRow>;

export function createPage(
  layout: MarkedLayout,
  comments: readonly PlacedComment[],
  width: number,
  gutters: Layout["gutters"],
  themed: Themed,
  unfolded: ReadonlySet<string>,
): PlanPage {
  const commentBlocks = comments.map(
    ({ end, removedLine }) =>
      (removedLine === undefined ? undefined : layout.removalOf(removedLine)) ?? layout.blockOf(end),
  );

  function layOut(block: number): Row[] {
    const rows = layout.rows(block);
    const last = rows.findLastIndex(({ blank }) => !blank);
    const item = rows[last];
    const notes = comments.flatMap((comment, index) =>
      item && commentBlocks[index] === block
        ? commentRows(comment, item, {
            indent: indentOf(rows.find(({ blank }) => !blank) ?? item, width),
            width: width - gutters.comment,
            themed,
            unfolded,
          })
        : [],
    );
    return rows
      .map(
        (row): Row => ({ ...row, shown: { kind: row.removed ? "removed" : "plan", text: row.text, mark: row.mark } }),
      )
      .toSpliced(last + 1, 0, ...notes);
  }

  const blocks = lazyBlocks(layout.count, layOut);
  function replyIn(id: string): Position | undefined {
    const block = commentBlocks[comments.findIndex(({ comment }) => comment.id === id)];
    if (block === undefined) return undefined;
    const rows = blocks.rows(block).flatMap((row, index) => (row.comment?.comment.id === id ? { ...row, index } : []));
    return { block, row: (rows.find(({ isNewReply }) => isNewReply) ?? rows[0])?.index ?? 0 };
  }

  const openComments = commentBlocks.filter((_, index) => !comments[index]?.thread?.isResolved);
  return {
    ...blocks,
    replyIn,
    withNewReplies: comments.flatMap(({ thread }) => (thread && hasNewReply(thread) ? thread.id : [])),
    positionOf: (line) => layout.positionOf(line),
    removalOf: (line, fold) => layout.removalOf(line, fold),
    stops: [...layout.stops, ...openComments].sort((a, b) => a - b),
  };
}

/** A comment lines up with its item, as long as that leaves it room. */
function indentOf({ text }: MarkedRow, width: number): number {
  return Math.min(Math.max(0, stripStyles(text).search(/\S/)), Math.floor(width / 4));
}
