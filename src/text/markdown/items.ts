import type { MarkedToken, Token, Tokens } from "marked";
import { isDrawing } from "./drawing.js";
import type { FrontMatter } from "./front-matter.js";
import { entriesOf } from "./markers.js";
import { fieldsOf, isUnfencedDrawing } from "./paragraphs.js";
import type { DetailsTag } from "./tokenizer.js";

export type Alert = "note" | "tip" | "important" | "warning" | "caution";

/** A quote, a list item or a `<details>` element, which puts something in front of every row inside it. */
export interface Container {
  readonly parent: Container | undefined;
  readonly kind: "quote" | "entry" | "details";
  readonly marker: string;
  /** The character in a task's box. */
  readonly box?: string | undefined;
  readonly alert?: Alert | undefined;
  /** Index of the item whose first row shows the marker. */
  readonly firstItem: number;
}

export interface Code {
  readonly language: string;
  readonly lines: readonly string[];
  /** For a tree or a text diagram, which is never wrapped: the source line where it starts. */
  readonly drawing?: number | undefined;
}

export interface Table {
  readonly token: Tokens.Table;
  readonly lines: readonly string[];
}

export type Content =
  /** `aside` holds the other fields of a todo in the front matter. */
  | { readonly kind: "paragraph"; readonly text: string; readonly aside?: string }
  /** Source text as written: one line of it, or the fields of the front matter. */
  | { readonly kind: "literal" | "fields"; readonly text: string }
  /** The title of an alert, or the summary of a `<details>` element. */
  | { readonly kind: "label"; readonly text: string; readonly alert?: Alert }
  | { readonly kind: "diagram"; readonly code: Code }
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
const ALERT = /^ {0,3}> ?\[!(note|tip|important|warning|caution)\]/i;
/** A longer Mermaid block is left as code: laying it out would hold up a key. */
const MAX_DIAGRAM_LINES = 150;

/** Flattens marked's tree to items in source order. Never empty. */
export function itemsOf(tokens: readonly Token[], text: string, frontMatter?: FrontMatter): Item[] {
  const items: Item[] = [...(frontMatter?.items ?? [])];
  const sourceLines = text.split("\n");
  let startsSection = false;

  function add(content: Content, container: Container | undefined, start: number, end = start): void {
    const previous = items.at(-1);
    const spaced = previous !== undefined && (startsSection || start > previous.end + 1);
    items.push({ content, container, start, end, spaced });
    startsSection = false;
  }

  /** marked strips markers and indentation from nested tokens but keeps their line ends, so lines can be counted. */
  function addAll(children: readonly Token[], parent: Container | undefined, first: number, last: number): void {
    const before = parent ? items.length : 0;
    let container = parent;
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
        const { details, summary = "" } = token as Partial<DetailsTag>;
        if (details === "open") {
          container = { parent: container, kind: "details", marker: "▾", firstItem: items.length };
          add({ kind: "label", text: summary.trim() || "Details" }, container, line, end);
        } else if (details === "close" && container !== parent) container = container?.parent;
        else addToken(token as MarkedToken, container, line, end, last);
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
      addParagraph(token.text.slice(box.length), parent, start, end);
    } else if (token.type === "heading") {
      add({ kind: "heading", text: token.text, depth: token.depth }, parent, start, end);
    } else if (token.type === "hr") {
      add({ kind: "rule" }, parent, start);
    } else if (token.type === "blockquote") {
      const alert = ALERT.exec(token.raw)?.[1]?.toLowerCase() as Alert | undefined;
      addAll(token.tokens, { parent, kind: "quote", marker: "▌", alert, firstItem: items.length }, start, end);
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

  function addParagraph(text: string, parent: Container | undefined, start: number, end: number): void {
    if (parent?.alert && parent.firstItem === items.length) {
      const [title = "", ...body] = text.split("\n");
      add({ kind: "label", text: title.slice(title.indexOf("]") + 1).trim(), alert: parent.alert }, parent, start);
      if (body.length > 0) addParagraph(body.join("\n"), parent, Math.min(start + 1, end), end);
    } else if (isUnfencedDrawing(text)) {
      addLines({ language: "", lines: text.split("\n") }, parent, start, end);
    } else {
      let line = start;
      for (const field of fieldsOf(text)) {
        add({ kind: "paragraph", text: field }, parent, Math.min(line, end), Math.min(line + lineEnds(field), end));
        line += lineEnds(field) + 1;
      }
    }
  }

  function addLines({ language, lines }: Code, parent: Container | undefined, first: number, last: number): void {
    const code: Code = { language, lines, drawing: isDrawing(language, lines) ? first : undefined };
    if (language === "mermaid" && lines.length > 0 && lines.length <= MAX_DIAGRAM_LINES) {
      add({ kind: "diagram", code }, parent, Math.min(first, last), Math.min(first + lines.length - 1, last));
    } else {
      for (const index of lines.keys()) add({ kind: "code", code, index }, parent, Math.min(first + index, last));
    }
  }

  function addList(list: Tokens.List, parent: Container | undefined, start: number, end: number): void {
    let line = start;
    for (const { marker, box, ...entry } of entriesOf(list, parent)) {
      const container: Container = { parent, kind: "entry", marker, box, firstItem: items.length };
      addAll(entry.tokens, container, line, Math.min(line + lineEnds(entry.raw.replace(/\n$/, "")), end));
      line = Math.min(line + lineEnds(entry.raw), end);
    }
  }

  function addCode(token: Tokens.Code, parent: Container | undefined, start: number, end: number, last: number): void {
    const lines = token.text === "" ? [] : token.text.replace(/\n$/, "").split("\n");
    const fenced = token.codeBlockStyle !== "indented";
    const info = fenced ? (/^ *(?:`+|~+)(.*)/.exec(token.raw)?.[1]?.trim() ?? "") : "";
    // Some agents label a fence with the file that it quotes, as in `12:30:src/a.ts`.
    const language = /^(?:\S{0,300}\.(?=\w+$))?([\w+#-]*)/.exec(info.toLowerCase())?.[1] ?? "";
    const first = fenced ? start + 1 : start;
    if (fenced) add({ kind: "fence", edge: "top", info }, parent, start);
    addLines({ language, lines }, parent, first, last);
    if (fenced && end >= first + lines.length) add({ kind: "fence", edge: "bottom", info: "" }, parent, end);
  }

  addAll(tokens, undefined, lineEnds(text.slice(0, frontMatter?.length ?? 0)), sourceLines.length - 1);
  return items;
}

function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
}

function lineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
