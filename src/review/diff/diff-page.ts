import { Refusal } from "../../core/refusal.js";
import type { Revision, Round } from "../../core/state.js";
import { lazyBlocks } from "../../text/blocks.js";
import type { DiffLayout, DiffRow } from "../../text/diff/layout.js";
import type { DiffLine } from "../../text/diff/lines.js";
import type { Passage } from "../comments/commenting.js";
import { placeComments } from "../comments/placing.js";
import { commentRows } from "../comments/thread-rows.js";
import type { LineRange, Page, PageRow, PlacedComment } from "../kit/page.js";
import type { Themed } from "../kit/themed.js";

/** One ascending number for each line of a diff, which the page uses in place of old and new line numbers. */
export function numberOf({ oldLine, newLine }: DiffLine): number {
  return oldLine + newLine;
}

function linesIn({ blocks }: DiffLayout, block: number): DiffLine[] {
  const found = blocks[block];
  return found?.kind === "lines" ? [found.right, found.left].filter((line) => line !== undefined) : [];
}

/** The diff with comments set in below their lines. */
export function createDiffPage(
  layout: DiffLayout,
  comments: readonly PlacedComment[],
  indent: number,
  width: number,
  themed: Themed,
): Page<DiffRow> {
  const blockOf = new Map(
    layout.blocks.flatMap((_, block) => linesIn(layout, block).map((line) => [numberOf(line), block])),
  );

  function layOut(block: number): PageRow<DiffRow>[] {
    const [line] = linesIn(layout, block);
    const lines = { start: line ? numberOf(line) : 0, end: line ? numberOf(line) : 0 };
    return [
      ...layout.rows(block).map((shown) => ({ ...lines, shown, text: "", blank: !line })),
      ...comments.flatMap((comment) =>
        blockOf.get(comment.end) === block ? commentRows(comment, lines, { indent, width, themed }) : [],
      ),
    ];
  }

  return { ...lazyBlocks(layout.count, layOut), positionOf: (line) => ({ block: blockOf.get(line) ?? 0, row: 0 }) };
}

/** The open comments on lines that the diff shows, by the page's numbers. One on removed text stands under that text. */
export function placeOnDiff(round: Round, from: Revision, to: Revision, layout: DiffLayout): PlacedComment[] {
  const shown = layout.blocks.flatMap((_, block) => linesIn(layout, block));
  const on = (placed: PlacedComment, covers: (line: DiffLine) => boolean): PlacedComment[] => {
    const numbers = shown.filter(covers).map(numberOf);
    const [start, end] = [numbers[0], numbers.at(-1)];
    return start === undefined || end === undefined ? [] : [{ ...placed, start, end }];
  };
  const within = ({ start, end }: LineRange, line: number): boolean => line >= start && line <= end;

  const onOld = placeComments(round, from)
    .filter(({ comment }) => comment.revision === from.number)
    .flatMap((placed) => on(placed, ({ kind, oldLine }) => kind === "removed" && within(placed, oldLine)));
  const onNew = placeComments(round, to)
    .filter(({ comment, status }) => status !== "gone" && !onOld.some((old) => old.comment.id === comment.id))
    .flatMap((placed) => on(placed, ({ kind, newLine }) => kind !== "removed" && within(placed, newLine)));
  return [...onOld, ...onNew].filter(({ thread }) => !thread?.isResolved);
}

/** What some blocks are about: their lines of the new text, or of the old one when all of them were removed. */
export function passageIn(layout: DiffLayout, first: number, last: number, from: Revision, to: Revision): Passage {
  const lines = Array.from({ length: last - first + 1 }, (_, index) => linesIn(layout, first + index)).flat();
  const kept = lines.filter(({ kind }) => kind !== "removed").map(({ newLine }) => newLine);
  const numbers = kept.length > 0 ? kept : lines.map(({ oldLine }) => oldLine);
  const [start, end] = [numbers[0], numbers.at(-1)];
  if (start === undefined || end === undefined) throw new Refusal("There is no line here.");
  return { revision: kept.length > 0 ? to : from, start, end };
}
