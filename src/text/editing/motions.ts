import { graphemesOf } from "../graphemes.js";

/** `column` counts UTF-16 units, and always lies between two graphemes. */
export interface Caret {
  readonly line: number;
  readonly column: number;
}

export type Motion = (lines: readonly string[], caret: Caret) => Caret;

const kindOf = (grapheme: string): string =>
  /^\s/.test(grapheme) ? "space" : /^[\p{L}\p{N}_]/u.test(grapheme) ? "word" : "sign";

/** A motion that passes some graphemes on one side of the caret, or else crosses into the next line. */
function across(direction: 1 | -1, count: (ahead: readonly string[]) => number): Motion {
  return (lines, { line, column }) => {
    const text = lines[line] ?? "";
    const ahead = direction === 1 ? graphemesOf(text.slice(column)) : graphemesOf(text.slice(0, column)).reverse();
    if (ahead.length > 0) return { line, column: column + direction * ahead.slice(0, count(ahead)).join("").length };
    const next = lines[line + direction];
    return next === undefined
      ? { line, column }
      : { line: line + direction, column: direction === 1 ? 0 : next.length };
  };
}

/** Any spaces, then one run of letters or of signs. */
function oneWord(ahead: readonly string[]): number {
  const first = ahead.findIndex((grapheme) => kindOf(grapheme) !== "space");
  const kind = kindOf(ahead[first] ?? " ");
  const end = ahead.findIndex((grapheme, index) => index > first && kindOf(grapheme) !== kind);
  return end === -1 ? ahead.length : end;
}

export const MOTIONS = {
  left: across(-1, () => 1),
  right: across(1, () => 1),
  wordLeft: across(-1, oneWord),
  wordRight: across(1, oneWord),
  /** To the edge of the line; from the edge, over the line break. */
  restLeft: across(-1, ({ length }) => length),
  restRight: across(1, ({ length }) => length),
  lineStart: (_lines, { line }) => ({ line, column: 0 }),
  lineEnd: (lines, { line }) => ({ line, column: lines[line]?.length ?? 0 }),
  textStart: () => ({ line: 0, column: 0 }),
  textEnd: (lines) => ({ line: lines.length - 1, column: lines.at(-1)?.length ?? 0 }),
} satisfies Record<string, Motion>;
