import { codePainter } from "./markdown/code.js";
import type { Code } from "./markdown/items.js";
import { numberedLayout, type PlanLayout } from "./markdown/layout.js";
import type { Palette } from "./palette.js";
import type { CitedLines } from "./references/mentions.js";
import { visibleWithTabs } from "./visible.js";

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

export function sourceFile(path: string, text: string): SourceFile {
  const shortened = (line: string): string =>
    line.length > LONGEST_LINE
      ? `${line.slice(0, LONGEST_LINE)}… (${line.length - LONGEST_LINE} more characters)`
      : line;
  // The ending names the language, or for a Dockerfile or a Makefile the whole name does.
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  return { text, code: { language, lines: linesOf(text).map((line) => visibleWithTabs(shortened(line))) } };
}

/** A file, highlighted and numbered, with a bar beside the lines that the plan cites. */
export function fileLayout(
  { code }: SourceFile,
  cited: readonly CitedLines[],
  width: number,
  palette: Palette,
): PlanLayout {
  const paint = codePainter(palette);
  const isCited = (line: number): boolean => cited.some(({ start, end }) => line >= start && line <= end);
  const barAt = (line: number): string => (isCited(line) ? `${palette.warning("▐")} ` : "  ");
  return numberedLayout(code.lines.length, (line) => paint(code, line), width, palette, barAt);
}
