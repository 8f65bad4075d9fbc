import { diffTextWidth, paintDiffRow } from "../../review/strings/diff-rows.js";
import type { Blocks } from "../../text/blocks.js";
import { diffLayout, digitsOf } from "../../text/diff/layout.js";
import { diffTexts, type TextDiff } from "../../text/diff/lines.js";
import { renderedLayout } from "../../text/markdown/layout.js";
import { languagesOf, loadLanguages } from "../../text/markdown/libraries.js";
import { parsePlan } from "../../text/markdown/parse.js";
import { ansiPalette, type Palette, plainPalette } from "../../text/palette.js";
import { rowsFrom, START } from "../../text/viewport.js";
import type { PlanInput } from "../streams/plan-input.js";

/** The rendered plan, or with an older one the diff. Styled only for a terminal. */
export async function printed({ plan, old }: PlanInput, askedWidth?: number): Promise<string> {
  if (!old) await loadLanguages(languagesOf(parsePlan(plan.text)));
  const width = askedWidth ?? Math.max(20, process.stdout.columns || 80);
  const palette = process.stdout.isTTY && !process.env.NO_COLOR ? ansiPalette : plainPalette;
  const rows = old
    ? diffRows(diffTexts(old.text, plan.text), width, palette)
    : allRows(renderedLayout(plan.text, width, palette, { proseWidth: askedWidth, isStatic: true })).map(
        ({ text }) => text,
      );
  return rows.map((row) => `${row.trimEnd()}\n`).join("");
}

function diffRows(diff: TextDiff, width: number, palette: Palette): string[] {
  const digits = digitsOf(diff);
  const layout = diffLayout(diff, width, diffTextWidth(width, digits, false) ?? width, false);
  return allRows(layout).map((row) => paintDiffRow(row, width, digits, palette));
}

function allRows<Row>(blocks: Blocks<Row>): Row[] {
  return rowsFrom(blocks, START, Infinity).map(({ row }) => row);
}
