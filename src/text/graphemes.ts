import stringWidth from "string-width";

// Every row is measured, and these ranges let most rows skip `Intl.Segmenter`. With it, a row of 80 Latin cells takes
// about 100 times as long, and a Chinese one 8 times.

/** Latin, punctuation, arrows, control marks, box drawing and our pointers: one cell each, and never joined to one another. */
const NARROW = String.raw`\x20-\x7e\xa0-\xac\xae-\u02ff\u2010-\u2027\u203a\u2190-\u21ff\u2212\u2400-\u2426\u2500-\u25fc\u276f`;
export const NOT_NARROW = new RegExp(`[^${NARROW}]`);
const MAY_JOIN = new RegExp(String.raw`[^${NARROW}\u3001\u3002\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff\uff01-\uff5e]`);

/** Made on first use, which takes milliseconds that most plans need not pay. */
let segmenter: Intl.Segmenter | undefined;
/** Node 20's segmenter takes quadratic time, so it is fed this much at once. */
const SEGMENTER_WINDOW = 256;

function segmentsOf(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

/** The nearest edges of graphemes at or before an offset, and at or after it. Only the text close to it is read. */
export function boundaryAt(text: string, offset: number): { before: number; after: number } {
  const at = Math.max(0, Math.min(offset, text.length));
  if (at === 0 || at === text.length || !MAY_JOIN.test(text.slice(at - 1, at + 1))) return { before: at, after: at };
  const from = Math.max(0, at - SEGMENTER_WINDOW);
  const { index = 0, segment = "" } = segmentsOf(text.slice(from, at + SEGMENTER_WINDOW)).containing(at - from) ?? {};
  const before = from + index;
  return { before, after: before === at ? at : before + segment.length };
}

/** An edge of a grapheme at an offset or shortly before it. Most text has one that is found without the segmenter. */
export function edgeNear(text: string, offset: number): number {
  for (let at = offset; at > Math.max(0, offset - 16); at--) if (!MAY_JOIN.test(text.slice(at - 1, at + 1))) return at;
  return boundaryAt(text, offset).before;
}

export function graphemesOf(text: string): string[] {
  if (!MAY_JOIN.test(text)) return text.split("");
  const graphemes: string[] = [];
  for (let at = 0; at < text.length; ) {
    let end = at + SEGMENTER_WINDOW;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    const part = text.slice(at, end);
    const found = MAY_JOIN.test(part) ? Array.from(segmentsOf(part), (s) => s.segment) : part.split("");
    if (end < text.length && found.length > 1) found.pop();
    for (const grapheme of found) at += grapheme.length;
    graphemes.push(...found);
  }
  return graphemes;
}

const measured = new Map<string, number>();

export function cellsOf(grapheme: string): number {
  if (grapheme.length === 1 && ((grapheme >= " " && grapheme <= "~") || !NOT_NARROW.test(grapheme))) return 1;
  let cells = measured.get(grapheme);
  if (cells === undefined) {
    // Pi measures half a flag, and a trailing Thai or Lao vowel AM, as wider than string-width does. We count as Pi
    // does, so that no row is too wide for it.
    const amVowels = grapheme.slice(1).match(/[\u0e33\u0eb3]/g)?.length ?? 0;
    cells = Math.max(stringWidth(grapheme) + amVowels, /^\p{Regional_Indicator}/u.test(grapheme) ? 2 : 0);
    if (measured.size >= 20_000) measured.clear();
    measured.set(grapheme, cells);
  }
  return cells;
}
