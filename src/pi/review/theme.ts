import type { Theme, ThemeColor } from "@mariozechner/pi-coding-agent";
import { type ColorRole, createPalette, monochromePalette, type Palette } from "../../text/palette.js";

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
  return process.env.NO_COLOR ? monochromePalette : createPalette((role) => theme.getFgAnsi(THEME_COLORS[role]));
}
