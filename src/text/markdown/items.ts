import type { MarkedToken, Token, Tokens } from "marked";

/** A quote or a list item, which puts something in front of every row inside it. */
export interface Container {
  readonly parent: Container | undefined;
  readonly kind: "quote" | "entry";
  readonly marker: string;
  /** Index of the item whose first row shows the marker. */
  readonly firstItem: number;
}

export interface Code {
  readonly language: string;
  readonly lines: readonly string[];
}

export interface Table {
  readonly token: Tokens.Table;
  readonly lines: readonly string[];
}

export type Content =
  | { readonly kind: "paragraph" | "literal"; readonly text: string }
  | { readonly kind: "heading"; readonly text: string; readonly depth: number }
  | { readonly kind: "rule" }
  | { readonly kind: "fence"; readonly edge: "top" | "bottom"; readonly info: string }
  | { readonly kind: "code"; readonly code: Code; readonly index: number }
  | { readonly kind: "tableHead"; readonly table: Table }
  | { readonly kind: "tableRow"; readonly table: Table; readonly index: number };

/** The smallest thing a person would comment on, and the unit of lazy layout. */
export interface Item {
  readonly content: Content;
  readonly container: Container | undefined;
  readonly start: number;
  readonly end: number;
  /** Whether an empty row goes before it. */
  readonly spaced: boolean;
}

const ONLY_QUOTE_MARKS = /^[ \t>]*$/;
const BULLETS = ["•", "◦", "▪"];

/** Flattens marked's tree to items in source order. Never empty. */
export function itemsOf(tokens: readonly Token[], text: string): Item[] {
  const items: Item[] = [];
  const sourceLines = text.split("\n");
  let startsSection = false;

  function add(content: Content, container: Container | undefined, start: number, end = start): void {
    const previous = items.at(-1);
    const spaced = previous !== undefined && (startsSection || start > previous.end + 1);
    items.push({ content, container, start, end, spaced });
    startsSection = false;
  }

  /** marked strips markers and indentation from nested tokens but keeps their line ends, so lines can be counted. */
  function addAll(children: readonly Token[], container: Container | undefined, first: number, last: number): void {
    const before = items.length;
    let line = first;
    let firstFree = first;
    let previousType = "";
    for (const token of children) {
      if (token.type !== "space" && token.type !== "checkbox") {
        // After a lazy continuation in a quote, the line end between two tokens is in neither.
        line = Math.max(line, firstFree);
        if (ONLY_QUOTE_MARKS.test(sourceLines[line] ?? "") && !ONLY_QUOTE_MARKS.test(firstLine(token.raw))) line++;
        line = Math.min(line, last);
        const end = Math.min(line + lineEnds(token.raw.trimEnd()), last);
        if (!container) startsSection = token.type !== "def" || previousType !== "def";
        addToken(token as MarkedToken, container, line, end, last);
        firstFree = end + 1;
        previousType = token.type;
      }
      line += lineEnds(token.raw);
    }
    if (items.length === before) add({ kind: "literal", text: "" }, container, first);
  }

  function addToken(token: MarkedToken, parent: Container | undefined, start: number, end: number, last: number): void {
    if (token.type === "paragraph" || token.type === "text") {
      const box = token.tokens?.[0]?.type === "checkbox" ? token.tokens[0].raw : "";
      add({ kind: "paragraph", text: token.text.slice(box.length) }, parent, start, end);
    } else if (token.type === "heading") {
      add({ kind: "heading", text: token.text, depth: token.depth }, parent, start, end);
    } else if (token.type === "hr") {
      add({ kind: "rule" }, parent, start);
    } else if (token.type === "blockquote") {
      addAll(token.tokens, { parent, kind: "quote", marker: "▌", firstItem: items.length }, start, end);
    } else if (token.type === "list") {
      addList(token, parent, start, end);
    } else if (token.type === "code") {
      addCode(token, parent, start, end, last);
    } else if (token.type === "table") {
      const table: Table = { token, lines: token.raw.split("\n") };
      add({ kind: "tableHead", table }, parent, start, Math.min(start + 1, last));
      for (const index of token.rows.keys()) {
        add({ kind: "tableRow", table, index }, parent, Math.min(start + 2 + index, last));
      }
    } else {
      for (const [index, text] of token.raw.trimEnd().split("\n").entries()) {
        add({ kind: "literal", text }, parent, Math.min(start + index, end));
      }
    }
  }

  function addList(list: Tokens.List, parent: Container | undefined, start: number, end: number): void {
    const markers = markersOf(list, parent);
    let line = start;
    for (const [index, entry] of list.items.entries()) {
      const container: Container = { parent, kind: "entry", marker: markers[index] ?? "", firstItem: items.length };
      addAll(entry.tokens, container, line, Math.min(line + lineEnds(entry.raw.replace(/\n$/, "")), end));
      line = Math.min(line + lineEnds(entry.raw), end);
    }
  }

  function addCode(token: Tokens.Code, parent: Container | undefined, start: number, end: number, last: number): void {
    const lines = token.text === "" ? [] : token.text.replace(/\n$/, "").split("\n");
    const fenced = token.codeBlockStyle !== "indented";
    const info = fenced ? (/^ *(?:`+|~+)(.*)/.exec(token.raw)?.[1]?.trim() ?? "") : "";
    const code: Code = { language: /^[\w+#-]*/.exec(info)?.[0] ?? "", lines };
    const first = fenced ? start + 1 : start;
    if (fenced) add({ kind: "fence", edge: "top", info }, parent, start);
    for (const index of lines.keys()) add({ kind: "code", code, index }, parent, Math.min(first + index, last));
    if (fenced && end >= first + lines.length) add({ kind: "fence", edge: "bottom", info: "" }, parent, end);
  }

  addAll(tokens, undefined, 0, sourceLines.length - 1);
  return items;
}

/** Steps keep the numbers they were written with, as feedback cites them; only "1. 1. 1." is counted up. */
function markersOf(list: Tokens.List, parent: Container | undefined): string[] {
  const box = (entry: Tokens.ListItem): string => (entry.checked ? "[x]" : "[ ]");
  if (!list.ordered) {
    let depth = 0;
    for (let outer = parent; outer; outer = outer.parent) if (BULLETS.includes(outer.marker)) depth++;
    return list.items.map((entry) => (entry.task ? box(entry) : (BULLETS[depth % BULLETS.length] ?? "")));
  }
  let labels = list.items.map((entry) => /\d+[.)]/.exec(entry.raw)?.[0] ?? "");
  if (list.start === 1 && labels.every((label) => label === labels[0])) {
    labels = labels.map((label, index) => (index === 0 ? label : `${index + 1}${label.at(-1)}`));
  }
  const widest = labels.reduce((width, label) => Math.max(width, label.length), 0);
  return list.items.map((entry, index) => labels[index]?.padStart(widest) + (entry.task ? ` ${box(entry)}` : ""));
}

function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}

function lineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
