import { cut, rowRanges, stripStyles, wrap } from "../cells.js";
import { codePainter } from "../markdown/code.js";
import type { Code } from "../markdown/items.js";
import { numberedLayout, type PlanLayout } from "../markdown/layout.js";
import type { Palette } from "../palette.js";
import type { Lines } from "../plan/structure.js";
import { visibleWithTabs } from "../visible.js";

export interface SourceFile {
  readonly text: string;
  /** Its lines, safe to draw. */
  readonly code: Code;
}

/** One line of a minified file would fill the pane for pages, and take long to wrap. */
const LONGEST_LINE = 2000;

export function linesOf(fileText: string): string[] {
  return fileText.replace(/\n$/, "").split("\n");
}

/** The ending names the language, or for a Dockerfile or a Makefile the whole name does. */
export function languageOf(path: string): string {
  return path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
}

export function sourceFile(path: string, text: string): SourceFile {
  const shortened = (line: string): string =>
    line.length > LONGEST_LINE
      ? `${line.slice(0, LONGEST_LINE)}… (${line.length - LONGEST_LINE} more characters)`
      : line;
  return {
    text,
    code: { language: languageOf(path), lines: linesOf(text).map((line) => visibleWithTabs(shortened(line))) },
  };
}

/** A file, highlighted and numbered, with a bar beside the lines that the plan cites. */
export function fileLayout({ code }: SourceFile, cited: readonly Lines[], width: number, palette: Palette): PlanLayout {
  const paint = codePainter(palette);
  const isCited = (line: number): boolean => cited.some(({ start, end }) => line >= start && line <= end);
  const barAt = (line: number): string => (isCited(line) ? `${palette.warning("▐")} ` : "  ");
  return numberedLayout(
    code.lines.length,
    (line, room) => wrapIndented(paint(code, line), room),
    width,
    palette,
    barAt,
  );
}

/** The rest of a long line stands further in than its start, so that the code keeps its shape in a narrow pane. */
function wrapIndented(styled: string, room: number): string[] {
  const text = stripStyles(styled);
  const [first, second] = rowRanges(text, room, false);
  if (!first || !second) return [styled];
  const indent = Math.min(text.search(/\S|$/) + 2, Math.floor(room / 3));
  const [start = "", rest = ""] = cut(styled, [first, [second[0], text.length]]);
  return [start, ...wrap(rest, room - indent).map((row) => " ".repeat(indent) + row)];
}
