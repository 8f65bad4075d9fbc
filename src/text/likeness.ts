/** The words of a text, each with its weight, and the sum of those. */
export interface Words {
  readonly weights: ReadonlyMap<string, number>;
  readonly total: number;
}

/** A word counts by its length, up to this, so that "the" counts for less than "backup". */
const HEAVIEST_WORD = 6;

export function wordsIn(text: string): Words {
  const found = new Set(text.toLowerCase().match(/\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{M}\p{N}])+/gu));
  const weights = new Map([...found].map((word) => [word, Math.min(Math.max(word.length, 2), HEAVIEST_WORD)]));
  return { weights, total: [...weights.values()].reduce((sum, weight) => sum + weight, 0) };
}

/** From 0 to 1, by the words that two texts share. A text that only grew or shrank is still much like itself. */
export function likenessOf(one: Words, other: Words): number {
  const [fewer, more] = one.total < other.total ? [one, other] : [other, one];
  let shared = 0;
  for (const [word, weight] of fewer.weights) if (more.weights.has(word)) shared += weight;
  return shared && (0.7 * 2 * shared) / (one.total + other.total) + (0.3 * shared) / fewer.total;
}
