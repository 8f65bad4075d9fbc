import { paintFacts } from "../src/review/strings/paint.js";
import { truncate, widthOf } from "../src/text/cells.js";
import type { Paint, Palette } from "../src/text/palette.js";
import type { Phrase } from "../src/text/phrase.js";

interface Titled {
  readonly title: string;
  readonly facts?: readonly Phrase[];
}

/** Facts are dropped from the end before the title gets less than this. */
const TITLE_CELLS = 12;

/** A rule of exactly this width, with the title at its left end and the facts at its right. */
export function titleBar(
  { title, facts = [] }: Titled,
  width: number,
  palette: Palette,
  paintTitle: Paint,
  paintRule: Paint,
): string {
  let right = paintFacts(facts, palette);
  for (let count = facts.length - 1; count > 0 && widthOf(right) > width - TITLE_CELLS; count--) {
    right = paintFacts(facts.slice(0, count), palette);
  }
  right = truncate(right, width);
  const room = width - widthOf(right);
  const left = truncate(title.replaceAll("\n", " "), right ? room - 2 : room);
  const gap = room - widthOf(left);
  const [before, after] = [left ? " " : "", right ? " " : ""];
  const rule = gap > 2 ? before + paintRule("─".repeat(gap - before.length - after.length)) + after : " ".repeat(gap);
  return paintTitle(left) + rule + right;
}

/** The title of the pane that has the focus stands out. */
export function titleColor(hasFocus: boolean, { accent, bold, muted }: Palette): Paint {
  return hasFocus ? (text) => bold(accent(text)) : muted;
}
