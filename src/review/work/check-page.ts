import { lazyBlocks } from "../../text/blocks.js";
import { phrase, plainOf, wrapPhrase } from "../../text/phrase.js";
import type { CheckedFile } from "../../work/files.js";
import type { PlanPage } from "../comments/markdown-page.js";
import { commentRows, type ThreadRoom } from "../comments/thread-rows.js";
import type { MarkdownRow } from "../kit/content.js";
import type { LineRange, Page, PageRow, PlacedComment } from "../kit/page.js";
import type { ReportLine } from "./report.js";

export interface CheckRow extends PageRow<MarkdownRow> {
  readonly file?: CheckedFile | undefined;
}

export interface CheckPage extends Page<MarkdownRow> {
  /** The blocks of the files and the steps, ascending. */
  readonly stops: readonly number[];
}

export interface CheckReport {
  readonly summary: readonly ReportLine[];
  /** By the step's first source line. */
  readonly steps: ReadonlyMap<number, readonly ReportLine[]>;
}

/** Narrower than this, a step's report gives up its margin. */
const NARROW = 30;

/** The summary's lines have the numbers below 0, so that the plan's own keep theirs. */
export function summaryLineOf({ summary }: CheckReport, path: string): number | undefined {
  const index = summary.findIndex(({ file }) => file?.path === path);
  return index === -1 ? undefined : index - summary.length;
}

/** The summary, and then the plan with a report under each step. Comments on files stand in the summary. */
export function createCheckPage(
  plan: PlanPage,
  { summary, steps }: CheckReport,
  onFiles: readonly PlacedComment[],
  room: Omit<ThreadRoom, "indent">,
): CheckPage {
  const underBlock = new Map([...steps].map(([line, lines]) => [plan.positionOf(line).block, lines]));

  function rowsOf({ words, indent = 0, bar, file }: ReportLine, { start, end }: LineRange, margin: number): CheckRow[] {
    const lead = phrase(" ".repeat(room.width < NARROW ? 0 : margin), bar, " ".repeat(indent));
    return wrapPhrase(words, room.width - plainOf(lead).length).map((row) => {
      const shown = phrase(lead, row);
      const text = plainOf(shown);
      return { start, end, text, file, blank: words.length === 0, shown: { kind: "plan", text, words: shown } };
    });
  }

  function layOut(block: number): CheckRow[] {
    const line = summary[block];
    if (line) {
      const lines = { start: block - summary.length, end: block - summary.length };
      const comments = onFiles.filter(({ start }) => start === lines.start);
      const threads = comments.flatMap((comment) => commentRows(comment, lines, { ...room, indent: 4 }));
      return [...rowsOf(line, lines, 0), ...threads.map((row) => ({ ...row, file: line.file }))];
    }
    const rows = plan.rows(block - summary.length);
    const last = rows.findLastIndex(({ blank, comment }) => !blank && !comment);
    const item = rows[last];
    const report = underBlock.get(block - summary.length) ?? [];
    return rows.toSpliced(last + 1, 0, ...report.flatMap((each) => (item ? rowsOf(each, item, 3) : [])));
  }

  return {
    ...lazyBlocks(summary.length + plan.count, layOut),
    positionOf(line) {
      const { block, row } = line < 0 ? { block: line, row: 0 } : plan.positionOf(line);
      return { block: Math.max(0, summary.length + block), row };
    },
    stops: [
      ...summary.flatMap(({ file }, block) => (file && !summary[block - 1]?.file ? block : [])),
      ...[...underBlock.keys()].map((block) => summary.length + block),
    ],
  };
}
