import type { Blocks } from "../text/blocks.js";
import { diffLayout } from "../text/diff/layout.js";
import { diffTexts } from "../text/diff/lines.js";
import { renderedLayout } from "../text/markdown/layout.js";
import { languagesOf, loadLanguages } from "../text/markdown/libraries.js";
import { parsePlan } from "../text/markdown/parse.js";
import { ansiPalette, plainPalette } from "../text/palette.js";
import { rowsFrom, START } from "../text/viewport.js";
import type { PlanInput } from "./plan-input.js";

/** The rendered plan, or with an older one the diff. Styled only for a terminal. */
export async function printed({ plan, old }: PlanInput, askedWidth?: number): Promise<string> {
  if (!old) await loadLanguages(languagesOf(parsePlan(plan.text)));
  const width = askedWidth ?? Math.max(20, process.stdout.columns || 80);
  const palette = process.stdout.isTTY && !process.env.NO_COLOR ? ansiPalette : plainPalette;
  const blocks: Blocks<{ text: string }> = old
    ? diffLayout(diffTexts(old.text, plan.text), width, palette, "unified")
    : renderedLayout(plan.text, width, palette, { proseWidth: askedWidth, isStatic: true });
  return rowsFrom(blocks, START, Infinity)
    .map(({ row }) => `${row.text.trimEnd()}\n`)
    .join("");
}
