import { cellsOf, edgeNear, graphemesOf, NOT_NARROW } from "./graphemes.js";
import type { Paint } from "./palette.js";

export type Range = readonly [start: number, end: number];

const SGR = /\x1b\[[\d;:]*m/g;
/** Finding every grapheme of a longer line would hold up the screen. */
const LONGEST_EXACT_LINE = 32_768;

export function stripStyles(styled: string): string {
  return styled.includes("\x1b") ? styled.replace(SGR, "") : styled;
}

export function widthOf(styled: string): number {
  const text = stripStyles(styled);
  if (!NOT_NARROW.test(text)) return text.length;
  return graphemesOf(text).reduce((width, grapheme) => width + cellsOf(grapheme), 0);
}

export function padEnd(styled: string, width: number): string {
  return styled + " ".repeat(Math.max(0, width - widthOf(styled)));
}

/** Ends in … when anything was cut. */
export function truncate(styled: string, width: number): string {
  if (widthOf(styled) <= width) return styled;
  if (width < 1) return "";
  if (!NOT_NARROW.test(styled)) return `${styled.slice(0, width - 1)}…`;
  let end = 0;
  let used = 1;
  for (const grapheme of graphemesOf(stripStyles(styled))) {
    used += cellsOf(grapheme);
    if (used > width) break;
    end += grapheme.length;
  }
  return `${cut(styled, [[0, end]]).join("")}…`;
}

/** The cells from `from` up to `to`. A wide letter that an edge cuts in half becomes a space. */
export function sliceCells(styled: string, from: number, to: number): string {
  let [start, end, cell] = [0, 0, 0];
  let [before, after] = ["", ""];
  for (const grapheme of graphemesOf(stripStyles(styled))) {
    const next = cell + cellsOf(grapheme);
    if (next > to) {
      after = " ".repeat(Math.max(0, to - Math.max(cell, from)));
      break;
    }
    end += grapheme.length;
    if (cell < from) [start, before] = [end, " ".repeat(Math.max(0, next - from))];
    cell = next;
  }
  return before + cut(styled, [[start, end]]).join("") + after;
}

/** Word wrap that drops only the spaces at a break. Every row opens and closes its own styles. */
export function wrap(styled: string, width: number): string[] {
  return cut(styled, rowRanges(stripStyles(styled), width, false));
}

/** Word wrap for code and source: the spaces at a break start the next row, so the rows join up to the line. */
export function wrapExact(styled: string, width: number): string[] {
  return cut(styled, rowRanges(stripStyles(styled), width, true));
}

/** Paints each occurrence of `query`, in any case, in place of the styles it had. */
export function highlight(styled: string, query: string, paint: Paint): string {
  if (query === "") return styled;
  const text = stripStyles(styled);
  const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const restOfGrapheme = String.raw`(?:\p{M}|\p{Emoji_Modifier}|\u200d\p{Extended_Pictographic})*`;
  const matches = [...text.matchAll(new RegExp(literal + restOfGrapheme, "giu"))];
  if (matches.length === 0) return styled;
  const starts = [0, ...matches.map((match) => match.index + match[0].length)];
  const between = starts.map((start, i): Range => [start, matches[i]?.index ?? text.length]);
  return cut(styled, between)
    .map((piece, i) => piece + (matches[i] ? paint(matches[i][0]) : ""))
    .join("");
}

/** Where plain text breaks into rows. With `keepSpaces`, the spaces at a break start the next row. */
export function rowRanges(text: string, width: number, keepSpaces: boolean): Range[] {
  const rows: Range[] = [];
  let offset = 0;
  for (const line of text.split("\n")) {
    if (line.length <= width && !NOT_NARROW.test(line)) rows.push([offset, offset + line.length]);
    else if (line.length > LONGEST_EXACT_LINE) breakRoughly(line, offset, width, rows);
    else breakLine(line, offset, width, keepSpaces, rows);
    offset += line.length + 1;
  }
  return rows;
}

function breakLine(line: string, offset: number, width: number, keepSpaces: boolean, rows: Range[]): void {
  let units = graphemesOf(line);
  if (units.length < line.length) units = units.flatMap((unit) => (cellsOf(unit) > width ? [...unit] : unit));
  for (let first = 0, start = offset; first < units.length; ) {
    const last = endOfRow(units, first, width);
    let end = start;
    for (; first < last; first++) end += units[first]?.length ?? 0;
    rows.push([start, end]);
    for (start = end; !keepSpaces && units[first] === " "; first++) start++;
  }
}

/** Counts each code point as a grapheme of its own, so a row may end early, but is never too wide. */
function breakRoughly(line: string, offset: number, width: number, rows: Range[]): void {
  const known = new Uint8Array(0x110000);
  for (let start = 0; start < line.length; ) {
    let end = start;
    for (let used = 0; end < line.length; ) {
      const code = line.codePointAt(end) ?? 0;
      used += known[code] ||= Math.max(1, cellsOf(String.fromCodePoint(code)));
      if (used > width && end > start) break;
      end += code > 0xffff ? 2 : 1;
    }
    const space = end < line.length ? line.slice(start, end + 1).lastIndexOf(" ") : -1;
    const edge = space > 0 ? start + space : edgeNear(line, end);
    if (edge > start) end = edge;
    rows.push([offset + start, offset + end]);
    start = end;
  }
}

/** Breaks before a space or a wide letter; failing that after a slash, after a dot or dash, or where the row is full. */
function endOfRow(units: readonly string[], first: number, width: number): number {
  let wordEnd = 0;
  let slashEnd = 0;
  let partEnd = 0;
  for (let i = first, used = 0; i < units.length; i++) {
    const unit = units[i] ?? "";
    const cells = cellsOf(unit);
    used += cells;
    if (i === first) continue;
    const previous = units[i - 1];
    if (previous !== " " && (unit === " " || (cells === 2 && !/\p{P}/u.test(unit)))) wordEnd = i;
    if (previous === "/" && used > width / 3) slashEnd = i;
    if ((previous === "." || previous === "-") && used > width / 2) partEnd = i;
    if (used > width) return wordEnd || slashEnd || partEnd || i;
  }
  return units.length;
}

/** Where each of some texts is once they are joined. */
export function rangesOf(texts: readonly string[]): Range[] {
  let end = 0;
  return texts.map(({ length }) => {
    end += length;
    return [end - length, end];
  });
}

/** Cuts ascending ranges of the unstyled text out of styled text, each with the styles in force there. */
export function cut(styled: string, ranges: readonly Range[]): string[] {
  if (!styled.includes("\x1b")) return ranges.map(([start, end]) => styled.slice(start, end));
  const text = stripStyles(styled);
  let skipped = 0;
  const escapes = Array.from(styled.matchAll(SGR), ({ 0: sgr, index }) => {
    skipped += sgr.length;
    return { sgr, at: index + sgr.length - skipped };
  });
  const open = new Map<string, string>();
  let next = 0;
  return ranges.map(([start, end]) => {
    for (let e = escapes[next]; e && e.at <= start; e = escapes[++next]) track(open, e.sgr);
    if (start === end) return "";
    let piece = [...open.values()].join("");
    let from = start;
    for (let e = escapes[next]; e && e.at < end; e = escapes[++next]) {
      piece += text.slice(from, e.at) + e.sgr;
      from = e.at;
      track(open, e.sgr);
    }
    return piece + text.slice(from, end) + [...open.keys()].reverse().join("");
  });
}

/** Keeps `open` as a map from the escape that ends a style to the one that started it. */
function track(open: Map<string, string>, sgr: string): void {
  for (const style of sgr.match(/[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|[\d:]+/g) ?? ["0"]) {
    const code = Number.parseInt(style, 10);
    const closer = closerOf(code);
    if (code === 0) open.clear();
    else if (closer === code) open.delete(`\x1b[${closer}m`);
    else open.set(`\x1b[${closer}m`, `\x1b[${style}m`);
  }
}

function closerOf(code: number): number {
  if (code < 10) return 20 + Math.max(code, 2);
  if (code < 30) return code;
  return code < 40 || (code >= 90 && code < 100) ? 39 : 49;
}
