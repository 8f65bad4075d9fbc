import { truncate, widthOf, wrap } from "../../text/cells.js";
import type { Paint, Palette } from "../../text/palette.js";
import { joined, type Phrase, paintPhrase, span } from "../../text/phrase.js";
import type { CommentRow, MarkdownRow, NoteBand, TextRow } from "../kit/content.js";

/** Comments have a colour that nothing in a plan's prose has. */
export function commentColor(palette: Palette): Paint {
  return palette.syntaxKeyword;
}

function modelColor(palette: Palette): Paint {
  return palette.syntaxFunction;
}

/** The look of each role that the controller gives to words. */
export function paint(words: Phrase, palette: Palette): string {
  return paintPhrase(words, {
    strong: palette.bold,
    quiet: palette.muted,
    good: palette.success,
    warning: palette.warning,
    accent: palette.accent,
    own: palette.italic,
    added: palette.added,
    changed: palette.warning,
    removed: palette.removed,
    differs: palette.inverse,
  });
}

export function paintFacts(facts: readonly Phrase[], palette: Palette): string {
  return paint(joined(facts, span("quiet", " · ")), palette);
}

export function paintTextRow({ kind, words, isFirst }: TextRow, palette: Palette): string {
  const text = paint(words, palette);
  switch (kind) {
    case "text":
      return text;
    case "title":
      return palette.bold(text);
    case "warning":
      return palette.warning(`${isFirst ? "!" : " "} ${text}`);
    case "quote":
      return palette.muted(`> ${text}`);
  }
}

export function paintComment(row: CommentRow, palette: Palette): string {
  const { indent, speaker, label, words, markdown, isResolved } = row;
  const color = isResolved ? palette.muted : speaker === "model" ? modelColor(palette) : commentColor(palette);
  const name = label && `${label.trim() ? palette.bold(color(label)) : label} `;
  return `${" ".repeat(indent)}${color("┃")} ${name}${markdown ?? paint(words, palette)}`;
}

export function paintPlanRow(row: MarkdownRow | CommentRow, palette: Palette): string {
  if (row.kind === "comment") return paintComment(row, palette);
  return row.words ? paint(row.words, palette) : row.text;
}

/** The model's words, which are `width` cells wide, behind a bar and a label. */
export function paintNote({ rows, hasRule, more }: NoteBand, width: number, palette: Palette): string[] {
  const color = modelColor(palette);
  const ending = more ? palette.muted(` … ${more}`) : "";
  const last = (row: string): string => truncate(wrap(row, Math.max(1, width - widthOf(ending)))[0] + ending, width);
  const drawn = rows.map((row, index) => {
    const label = index === 0 ? palette.bold(color("Model")) : "     ";
    return `${color("┃")} ${label} ${more && index === rows.length - 1 ? last(row) : row}`;
  });
  return hasRule ? [...drawn, palette.border("╌".repeat(width + "┃ Model ".length))] : drawn;
}
