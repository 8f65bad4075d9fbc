import { stripStyles, widthOf, wrapExact } from "../cells.js";
import type { ColorRole, Palette } from "../palette.js";
import { grammarFor } from "./grammars.js";
import type { Code } from "./items.js";
import { libraries } from "./libraries.js";

type Node = ReturnType<NonNullable<typeof libraries.refractor>["highlight"]>["children"][number];

/** Long code is highlighted a page at a time, so a comment that spans two pages may lose its colour. */
const PAGE_LINES = 120;
/** Some grammars take quadratic time on a long line. */
const MAX_HIGHLIGHTED_LINE = 400;
const TAB_STOP = 4;

const TOKENS: Partial<Record<ColorRole, string>> = {
  syntaxComment: "comment prolog doctype coord",
  syntaxKeyword: "keyword tag atrule important title",
  syntaxFunction: "function property attr-name key selector",
  syntaxString: "string char regex attr-value url",
  syntaxNumber: "number boolean null constant symbol",
  syntaxType: "class-name builtin type variable",
  added: "inserted",
  removed: "deleted",
};
const ROLES = new Map(
  Object.entries(TOKENS).flatMap(([role, names]) => names.split(" ").map((name) => [name, role as ColorRole])),
);

/** Returns a function that gives one line of a code block, highlighted if its grammar has loaded. */
export function codePainter(palette: Palette): (code: Code, index: number) => string {
  const pages = new Map<Code, string[][]>();
  return (code, index) => {
    const painted = pages.get(code) ?? [];
    pages.set(code, painted);
    const page = Math.floor(index / PAGE_LINES);
    painted[page] ??= paintPage(code.lines.slice(page * PAGE_LINES, (page + 1) * PAGE_LINES), code.language, palette);
    return painted[page][index % PAGE_LINES] ?? "";
  };
}

export function expandTabs(line: string): string {
  if (!line.includes("\t")) return line;
  const fields = line.split("\t");
  const last = fields.pop();
  return fields.map((field) => field + " ".repeat(TAB_STOP - (widthOf(field) % TAB_STOP))).join("") + last;
}

function paintPage(source: readonly string[], language: string, palette: Palette): string[] {
  const lines = source.map(expandTabs);
  const { refractor } = libraries;
  const grammar = grammarFor(language)?.name;
  if (!grammar || !refractor?.registered(grammar)) return lines;
  const text = lines.map((line) => (line.length > MAX_HIGHLIGHTED_LINE ? "" : line)).join("\n");
  const painted = wrapExact(paint(refractor.highlight(text, grammar).children, palette), Number.POSITIVE_INFINITY);
  // A highlighted line is used only if its text is unchanged, so a grammar can never change what the plan says.
  return lines.map((line, index) => (stripStyles(painted[index] ?? "") === line ? (painted[index] ?? "") : line));
}

function paint(nodes: readonly Node[], palette: Palette): string {
  const paintNode = (node: Node): string => {
    if (node.type !== "element") return "value" in node ? node.value : "";
    const text = paint(node.children, palette);
    const role = [node.properties.className]
      .flat()
      .map((name) => ROLES.get(String(name)))
      .find(Boolean);
    return role ? palette[role](text) : text;
  };
  return nodes.map(paintNode).join("");
}
