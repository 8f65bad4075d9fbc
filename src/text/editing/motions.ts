import { boundaryAt, graphemesOf } from "../graphemes.js";

/** `column` counts UTF-16 units, and always lies between two graphemes. */
export interface Caret {
  readonly line: number;
  readonly column: number;
}

export type Motion = (lines: readonly string[], caret: Caret) => Caret;

const kindOf = (grapheme: string): string =>
  /^\s/.test(grapheme) ? "space" : /^[\p{L}\p{N}_]/u.test(grapheme) ? "word" : "sign";

/** How far a motion by words looks, so that it costs the same in a line of any length. */
const SIGHT = 1024;

/** A motion to another column on one side of the caret. At that edge of the line, it crosses into the next one. */
function toward(direction: 1 | -1, columnIn: (text: string, column: number) => number): Motion {
  return (lines, { line, column }) => {
    const text = lines[line] ?? "";
    if (direction === 1 ? column < text.length : column > 0) return { line, column: columnIn(text, column) };
    const next = lines[line + direction];
    return next === undefined
      ? { line, column }
      : { line: line + direction, column: direction === 1 ? 0 : next.length };
  };
}

function overWord(direction: 1 | -1): Motion {
  return toward(direction, (text, column) => {
    const ahead =
      direction === 1
        ? graphemesOf(text.slice(column, boundaryAt(text, column + SIGHT).after))
        : graphemesOf(text.slice(boundaryAt(text, column - SIGHT).before, column)).reverse();
    return column + direction * ahead.slice(0, oneWord(ahead)).join("").length;
  });
}

/** Any spaces, then one run of letters or of signs. */
function oneWord(ahead: readonly string[]): number {
  const first = ahead.findIndex((grapheme) => kindOf(grapheme) !== "space");
  const kind = kindOf(ahead[first] ?? " ");
  const end = ahead.findIndex((grapheme, index) => index > first && kindOf(grapheme) !== kind);
  return end === -1 ? ahead.length : end;
}

export const MOTIONS = {
  left: toward(-1, (text, column) => boundaryAt(text, column - 1).before),
  right: toward(1, (text, column) => boundaryAt(text, column + 1).after),
  wordLeft: overWord(-1),
  wordRight: overWord(1),
  /** To the edge of the line; from the edge, over the line break. */
  restLeft: toward(-1, () => 0),
  restRight: toward(1, ({ length }) => length),
  lineStart: (_lines, { line }) => ({ line, column: 0 }),
  lineEnd: (lines, { line }) => ({ line, column: lines[line]?.length ?? 0 }),
  textStart: () => ({ line: 0, column: 0 }),
  textEnd: (lines) => ({ line: lines.length - 1, column: lines.at(-1)?.length ?? 0 }),
} satisfies Record<string, Motion>;
