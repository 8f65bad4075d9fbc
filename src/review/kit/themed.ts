import { codePainter } from "../../text/markdown/code.js";
import { panned, type WideRow } from "../../text/markdown/drawing.js";
import type { Code } from "../../text/markdown/items.js";
import { type PlanLayout, proseRows, renderedLayout, sourceLayout } from "../../text/markdown/layout.js";
import type { Palette } from "../../text/palette.js";
import type { Alignment } from "../../text/plan/alignment.js";
import { type MarkedLayout, markedLayout, unmarked } from "../../text/plan/marked-layout.js";
import { badgesFor } from "../../text/references/badges.js";
import type { PlanCheck } from "../../text/references/citations.js";
import { fileLayout, type SourceFile } from "../../text/references/source-file.js";
import type { LineRange } from "./page.js";

/**
 * The layouts that style text as they wrap it, bound to one theme.
 * Screens get these in place of a palette, so that they cannot colour anything themselves.
 */
export interface Themed {
  rendered(text: string, width: number, unfolded?: ReadonlySet<string>): PlanLayout;
  /** A short text, such as a reply, as styled rows. */
  prose(text: string, width: number): string[];
  source(text: string, width: number): PlanLayout;
  /** Its stops are the ranges that the plan cites. */
  file(file: SourceFile, cited: readonly LineRange[], width: number): MarkedLayout;
  /** A few lines, each in the colours of its syntax. */
  code(code: Code): string[];
  panned(row: WideRow, offset: number): string;
  /** The same theme, whose rendered plans also show how their file references stand. */
  withCheck(check: PlanCheck | undefined): Themed;
  marked(
    alignment: Alignment,
    before: PlanLayout,
    after: PlanLayout,
    width: number,
    unfolded: ReadonlySet<string>,
  ): MarkedLayout;
}

export function themed(palette: Palette, check?: PlanCheck): Themed {
  const annotate = check && badgesFor(check.findingOf, palette);
  return {
    rendered: (text, width, unfolded) => renderedLayout(text, width, palette, { unfolded, annotate }),
    prose: (text, width) => proseRows(text, width, palette),
    source: (text, width) => sourceLayout(text, width, palette),
    file: (file, cited, width) => ({
      ...unmarked(fileLayout(file, cited, width, palette)),
      stops: cited.map(({ start }) => Math.min(start, file.code.lines.length - 1)),
    }),
    code(code) {
      const paint = codePainter(palette);
      return code.lines.map((_, line) => paint(code, line));
    },
    panned: (row, offset) => panned(row, offset, palette),
    withCheck: (newCheck) => themed(palette, newCheck),
    marked: (alignment, before, after, width, unfolded) =>
      markedLayout(alignment, before, after, width, palette, unfolded),
  };
}
