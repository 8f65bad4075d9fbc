// The look of a diff's rows, without React, so that `plan-review --print` can use it too.
import { padEnd } from "../../text/cells.js";
import { type DiffPart, type DiffRow, SIGNS } from "../../text/diff/layout.js";
import type { Palette } from "../../text/palette.js";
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
export function paintDiffRow(row: DiffRow, width: number, digits: number, palette: Palette): string {
  const number = (line: number | false): string => (line === false ? "" : String(line + 1)).padStart(digits);
  const paintPart = ({ line, words, isFirst }: DiffPart, numbers: string): string => {
    const text = `${SIGNS[line.kind]} ${paint(words, palette)}`;
    const gutter = palette.muted(isFirst ? numbers : "↪".padStart(numbers.length));
    return `${gutter} ${line.kind === "same" ? text : palette[line.kind](text)}`;
  };

  switch (row.kind) {
    case "hunk":
      return palette.accent(row.text);
    case "notice":
      return palette.muted(row.text);
    case "line": {
      const { kind, oldLine, newLine } = row.part.line;
      const both = `${number(kind !== "added" && oldLine)} ${number(kind !== "removed" && newLine)}`;
      return paintPart(row.part, width >= ROOMY_WIDTH ? both : number(kind === "removed" ? oldLine : newLine));
    }
    case "pair": {
      const left = row.left ? paintPart(row.left, number(row.left.line.oldLine)) : "";
      const right = row.right ? paintPart(row.right, number(row.right.line.newLine)) : "";
      return `${padEnd(left, halfOf(width))} ${palette.border("│")} ${right}`;
    }
  }
}

function halfOf(width: number): number {
  return Math.floor((width - DIVIDER_CELLS) / 2);
}
