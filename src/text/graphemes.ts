import stringWidth from "string-width";

/** Latin, punctuation, arrows, control marks, box drawing and our pointers: one cell each, and never joined to one another. */
const NARROW = String.raw`\x20-\x7e\xa0-\xac\xae-\u02ff\u2010-\u2027\u203a\u2190-\u21ff\u2212\u2400-\u2426\u2500-\u25fc\u276f`;
export const NOT_NARROW = new RegExp(`[^${NARROW}]`);
const MAY_JOIN = new RegExp(String.raw`[^${NARROW}\u3001\u3002\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff\uff01-\uff5e]`);

const segmenter = new Intl.Segmenter();
/** Node 20's segmenter takes quadratic time, so it is fed this much at once. */
const SEGMENTER_WINDOW = 256;

export function graphemesOf(text: string): string[] {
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

export function cellsOf(grapheme: string): number {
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
