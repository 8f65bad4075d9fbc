import { DEFAULT_THEME, highlight, supportsLanguage, type Theme } from "cli-highlight";
import { stripStyles, widthOf, wrapExact } from "../cells.js";
import type { Paint, Palette } from "../palette.js";
import type { Code } from "./items.js";

/** Long code is highlighted a page at a time, so a comment that spans two pages may lose its colour. */
const PAGE_LINES = 120;
/** Some grammars take quadratic time on a long line. */
const MAX_HIGHLIGHTED_LINE = 400;
/** These grammars guess the language of a body, which loads every other grammar. */
const GUESSING = /^https?$/i;
const TAB_STOP = 4;

/** Returns a function that gives one line of a code block, highlighted. */
export function codePainter(palette: Palette): (code: Code, index: number) => string {
  const theme = themeOf(palette);
  const pages = new Map<Code, string[][]>();
  return (code, index) => {
    const painted = pages.get(code) ?? [];
    pages.set(code, painted);
    const page = Math.floor(index / PAGE_LINES);
    painted[page] ??= paintPage(code.lines.slice(page * PAGE_LINES, (page + 1) * PAGE_LINES), code.language, theme);
    return painted[page][index % PAGE_LINES] ?? "";
  };
}

export function expandTabs(line: string): string {
  if (!line.includes("\t")) return line;
  const fields = line.split("\t");
  const last = fields.pop();
  return fields.map((field) => field + " ".repeat(TAB_STOP - (widthOf(field) % TAB_STOP))).join("") + last;
}

function paintPage(source: readonly string[], language: string, theme: Theme | undefined): string[] {
  const lines = source.map(expandTabs);
  if (!theme || GUESSING.test(language) || !supportsLanguage(language)) return lines;
  const text = lines.map((line) => (line.length > MAX_HIGHLIGHTED_LINE ? "" : line)).join("\n");
  try {
    const painted = wrapExact(highlight(text, { language, theme, ignoreIllegals: true }), Number.POSITIVE_INFINITY);
    // The highlighter goes through HTML and back: take only the lines that came out as they went in.
    return lines.map((line, index) => (stripStyles(painted[index] ?? "") === line ? (painted[index] ?? "") : line));
  } catch {
    return lines;
  }
}

function themeOf(palette: Palette): Theme | undefined {
  const roles: [Paint, string][] = [
    [palette.syntaxComment, "comment doctag meta quote"],
    [palette.syntaxKeyword, "keyword name section bullet"],
    [palette.syntaxFunction, "title attr attribute selector"],
    [palette.syntaxString, "string regexp link code"],
    [palette.syntaxNumber, "number literal symbol"],
    [palette.syntaxType, "type built_in variable"],
    [palette.added, "addition"],
    [palette.removed, "deletion"],
  ];
  if (roles.every(([paint]) => paint("x") === "x")) return undefined;
  // A class left out would get cli-highlight's own colour, which depends on the environment.
  return Object.fromEntries([
    ...Object.keys(DEFAULT_THEME).map((name) => [name, (text: string) => text]),
    ...roles.flatMap(([paint, names]) => names.split(" ").map((name) => [name, paint])),
  ]);
}
