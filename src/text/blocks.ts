/** Text laid out a block at a time, so that drawing a screen costs the same for any size of document. */
export interface Blocks<Row> {
  /** At least 1. */
  readonly count: number;
  /** Never empty; laid out on first use and then kept. */
  rows(block: number): readonly Row[];
}

export interface Position {
  readonly block: number;
  readonly row: number;
}

export function lazyBlocks<Row>(count: number, layOut: (block: number) => readonly Row[]): Blocks<Row> {
  const laidOut = new Map<number, readonly Row[]>();
  return {
    count,
    rows(block) {
      let rows = laidOut.get(block);
      if (!rows) {
        rows = layOut(block);
        laidOut.set(block, rows);
      }
      return rows;
    },
  };
}

/** Binary search: the test must be false for a start of the list, and true for the rest. */
export function firstWhere<T>(list: readonly T[], test: (each: T) => boolean): number {
  let low = 0;
  for (let high = list.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (test(list[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
