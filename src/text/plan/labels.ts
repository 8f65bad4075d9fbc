import { isStepWord } from "./vocabulary.js";

/** A number that opens a heading or a paragraph: "Step 3:", "2.1", "第二步", "Phase II", "T004". */
export interface Label {
  /** The words that go with the number, in lower case. Empty for a bare number. */
  readonly word: string;
  /** "2.1" is [2, 1]. */
  readonly path: readonly number[];
  /** The text is `before + written + after`. */
  readonly before: string;
  readonly written: string;
  readonly after: string;
  /** `after`, without the punctuation that closes the label. */
  readonly title: string;
  /** Whether it is a label even on its own. If not, it counts only in a series, since it could be like "Node 20:". */
  readonly isCertain: boolean;
}

const HAN_DIGITS = ["", ..."一二三四五六七八九"];
const ROMAN_DIGITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
const upTo = (count: number, write: (value: number) => string): string[] =>
  Array.from({ length: count }, (_, value) => write(value));
/** Ways to count other than with 0 to 9, each indexed by value. */
const NUMERALS: readonly (readonly string[])[] = [
  upTo(30, (n) => "X".repeat(Math.floor(n / 10)) + ROMAN_DIGITS[n % 10]),
  ["", ..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"],
  ["", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"],
  upTo(100, (n) => (n >= 20 ? HAN_DIGITS[Math.floor(n / 10)] : "") + (n >= 10 ? "十" : "") + HAN_DIGITS[n % 10]),
  ...["０", "٠", "۰", "०"].map((zero) =>
    upTo(100, (n) => String(n).replace(/\d/g, (digit) => String.fromCharCode(zero.charCodeAt(0) + Number(digit)))),
  ),
];

const LONGEST_LABEL = 48;
const DECORATION = String.raw`[^\p{L}\p{N}\x60]*`;
const FORMS = [
  String.raw`((?:[\p{L}][\p{L}\p{M}]*[ .#№-]{0,2}){0,2}?)(\p{Nd}{1,4}(?:\.\d{1,3})*)(?!\p{Nd})`,
  String.raw`(\p{L}+ |)([IVX]{1,6}|[A-Z][a-z]{0,4})(?![\p{L}\p{N}])`,
  String.raw`(\p{sc=Han}{0,3}? ?)([一二三四五六七八九十]{1,3})`,
].map((form) => new RegExp(`^(${DECORATION})${form}`, "u"));
/** Some languages put the word after the number, "2a" has a letter there, and "0–4" the rest of a range. */
const CLOSING =
  /^(?:[a-z]\b|[–~-]\d{1,2}(?=[*_]*(?:[:：.]| [—–-] |$)))?( ?(?:步|阶段|階段|段階|部分|단계))?[*_\]]*(\ufe0f?\u20e3|\s*[:：．)）、—–|]|\.(?!\w)|\s+-\s|\s*(?=[(（]|$))?\s*/u;

/** As in "1. Schritt:". */
const ORDINAL = /^\. (\p{L}+)[*_]*( ?[:—–]| - )\s*/u;

/** `isTitle` says that the text is a heading or a task, where a number is more likely to be a label than in prose. */
export function labelOf(text: string, isTitle: boolean): Label | undefined {
  const opening = text.slice(0, LONGEST_LABEL).replace(/[\u00a0\u202f]/g, " ");
  if (!isTitle && !/^[*_]|\d|[:：、]/.test(opening)) return undefined;
  for (const form of FORMS) {
    const [whole, decoration = "", lead = "", written = ""] = form.exec(opening) ?? [];
    const path = pathOf(written);
    if (whole === undefined || !path) continue;
    const after = text.slice(whole.length);
    const ordinal = ORDINAL.exec(after);
    const [closing = "", trailing = "", punctuation] =
      (isStepWord(ordinal?.[1]?.toLowerCase() ?? "") ? ordinal : CLOSING.exec(after)) ?? [];
    const word = (lead + trailing)
      .replace(/[ .#№-]+/g, " ")
      .trim()
      .toLowerCase();
    const isClosed = punctuation !== undefined;
    const isSetOff = isTitle || /\*\*|__/.test(decoration);
    const isCode = /^[A-Z]{1,4}-?$/.test(lead) && closing !== "";
    const isKnown = isStepWord(word) && (isClosed || isSetOff);
    if (!isKnown && !isClosed && !isCode && !(word === "" && /\d/.test(written) && (isTitle || path.length > 1)))
      continue;
    const isCertain = isKnown || (word === "" && isSetOff && /[.)、．]/.test(punctuation ?? "") && written.length < 3);
    const before = text.slice(0, decoration.length + lead.length);
    return { word, path, before, written, after, title: after.slice(closing.length), isCertain };
  }
  return undefined;
}

/** The first cell of a table's row, if it only counts the rows. */
export function rowLabel(cell: string, row: number): Label | undefined {
  if (cell !== String(row + 1)) return undefined;
  return { word: "row", path: [row + 1], before: "", written: cell, after: "", title: "", isCertain: true };
}

/** Writes a path in the numerals of another label. */
export function writtenLike(written: string, path: readonly number[]): string {
  const numerals = NUMERALS.find((each) => each.includes(written));
  return numerals?.[path[0] ?? 0] || path.join(".").padStart(written.startsWith("0") ? written.length : 0, "0");
}

function pathOf(written: string): number[] | undefined {
  if (/^[\d.]+$/.test(written)) return written.split(".").map(Number);
  const value = NUMERALS.find((each) => each.includes(written))?.indexOf(written);
  return value === undefined || written === "" ? undefined : [value];
}

/** Keeps the labels that number something: those that are certain, count up from 0 or 1, or subdivide another. */
export function confirmed(labels: readonly (Label | undefined)[]): (Label | undefined)[] {
  const kept = labels.map((label) => (label?.isCertain ? label : undefined));
  const series = new Map<string, number>();
  const seen = new Set<string>();
  for (const [index, label] of labels.entries()) {
    if (!label) continue;
    const prefix = label.path.slice(0, -1).join(".");
    const name = `${label.word}/${prefix}`;
    const value = label.path.at(-1) ?? 0;
    const previous = series.get(name) ?? -1;
    const step = value - (labels[previous]?.path.at(-1) ?? Number.NaN);
    // A step may have been deleted by hand, so a series can skip a number.
    if (step === 1 || step === 2) [kept[previous], kept[index]] = [labels[previous], label];
    else if (label.word === "" && value === 1 && seen.has(prefix)) kept[index] = label;
    if (value <= 1 || kept[index]) series.set(name, index);
    if (kept[index]) seen.add(label.path.join("."));
  }
  return kept;
}
