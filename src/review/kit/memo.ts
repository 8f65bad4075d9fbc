/** Remembers the last result, and works it out again only when an argument is a different one. */
export function memo<Arguments extends readonly unknown[], Result>(
  compute: (...values: Arguments) => Result,
): (...values: Arguments) => Result {
  let last: { values: Arguments; result: Result } | undefined;
  return (...values) => {
    let same = 0;
    while (last && same < values.length && last.values[same] === values[same]) same++;
    if (!last || same < last.values.length) last = { values, result: compute(...values) };
    return last.result;
  };
}
