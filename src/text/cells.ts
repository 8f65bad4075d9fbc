import stringWidth from "string-width";
import type { Paint } from "./palette.js";

type Range = readonly [start: number, end: number];

const SGR = /\x1b\[[\d;:]*m/g;
/** Latin, punctuation, arrows, control marks and box drawing: one cell each, and never joined to one another. */
const NARROW = String.raw`\x20-\x7e\xa0-\xac\xae-\u02ff\u2010-\u2027\u2190-\u21ff\u2400-\u2426\u2500-\u25fc`;
const NOT_NARROW = new RegExp(`[^${NARROW}]`);
const MAY_JOIN = new RegExp(String.raw`[^${NARROW}\u3001\u3002\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff\uff01-\uff5e]`);

const INVISIBLE = String.raw`\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}`;
/** Invisible characters doing their proper job. A run of them, or a made-up flag, could spell a hidden message. */
const HARMLESS = [
  String.raw`(?<=[^\x20-\x7e${INVISIBLE}])(?:\p{Variation_Selector}[\u200c\u200d]?|[\u200c\u200d])`,
  String.raw`(?<=[\d#*])\ufe0f(?=\u20e3)`,
  ...["gbeng", "gbsct", "gbwls"].map(
    (region) => `(?<=🏴)${String.fromCodePoint(...[...region].map((c) => 0xe0000 + c.charCodeAt(0)), 0xe007f)}`,
  ),
].join("|");
const UNSAFE = new RegExp(`(?=[^\\n -~])(?:(${HARMLESS})|[${INVISIBLE}])`, "gu");

/** Makes untrusted text safe to draw: whatever could drive the terminal or hide text becomes a mark. Keeps "\n". */
export function visible(text: string): string {
  if (!/[^\n -~]/.test(text)) return text;
  return text.replace(UNSAFE, (character: string, harmless: string | undefined) => harmless ?? markFor(character));
}

/** Like `visible`, for text whose tabs still carry meaning. */
export function visibleWithTabs(text: string): string {
  return text.split("\t").map(visible).join("\t");
}

function markFor(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (character === "\t") return "    ";
  if (code < 0x20) return String.fromCharCode(0x2400 + code);
  return code === 0x7f ? "␡" : `<U+${code.toString(16).toUpperCase().padStart(4, "0")}>`;
}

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
  let end = 0;
  let used = 1;
  for (const grapheme of graphemesOf(stripStyles(styled))) {
    used += cellsOf(grapheme);
    if (used > width) break;
    end += grapheme.length;
  }
  return `${cut(styled, [[0, end]]).join("")}…`;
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

const segmenter = new Intl.Segmenter();
/** Node 20's segmenter takes quadratic time, so it is fed this much at once. */
const SEGMENTER_WINDOW = 256;

function graphemesOf(text: string): string[] {
  if (!MAY_JOIN.test(text)) return text.split("");
  const graphemes: string[] = [];
  for (let at = 0; at < text.length; ) {
    let end = at + SEGMENTER_WINDOW;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    const part = text.slice(at, end);
    const found = MAY_JOIN.test(part) ? Array.from(segmenter.segment(part), (s) => s.segment) : part.split("");
    if (end < text.length && found.length > 1) found.pop();
    for (const grapheme of found) at += grapheme.length;
    graphemes.push(...found);
  }
  return graphemes;
}

const measured = new Map<string, number>();

function cellsOf(grapheme: string): number {
  if (grapheme.length === 1 && grapheme >= " " && grapheme <= "~") return 1;
  let cells = measured.get(grapheme);
  if (cells === undefined) {
    // Pi counts half a flag and a trailing Thai or Lao AM wider than string-width does, and exits on a wide row.
    const amVowels = grapheme.slice(1).match(/[\u0e33\u0eb3]/g)?.length ?? 0;
    cells = Math.max(stringWidth(grapheme) + amVowels, /^\p{Regional_Indicator}/u.test(grapheme) ? 2 : 0);
    if (measured.size >= 20_000) measured.clear();
    measured.set(grapheme, cells);
  }
  return cells;
}

function rowRanges(text: string, width: number, keepSpaces: boolean): Range[] {
  const rows: Range[] = [];
  let offset = 0;
  for (const line of text.split("\n")) {
    if (line.length <= width && !NOT_NARROW.test(line)) rows.push([offset, offset + line.length]);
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

/** Cuts ascending ranges of the unstyled text out of styled text, each with the styles in force there. */
function cut(styled: string, ranges: readonly Range[]): string[] {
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
