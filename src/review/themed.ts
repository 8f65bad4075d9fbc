import { type PlanLayout, proseRows, renderedLayout, sourceLayout } from "../text/markdown/layout.js";
import type { Palette } from "../text/palette.js";
import type { Alignment } from "../text/plan/alignment.js";
import { type MarkedLayout, markedLayout } from "../text/plan/marked-layout.js";

/**
 * The layouts that style text as they wrap it, bound to one theme.
 * Screens get these in place of a palette, so that they cannot colour anything themselves.
 */
export interface Themed {
  rendered(text: string, width: number, unfolded?: ReadonlySet<string>): PlanLayout;
  /** A short text, such as a reply, as styled rows. */
  prose(text: string, width: number): string[];
  source(text: string, width: number): PlanLayout;
  marked(
    alignment: Alignment,
    before: PlanLayout,
    after: PlanLayout,
    width: number,
    unfolded: ReadonlySet<string>,
  ): MarkedLayout;
}

export function themed(palette: Palette): Themed {
  return {
    rendered: (text, width, unfolded) => renderedLayout(text, width, palette, { unfolded }),
    prose: (text, width) => proseRows(text, width, palette),
    source: (text, width) => sourceLayout(text, width, palette),
    marked: (alignment, before, after, width, unfolded) =>
      markedLayout(alignment, before, after, width, palette, unfolded),
  };
}
