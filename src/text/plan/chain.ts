/** A possible pairing of position `from` in one list with position `to` in another. */
export interface Link {
  readonly from: number;
  readonly to: number;
  readonly weight: number;
}

interface Chain<T> {
  readonly link: T;
  readonly weight: number;
  readonly previous: Chain<T> | undefined;
}

/**
 * The heaviest choice of links that do not cross or share an end, in O(n log n). They must come sorted by `from`, and
 * within one `from` by descending `to`; every `to` is below `size`.
 */
export function heaviestChain<T extends Link>(links: readonly T[], size: number): T[] {
  // A Fenwick tree of the best chain that ends before each position.
  const tree = new Array<Chain<T> | undefined>(size + 1).fill(undefined);
  const bestBefore = (position: number): Chain<T> | undefined => {
    let best: Chain<T> | undefined;
    for (let at = position; at > 0; at -= at & -at) {
      const chain = tree[at];
      if (chain && chain.weight >= (best?.weight ?? 0)) best = chain;
    }
    return best;
  };
  for (const link of links) {
    const previous = bestBefore(link.to);
    const chain = { link, weight: link.weight + (previous?.weight ?? 0), previous };
    for (let at = link.to + 1; at <= size; at += at & -at) if (chain.weight > (tree[at]?.weight ?? 0)) tree[at] = chain;
  }
  const chosen: T[] = [];
  for (let chain = bestBefore(size); chain; chain = chain.previous) chosen.push(chain.link);
  return chosen.reverse();
}
