// The look of a diff's rows, without React, so that `plan-review --print` can use it too.

import { cut, highlight, padEnd, rangesOf, widthOf } from "../../text/cells.js";
import { type DiffPart, type DiffRow, SIGNS } from "../../text/diff/layout.js";
import type { Palette } from "../../text/palette.js";
import { plainOf } from "../../text/phrase.js";
import { paint } from "./paint.js";

/** Narrower than this, a diff is unified and has one column of line numbers. */
const ROOMY_WIDTH = 40;
/** A space, the sign and another space. */
const SIGN_CELLS = 3;
const DIVIDER_CELLS = 3;

export function diffTextWidth(width: number, digits: number, isSplit: boolean): number | undefined {
  if (width < ROOMY_WIDTH) return isSplit ? undefined : width - digits - SIGN_CELLS;
  return (isSplit ? halfOf(width) - digits : width - 2 * digits - 1) - SIGN_CELLS;
}

/** `+` and `-` carry the meaning, so the diff can be read without colour. */
export function paintDiffRow(row: DiffRow, width: number, digits: number, palette: Palette, query = ""): string {
  const ownDigits = ("digits" in row && row.digits) || digits;
  const number = (line: number | false): string => (line === false ? "" : String(line + 1)).padStart(ownDigits);
  const paintPart = (part: DiffPart, numbers: string, cells: number): string => {
    const { line, isFirst, code, indent = 0 } = part;
    const gutter = isFirst ? numbers : "↪".padStart(numbers.length);
    const text = " ".repeat(indent) + highlight(paintText(part, palette), query, palette.inverse);
    if (line.kind === "same") return `${palette.muted(gutter)}   ${text}`;
    const [color, tint, sign] = [palette[line.kind], palette.tints?.[line.kind], SIGNS[line.kind]];
    if (tint) return tint.line(padEnd(`${color(`${gutter} ${sign}`)} ${text}`, cells));
    // Without a background, the sign alone must tell coloured code from its context.
    if (code !== undefined) return `${color(gutter)} ${color(palette.inverse(sign))} ${text}`;
    return `${palette.muted(gutter)} ${color(sign)} ${text}`;
  };

  switch (row.kind) {
    case "hunk":
      return palette.accent(row.text);
    case "notice":
    case "gap":
      return palette.muted(row.text);
    case "group":
      return palette.bold(palette.heading(paint(row.words, palette)));
    case "file": {
      const text = highlight(paint(row.words, palette), query, palette.inverse);
      const rule = width - widthOf(text) - 1;
      return rule > 0 ? `${text} ${palette.border("─".repeat(rule))}` : text;
    }
    case "line": {
      const { kind, oldLine, newLine } = row.part.line;
      const both = `${number(kind !== "added" && oldLine)} ${number(kind !== "removed" && newLine)}`;
      return paintPart(row.part, width >= ROOMY_WIDTH ? both : number(kind === "removed" ? oldLine : newLine), width);
    }
    case "pair": {
      const half = halfOf(width);
      const left = row.left ? paintPart(row.left, number(row.left.line.oldLine), half) : "";
      const right = row.right ? paintPart(row.right, number(row.right.line.newLine), half) : "";
      return `${padEnd(left, half)} ${palette.border("│")} ${right}`;
    }
  }
}

/** Code keeps the colours of its syntax, unless it is removed and no background could say so. */
function paintText({ line: { kind }, words, code }: DiffPart, palette: Palette): string {
  if (kind === "same") return code ?? paint(words, palette);
  const tint = palette.tints?.[kind];
  const styled = kind === "removed" && !tint ? undefined : code;
  const pieces = cut(styled ?? plainOf(words), rangesOf(words.map(({ text }) => text)));
  const marked = words.map(({ text, role }, index) => {
    const piece = pieces[index] ?? "";
    if (role !== "differs") return role ? palette.muted(text) : piece;
    // Some colours of syntax would be hard to read on the stronger tint.
    if (tint) return tint.words(styled === undefined ? piece : text);
    return styled === undefined ? palette.inverse(text) : palette[kind](palette.inverse(text));
  });
  return styled === undefined ? palette[kind](marked.join("")) : marked.join("");
}

function halfOf(width: number): number {
  return Math.floor((width - DIVIDER_CELLS) / 2);
}
