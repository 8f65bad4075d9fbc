import { type Blocks, lazyBlocks } from "../blocks.js";
import { cut, rangesOf, truncate, wrap } from "../cells.js";
import { type Phrase, phrase, plainOf, wrapPhrase } from "../phrase.js";
import { visible, visibleWithTabs } from "../visible.js";
import { type Block, blocksOf, type DiffBlocks } from "./blocks.js";
import type { DiffLine, TextDiff } from "./lines.js";
import { changedWords } from "./words.js";

/** One row's worth of a line of the diff. */
export interface DiffPart {
  readonly line: DiffLine;
  readonly words: Phrase;
  /** For source code, the same words in the colours of its syntax. */
  readonly code?: string;
  /** Cells before the words, so that the rest of a long line of code stands further in than its start. */
  readonly indent?: number;
  /** False on the rows that continue a long line. */
  readonly isFirst: boolean;
}

/** `digits` is set where a row's line numbers have a width of their own, as each file of the work has. */
export type DiffRow =
  | { readonly kind: "hunk" | "notice"; readonly text: string }
  | { readonly kind: "gap"; readonly text: string }
  /** The heading of some files, and that of one. */
  | { readonly kind: "group" | "file"; readonly words: Phrase }
  | { readonly kind: "line"; readonly part: DiffPart; readonly digits?: number }
  /** A side-by-side row, with the old text on the left. */
  | { readonly kind: "pair"; readonly left?: DiffPart; readonly right?: DiffPart; readonly digits?: number };

export interface DiffRoom {
  /** For a whole row, and for the text of one line beside its numbers. */
  readonly width: number;
  readonly textWidth: number;
  readonly isSplit: boolean;
  readonly digits?: number;
  /** Set for source code. It gives a line in the colours of its syntax. */
  readonly highlight?: (line: DiffLine) => string;
}

export const SIGNS = { same: " ", added: "+", removed: "-" } as const;
/** One line of a minified file would fill the pane for pages, and take long to wrap. */
const LONGEST_CODE_LINE = 600;
/** How much of such a line is shown before its first change. */
const LEAD = 60;
const DECLARATION_REACH = 200;

/** How many digits the largest line number has. */
export function digitsOf({ lines, added, removed }: TextDiff): number {
  return String(lines.length - Math.min(added, removed)).length;
}

export function diffLayout(
  diff: TextDiff,
  width: number,
  textWidth: number,
  isSplit: boolean,
): Blocks<DiffRow> & DiffBlocks {
  const { blocks, changes } = blocksOf(diff, { isSplit });
  const layOut = (index: number): DiffRow[] => rowsOf(diff, blocks[index] as Block, { width, textWidth, isSplit });
  return { ...lazyBlocks(blocks.length, layOut), blocks, changes };
}

export function rowsOf(diff: TextDiff, block: Block, room: DiffRoom): DiffRow[] {
  const { width, digits } = room;
  if (block.kind === "hunk") return [{ kind: "hunk", text: truncate(visible(block.text), width) }];
  if (block.kind === "gap") return [{ kind: "gap", text: truncate(gapText(diff, block.from, block.to), width) }];
  if (block.kind !== "lines") return wrap(block.text, width).map((text) => ({ kind: "notice", text }));
  const parts = (line: DiffLine | undefined): DiffPart[] =>
    line ? partsOf(line, block.run?.partners.get(line), room, noteOn(diff, line)) : [];
  if (!room.isSplit) return parts(block.left ?? block.right).map((part) => ({ kind: "line", part, digits }));
  const [left, right] = [parts(block.left), parts(block.right)];
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => ({
    kind: "pair",
    left: left[row],
    right: right[row],
    digits,
  }));
}

/** A unified diff with no styles and no final line end. Control characters other than tabs are shown as marks. */
export function unifiedText(diff: TextDiff): string {
  const lines = blocksOf(diff).blocks.map((block) => {
    if (block.kind !== "lines") return "text" in block ? block.text : "";
    const line = block.left ?? block.right;
    return line ? SIGNS[line.kind] + line.text : "";
  });
  return visibleWithTabs(lines.join("\n"));
}

/** Like git, it names the last line that starts at the margin, which mostly declares what the next hunk is in. */
function gapText({ lines }: TextDiff, from: number, to: number): string {
  const count = `⋯ ${to - from} unchanged ${to - from === 1 ? "line" : "lines"}`;
  const isInside = /^\s/.test(lines.slice(to, to + 2).find(({ text }) => text !== "")?.text ?? "");
  const above = isInside ? lines.slice(Math.max(0, to - DECLARATION_REACH), to) : [];
  const declaration = above.findLast(({ kind, text }) => kind !== "removed" && /^[\p{L}_$]/u.test(text));
  return declaration ? `${count} · ${visible(declaration.text.slice(0, 200))}` : count;
}

/** What follows a text's last line break is no line, so a change to it needs words. */
function noteOn({ lines }: TextDiff, line: DiffLine): string | undefined {
  if (line.kind === "same" || line.text !== "") return undefined;
  const otherSide = line.kind === "added" ? "removed" : "added";
  return lines.findLast(({ kind }) => kind !== otherSide) === line
    ? "(the line break at the end of the file)"
    : undefined;
}

function partsOf(
  line: DiffLine,
  partner: DiffLine | undefined,
  { textWidth, highlight }: DiffRoom,
  note?: string,
): DiffPart[] {
  if (highlight && note) {
    return wrapPhrase([{ role: "quiet", text: note }], textWidth).map((words, row) => ({
      line,
      words,
      isFirst: row === 0,
    }));
  }
  const isCut = highlight !== undefined && line.text.length > LONGEST_CODE_LINE;
  const words = isCut ? excerptOf(line, partner) : wordsOf(line.kind, line.text, partner?.text);
  const indent = highlight ? Math.min(plainOf(words).search(/\S|$/) + 1, Math.floor(textWidth / 4)) : 0;
  const [first = [], ...rest] = wrapPhrase(words, textWidth, true);
  const rows = [first, ...(indent > 0 && rest.length > 0 ? wrapPhrase(rest.flat(), textWidth - indent, true) : rest)];
  const code = highlight && !isCut ? cut(highlight(line), rangesOf(rows.map(plainOf))) : [];
  return rows.map((row, index) => ({
    line,
    words: row,
    code: code[index],
    indent: index > 0 ? indent : 0,
    isFirst: index === 0,
  }));
}

/** The part of a very long line in which it first differs from its partner. */
function excerptOf({ kind, text }: DiffLine, partner: DiffLine | undefined): Phrase {
  let same = 0;
  while (partner && same < text.length && text[same] === partner.text[same]) same++;
  const start = same < LONGEST_CODE_LINE - LEAD ? 0 : same - LEAD;
  const end = start + LONGEST_CODE_LINE;
  const leftOut = (count: number): Phrase => (count > 0 ? [{ role: "quiet", text: `[…${count} characters]` }] : []);
  return [
    ...leftOut(start),
    ...wordsOf(kind, text.slice(start, end), partner?.text.slice(start, end)),
    ...leftOut(text.length - end),
  ];
}

function wordsOf(kind: DiffLine["kind"], text: string, partner: string | undefined): Phrase {
  if (partner === undefined) return phrase(text);
  return kind === "removed"
    ? changedWords(visible(text), visible(partner), "removed")
    : changedWords(visible(partner), visible(text), "added");
}
