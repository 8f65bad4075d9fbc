import { type PlanLayout, renderedLayout, sourceLayout } from "../text/markdown/layout.js";
import type { Palette } from "../text/palette.js";

/**
 * The layouts that style text as they wrap it, bound to one theme.
 * Screens get these in place of a palette, so that they cannot colour anything themselves.
 */
export interface Themed {
  rendered(text: string, width: number): PlanLayout;
  source(text: string, width: number): PlanLayout;
}

export function themed(palette: Palette): Themed {
  return {
    rendered: (text, width) => renderedLayout(text, width, palette),
    source: (text, width) => sourceLayout(text, width, palette),
  };
}
