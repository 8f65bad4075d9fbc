import { plural } from "../../core/plan-text.js";
import { hasNewReply } from "../../core/threads.js";
import { lazyBlocks } from "../../text/blocks.js";
import { widthOf } from "../../text/cells.js";
import { type Phrase, phrase, plainOf, span, type Words, wrapPhrase } from "../../text/phrase.js";
import type { ThreadedPage } from "../comments/new-replies.js";
import { commentRows, type ThreadRoom } from "../comments/thread-rows.js";
import type { MarkdownRow } from "../kit/content.js";
import type { Page, PageRow, PlacedComment } from "../kit/page.js";
import type { Entry } from "./entry.js";
import { SEPARATOR } from "./report.js";

/** Each entry is one block, and its index serves as its line. */
export interface CheckPage extends Page<MarkdownRow>, ThreadedPage {
  readonly entries: readonly Entry[];
}

/** The threads on the work, by where the check shows them. */
export interface CheckThreads {
  /** Each stands under the entry whose index is its `start`. */
  readonly shown: readonly PlacedComment[];
  /** Those on changed lines are read in the diff, and only counted here. */
  readonly inDiff: readonly PlacedComment[];
}

const NARROWEST_COLUMN = 40;

export function createCheckPage(
  entries: readonly Entry[],
  shown: CheckThreads["shown"],
  inDiff: CheckThreads["inDiff"],
  room: Omit<ThreadRoom, "indent">,
): CheckPage {
  function layOut(line: number): PageRow<MarkdownRow>[] {
    const { lead, head, words, details = [], heading, file } = entries[line] as Entry;
    const margin = " ".repeat(widthOf(plainOf(phrase(lead))));
    const rowOf = (row: Phrase): PageRow<MarkdownRow> => {
      const text = plainOf(row);
      return { start: line, end: line, text, blank: heading !== undefined, shown: { kind: "plan", text, words: row } };
    };
    const wrapped = (first: Words, rest: string, text: Phrase): Phrase[] => {
      const whole = phrase(first, text);
      if (!/\n/.test(plainOf(whole)) && widthOf(plainOf(whole)) <= room.width) return [whole];
      return wrapByParts(text, room.width - rest.length).map((row, index) => phrase(index === 0 ? first : rest, row));
    };
    const count = countOf(inDiff.filter(({ comment }) => comment.file?.path === file?.path));
    const inset = lead ? `${margin}  ` : "";
    const column = " ".repeat(widthOf(plainOf(phrase(lead, head))));
    const hasColumn = head !== undefined && room.width - column.length >= NARROWEST_COLUMN;
    // What runs over from a file or a step must not look like the name of a file.
    const hanging = file || head ? `${margin}    ` : margin;
    const rows = [
      ...(heading === "section" ? [[]] : []),
      ...(hasColumn ? wrapped(phrase(lead, head), column, words) : wrapped(lead, hanging, phrase(head, words, count))),
      ...details.flatMap((detail) => (detail ? wrapped(inset, inset, phrase(detail)) : [])),
    ];
    const threads = shown.filter(({ start }) => start === line);
    return [
      ...rows.map(rowOf),
      ...threads.flatMap((thread) =>
        commentRows(thread, { start: line, end: line }, { ...room, indent: margin.length }),
      ),
    ];
  }

  const blocks = lazyBlocks(entries.length, layOut);
  return {
    ...blocks,
    entries,
    positionOf: (line) => ({ block: Math.min(line, entries.length - 1), row: 0 }),
    follow: (before, line) => follow((before as CheckPage).entries, entries, line),
    withNewReplies: shown.flatMap(({ thread }) => (thread && hasNewReply(thread) ? thread.id : [])),
    replyIn(id) {
      const block = shown.find(({ comment }) => comment.id === id)?.start;
      if (block === undefined) return undefined;
      const rows = blocks.rows(block);
      const reply = rows.findIndex(({ comment, isNewReply }) => comment?.comment.id === id && isNewReply);
      return { block, row: reply === -1 ? rows.findIndex(({ comment }) => comment?.comment.id === id) : reply };
    },
  };
}

/** Where an entry is now: itself, the same file elsewhere, or else the nearest entry above it that is still there. */
export function follow(before: readonly Entry[], after: readonly Entry[], line: number): number {
  const lines = new Map(after.map(({ key }, index) => [key, index]));
  const { key = "", file } = before[line] ?? {};
  const same = lines.get(key) ?? (file ? after.findIndex((entry) => entry.file?.path === file.path) : -1);
  if (same !== -1) return same;
  return lines.get(before.slice(0, line).findLast((entry) => lines.has(entry.key))?.key ?? "") ?? 0;
}

function wrapByParts(words: Phrase, width: number): Phrase[] {
  if (!words.includes(SEPARATOR)) return wrapPhrase(words, width);
  const rows: Phrase[] = [];
  for (const part of words.filter((each) => each !== SEPARATOR)) {
    const longer = rows.length > 0 && phrase(rows.at(-1), SEPARATOR, part);
    if (longer && widthOf(plainOf(longer)) <= width) rows[rows.length - 1] = longer;
    else rows.push([part]);
  }
  return rows.flatMap((row) => wrapPhrase(row, width));
}

function countOf(threads: readonly PlacedComment[]): Words {
  const open = threads.filter(({ thread }) => !thread?.isResolved);
  const isNew = open.some(({ thread }) => thread && hasNewReply(thread));
  return (
    open.length > 0 && [span("quiet", `  ${plural(open.length, "comment")}`), isNew && span("accent", " · new reply")]
  );
}
