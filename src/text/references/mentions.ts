import { widthOf } from "../cells.js";
import { MAX_INLINE_LENGTH } from "../markdown/lexer.js";
import type { Lines } from "../plan/structure.js";
import { type Certainty, certaintyOf } from "./paths.js";

/** Something in a piece of inline Markdown that may name a file or a folder. */
export interface Mention {
  /** As the plan spells it, without `./` and line numbers. */
  readonly path: string;
  /** What to look up: the path, behind `./` if it may start at the plan's own folder, as a link's target does. */
  readonly name: string;
  readonly lines: readonly Lines[];
  readonly certainty: Certainty;
  /** Where it starts and ends in the source, with its markup and line numbers. */
  readonly from: number;
  readonly to: number;
}

const LETTER = String.raw`[\w\p{sc=Latin}\p{sc=Cyrillic}.@~/+$-]`;
/** Brackets belong to a path only as in `app/(shop)/[id]/page.tsx`. */
const WORD = String.raw`(?:${LETTER}|(?<=/)\[{1,2}[\w.-]+\]{1,2}|(?<=/)\([\w-]+\)(?=/))+`;
const PIECE = new RegExp(
  [
    String.raw`(?<!\x60)(?<ticks>\x60{1,3})(?<code>[^\x60]{1,500})\k<ticks>`,
    String.raw`\[(?<label>(?:[^[\]]|\[[^[\]]*\]){0,300})\]\((?<href><[^<>\n]{1,500}>|(?:[^\s()<>]|\([^\s()]*\)){1,500})(?: "[^"]*")?\)`,
    String.raw`\b[a-z]{2,12}://[!-~]+`,
    `(?<word>${WORD})`,
  ].join("|"),
  "gu",
);
const RANGE = String.raw`L?\d{1,7}(?: ?[-–] ?L?\d{1,7})?`;
const RANGES = `${RANGE}(?:, ?${RANGE})*`;
const LINE_WORD = "lines?|lignes?|líneas?|linhas?|zeilen?|строк[аи]|стр\\.|第|行|L(?=\\d)";
/** `:12`, `:12-30`, `:12,30`, `:12:5`, `#L12`, ` (line 12)`, `, lines 12-30` and `（第12行）`. */
export const LINE_NUMBERS = new RegExp(
  String.raw`^(?:(?::|#(?=L))(${RANGE}(?:,${RANGE})*)(?::\d+)?|(?:\*\*)?,? ?[(（]?(?:at |around |~)?(?:${LINE_WORD}) ?~?(${RANGES})(?: ?行)?[)）]?)`,
  "iu",
);
/** What stands beside a piece of a glob or of a template, such as `src/*.ts` or `{name}/a.ts`. */
const PATTERN_BEFORE = /^(?:[*}>\]%](?!\.\/)[/._-]|\\.)/;
const PATTERN_AFTER = /^(?:[/._-](?:[{<]|\*(?!\*(?!\/)))|.\*+[./]\w|.\\\w|\w\()/;

/** Finds the mentions in code spans, link targets and prose, in order. */
export function mentionsIn(source: string): Mention[] {
  if (source.length > MAX_INLINE_LENGTH || !/[./]|file\b|LICENSE|CODEOWNERS/.test(source)) return [];
  return [...source.matchAll(PIECE)].flatMap((piece) => read(piece, source));
}

/** The word that is drawn at a cell of an unstyled row, as far as it could be a path. */
export function wordAtCell(row: string, cell: number): string {
  const word = [...row.matchAll(new RegExp(WORD, "gu"))].findLast(({ index }) => widthOf(row.slice(0, index)) <= cell);
  return word && widthOf(row.slice(0, word.index) + word[0]) > cell ? word[0].replace(/\.$/, "") : "";
}

function read({ 0: piece, index: from, groups = {} }: RegExpExecArray, source: string): Mention[] {
  const { code, label = "", href, word } = groups;
  const end = from + piece.length;
  if (code !== undefined) {
    // Cursor puts a whole link inside a code span.
    if (/^\[.*\]\(.*\)$/.test(code)) return mentionsIn(code).map((each) => ({ ...each, from, to: end }));
    const whole = mention(code.trim(), true, source, from, end);
    if (!/\s/.test(whole[0]?.path ?? " ")) return whole;
    // A command or a piece of code may name files that only exist when it runs.
    return [...whole, ...mentionsIn(code).map((each): Mention => ({ ...each, certainty: "guess", from, to: end }))];
  }
  if (href !== undefined) return linked(href.replace(/^<|>$/g, ""), label, source, from, end);
  if (word === undefined || !/[./A-Z]/.test(word)) return [];
  if (from > 0 && PATTERN_BEFORE.test(source.slice(from - 1, from + 2))) return [];
  if (PATTERN_AFTER.test(source.slice(end - 1, end + 4))) return [];
  const path = word.replace(/(?<![.-])[.-]+$/, "");
  return mention(path.replace(/^_([^_].*)_$/, "$1"), false, source, from, from + path.length);
}

function linked(href: string, label: string, source: string, from: number, to: number): Mention[] {
  if (/^(?!file:)[a-z][a-z+]*:(?!L?\d)|^#/i.test(href)) return [];
  const [target] = mention(decoded(href.replace(/^file:\/\//, "")), true, source, from, to);
  if (!target) return [];
  const { path } = target;
  return [
    {
      ...target,
      name: /^(?:\.\.\/|[/~])/.test(path) ? path : `./${path}`,
      lines: target.lines.length > 0 ? target.lines : (mentionsIn(label)[0]?.lines ?? []),
      // Spaces and `../` make other text doubtful, but not a link's target.
      certainty: certaintyOf(path.replace(/^(?:\.\.\/)+/, "").replaceAll(" ", "_"), true) ?? target.certainty,
    },
  ];
}

function decoded(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}

/** Line numbers, a symbol or an anchor may follow the path, inside its markup or after it. */
function mention(text: string, isCode: boolean, source: string, from: number, to: number): Mention[] {
  const [written = ""] = text.split(/[:#]|,? \(?(?=lines? \d|L\d)/, 1);
  const certainty = text.includes("://") ? undefined : certaintyOf(written, isCode);
  if (!certainty) return [];
  const inside = LINE_NUMBERS.exec(text.slice(written.length));
  const after = inside ? undefined : LINE_NUMBERS.exec(source.slice(to, to + 80));
  const ranges = (inside ?? after)?.slice(1).join("").split(",") ?? [];
  const lines = ranges.map((range) => {
    const [first = 1, last = first] = range.match(/\d+/g)?.map(Number) ?? [];
    return { start: Math.max(0, first - 1), end: Math.max(0, first - 1, last - 1) };
  });
  return [
    {
      path: written.replace(/^\.\/(?=.)/, ""),
      name: written,
      lines,
      certainty,
      from,
      to: to + (after?.[0].length ?? 0),
    },
  ];
}
