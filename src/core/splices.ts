import type { Splice } from "./events.js";

/** A shorter stretch is stored whole, as one more splice would save little. */
const SHORTEST_TO_DIVIDE = 512;
/** Long stretches that have stayed are passed in slices of this length, which is far quicker than by character. */
const STRIDE = 2048;
const SAMPLE_LENGTH = 64;
/** Where in a changed stretch to look for text that has stayed. */
const SAMPLE_PLACES = [1 / 2, 1 / 4, 3 / 4];

/** Ascending replacements that turn `base` into `text`. They are small for the usual edit, but not always minimal. */
export function splicesBetween(base: string, text: string, offset = 0): Splice[] {
  if (base === text) return [];
  const shortest = Math.min(base.length, text.length);
  let head = 0;
  while (head + STRIDE <= shortest && base.slice(head, head + STRIDE) === text.slice(head, head + STRIDE))
    head += STRIDE;
  while (head < shortest && base[head] === text[head]) head++;
  if (splitsCharacter(text, head)) head--;
  let tail = 0;
  const strideBefore = (whole: string): string => whole.slice(-tail - STRIDE, whole.length - tail);
  while (tail + STRIDE <= shortest - head && strideBefore(base) === strideBefore(text)) tail += STRIDE;
  while (tail < shortest - head && base.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (splitsCharacter(text, text.length - tail)) tail--;

  const start = offset + head;
  const [old, insert] = [base.slice(head, base.length - tail), text.slice(head, text.length - tail)];
  const shared = sharedPlace(old, insert);
  if (!shared) return [{ start, end: start + old.length, insert }];
  return [
    ...splicesBetween(old.slice(0, shared.inBase), insert.slice(0, shared.inText), start),
    ...splicesBetween(old.slice(shared.inBase), insert.slice(shared.inText), start + shared.inBase),
  ];
}

export function spliced(base: string, splices: readonly Splice[]): string {
  const pieces = splices.map(({ start, insert }, index) => base.slice(splices[index - 1]?.end ?? 0, start) + insert);
  return pieces.join("") + base.slice(splices.at(-1)?.end ?? 0);
}

/** Finds a sample of `text` in `base`. If it occurs several times, the nearest is most likely the right one. */
function sharedPlace(base: string, text: string): { inBase: number; inText: number } | undefined {
  if (text.length < SHORTEST_TO_DIVIDE) return undefined;
  for (const share of SAMPLE_PLACES) {
    const place = Math.floor(text.length * share);
    const inText = splitsCharacter(text, place) ? place - 1 : place;
    const sample = text.slice(inText, inText + SAMPLE_LENGTH);
    const [inBase] = [base.lastIndexOf(sample, inText), base.indexOf(sample, inText)]
      .filter((found) => found !== -1)
      .sort((a, b) => Math.abs(a - inText) - Math.abs(b - inText));
    if (inBase !== undefined) return { inBase, inText };
  }
  return undefined;
}

/** Half a surrogate pair would make the session file invalid for other JSON readers. */
function splitsCharacter(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}
