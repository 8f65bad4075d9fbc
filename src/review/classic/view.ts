import { highlight, padEnd, truncate, widthOf } from "../../text/cells.js";
import { type DiffPart, SIGNS } from "../../text/diff/layout.js";
import type { Palette } from "../../text/palette.js";
import { type Phrase, paintPhrase } from "../../text/phrase.js";
import type { ChoiceList, CommentRow, DiffContent, NoteBand, PlanContent, TextRow } from "../kit/content.js";
import type { Pane } from "../kit/snapshot.js";
import { ONE_SCREEN } from "./layout.js";
import type { DialogView, View, ViewerRow } from "./types.js";

/** A pane as finished strings. Our own components never use this: they draw the typed rows. */
export function classicView({ title, facts, status, search, content, room }: Pane, palette: Palette): View {
  const heading = { title, facts: facts?.map((fact) => paint(fact, palette)), status };
  switch (content.kind) {
    case "plan":
      return {
        ...heading,
        screen: "viewer",
        rows: [
          ...(content.note ? noteRows(content.note, room.columns - ONE_SCREEN.gutters.note, palette) : []),
          ...viewerRows(content, palette),
        ],
        search,
      };
    case "diff":
      return { ...heading, screen: "diff", rows: diffRows(content, room.columns - ONE_SCREEN.gutters.diff, palette) };
    case "help":
      return { ...heading, screen: "help", rows: content.rows.map((row) => paint(row, palette)) };
    case "prose":
      return { ...heading, screen: "help", rows: content.rows };
    case "editor":
      return { ...heading, screen: "editor", field: content.field };
    case "form": {
      const context = content.about.map((row) => textRow(row, palette));
      return { ...heading, screen: "form", context, label: content.label, field: content.field };
    }
    case "approval":
      return { ...heading, screen: "approval", step: content.step, ...dialog(content, palette) };
    case "menu":
      return { ...heading, screen: "menu", ...dialog(content, palette) };
    case "outline": {
      const choices = content.rows.map(({ depth, title, isCurrent }) => ({
        text: truncate("  ".repeat(depth) + title, room.columns - ONE_SCREEN.gutters.choice),
        isSelected: isCurrent,
        isFirst: true,
      }));
      return { ...heading, screen: "menu", text: [], choices };
    }
    case "blank":
      return { ...heading, screen: "blank" };
  }
}

function paint(words: Phrase, palette: Palette): string {
  const { bold, muted, success, warning, accent, added, removed, inverse } = palette;
  return paintPhrase(words, {
    ...{ strong: bold, quiet: muted, good: success, warning, accent, own: accent },
    ...{ added, changed: warning, removed, differs: inverse },
  });
}

function textRow({ kind, words, isFirst }: TextRow, palette: Palette): string {
  const text = paint(words, palette);
  if (kind === "warning") return palette.warning(`${isFirst ? "!" : " "} ${text}`);
  return kind === "quote" ? palette.muted(`> ${text}`) : kind === "title" ? palette.bold(text) : text;
}

function dialog({ text, choices }: ChoiceList, palette: Palette): DialogView {
  return {
    text: text.map((row) => textRow(row, palette)),
    choices: choices.map(({ words, isSelected, isFirst }) => ({ text: paint(words, palette), isSelected, isFirst })),
  };
}

function commentRow({ indent, label, words, markdown }: CommentRow, palette: Palette): string {
  return `${" ".repeat(indent)}${palette.accent("┃")} ${label && `${palette.bold(label)} `}${markdown ?? paint(words, palette)}`;
}

function noteRows({ rows, hasRule, more }: NoteBand, width: number, palette: Palette): ViewerRow[] {
  const ending = more && !hasRule ? ` ${palette.muted(more)}` : "";
  const fitted = (row: string): string => truncate(truncate(row, Math.max(1, width - widthOf(ending))) + ending, width);
  const lines = rows.map(
    (row, index) => `${palette.accent("┃")} ${index === 0 ? palette.bold("Model") : "     "} ${fitted(row)}`,
  );
  return [...lines, ...(hasRule ? [palette.muted(more ?? "")] : [])].map((text) => ({
    kind: "comment",
    text,
    isCursor: false,
    isSelected: false,
  }));
}

function viewerRows({ rows, query }: PlanContent, palette: Palette): ViewerRow[] {
  return rows.map(({ row, isCursor, isSelected }) => {
    if (row.kind === "comment") return { kind: row.kind, text: commentRow(row, palette), isCursor, isSelected };
    const text = highlight(row.text, query, palette.inverse);
    return { kind: row.kind, text, mark: row.mark === "moved" ? "changed" : row.mark, isCursor, isSelected };
  });
}

function diffRows({ rows, digits }: DiffContent, width: number, palette: Palette): string[] {
  const side = (part: DiffPart | undefined, ...columns: ("oldLine" | "newLine")[]): string => {
    if (!part) return "";
    const { line, words, isFirst } = part;
    const absent = line.kind === "added" ? "oldLine" : line.kind === "removed" && "newLine";
    const numbers = columns.map((column) =>
      (isFirst && column !== absent ? `${line[column] + 1}` : "").padStart(digits),
    );
    const text = `${SIGNS[line.kind]} ${paint(words, palette)}`;
    return `${palette.muted(numbers.join(" "))} ${line.kind === "same" ? text : palette[line.kind](text)}`;
  };
  return rows.map(({ row, isCursor, isSelected }) => {
    const pointer = palette.accent(isCursor ? "❯" : isSelected ? "▌" : " ");
    if (row.kind === "comment") return pointer + commentRow(row, palette);
    if (row.kind === "line") return pointer + side(row.part, "oldLine", "newLine");
    if (row.kind !== "pair") return pointer + (row.kind === "hunk" ? palette.accent : palette.muted)(row.text);
    const left = padEnd(side(row.left, "oldLine"), Math.floor((width - 3) / 2));
    return `${pointer}${left} ${palette.border("│")} ${side(row.right, "newLine")}`;
  });
}
