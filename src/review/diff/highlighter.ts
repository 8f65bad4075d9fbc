import { type DiffLine, numberOf, type TextDiff } from "../../text/diff/lines.js";
import { visible } from "../../text/visible.js";
import type { Themed } from "../kit/themed.js";
import { indexOf } from "./diff-file.js";

/** Only what comes into view is coloured, so many lines at a time. */
const PIECE_LINES = 30;
/** A piece may start inside a comment or a string, so it is read from a line at the margin up to this far above. */
const LOOK_BACK = 40;
/** A longer line is not coloured. */
const LONGEST_LINE = 600;

const known = new WeakMap<TextDiff, { themed: Themed; coloured: Map<DiffLine, string> }>();

/** Returns a function that gives a line of the diff in the colours of its syntax, as its own side of the file reads. */
export function highlighter(diff: TextDiff, language: string, themed: Themed): (line: DiffLine) => string {
  const earlier = known.get(diff);
  const coloured = earlier?.themed === themed ? earlier.coloured : new Map<DiffLine, string>();
  known.set(diff, { themed, coloured });

  function colourAround(line: DiffLine): void {
    const at = indexOf(diff, numberOf(line));
    const from = at - (at % PIECE_LINES);
    const isOld = line.kind === "removed";
    const side = (start: number, end: number): DiffLine[] =>
      diff.lines.slice(Math.max(0, start), end).filter(({ kind }) => kind !== (isOld ? "added" : "removed"));
    const above = side(from - LOOK_BACK, from);
    const start = above.findLastIndex(({ text }, index) => /^\S/.test(text) && above[index - 1]?.text === "");
    const lead = above.slice(Math.max(0, start));
    const piece = side(from, from + PIECE_LINES);
    const texts = [...lead, ...piece].map(({ text }) => (text.length > LONGEST_LINE ? "" : visible(text)));
    const styled = themed.code({ language, lines: texts }).slice(lead.length);
    for (const [index, each] of piece.entries()) {
      if ((each.kind === "removed") === isOld) coloured.set(each, styled[index] ?? "");
    }
  }

  return (line) => {
    if (!coloured.has(line)) colourAround(line);
    return coloured.get(line) || visible(line.text);
  };
}
