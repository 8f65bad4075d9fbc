import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import { type ColorRole, createPalette, monochromePalette, type Palette, tintsFor } from "../../text/palette.js";

const THEME_COLORS: Record<ColorRole, ThemeColor> = {
  accent: "accent",
  muted: "muted",
  border: "borderMuted",
  success: "success",
  warning: "warning",
  error: "error",
  heading: "mdHeading",
  link: "mdLink",
  code: "mdCode",
  quote: "mdQuote",
  bullet: "mdListBullet",
  added: "toolDiffAdded",
  removed: "toolDiffRemoved",
  syntaxComment: "syntaxComment",
  syntaxKeyword: "syntaxKeyword",
  syntaxFunction: "syntaxFunction",
  syntaxString: "syntaxString",
  syntaxNumber: "syntaxNumber",
  syntaxType: "syntaxType",
};

export function paletteOf(theme: Theme): Palette {
  if (process.env.NO_COLOR) return monochromePalette;
  const palette = createPalette((role) => theme.getFgAnsi(THEME_COLORS[role]));
  const lightness = lightnessOf(theme.getBgAnsi("toolSuccessBg"));
  if (lightness === undefined) return palette;
  return { ...palette, tints: tintsFor(lightness > 0.5 ? "light" : "dark", theme.getColorMode() === "truecolor") };
}

/** From 0 to 1. Undefined for the terminal's own colours, which could be anything. */
function lightnessOf(background: string): number | undefined {
  const [, mode, first = 0, green = 0] = background.match(/\d+/g)?.map(Number) ?? [];
  if (mode === 2) return green / 255;
  if (mode !== 5 || first < 16) return undefined;
  // After the cube of six levels come 24 greys.
  return first >= 232 ? (first - 232) / 23 : (Math.floor((first - 16) / 6) % 6) / 5;
}
