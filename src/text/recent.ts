/** Remembers the results for the last few texts, or pairs of texts. */
export function recently<Texts extends readonly string[], Result>(
  count: number,
  compute: (...texts: Texts) => Result,
): (...texts: Texts) => Result {
  let recent: { texts: Texts; result: Result }[] = [];
  return (...texts) => {
    const known = recent.find((each) => each.texts.every((text, index) => text === texts[index]));
    const entry = known ?? { texts, result: compute(...texts) };
    recent = [entry, ...recent.filter((each) => each !== entry)].slice(0, count);
    return entry.result;
  };
}
