import { likenessOf, type Words, wordsIn } from "../likeness.js";
import type { DiffLine, TextDiff } from "./lines.js";

/** Consecutive changed lines. */
export interface Run {
  /** Its place in the diff's lines; `to` is exclusive. */
  readonly from: number;
  readonly to: number;
  readonly removed: readonly DiffLine[];
  readonly added: readonly DiffLine[];
  /** Each removed line with the added line that rewrites it, and the other way round. Pairs never cross. */
  readonly partners: ReadonlyMap<DiffLine, DiffLine>;
}

/** Larger runs are paired by position alone. */
const MAX_COMPARISONS = 2_500;
const COMPARED_CHARACTERS = 400;
const MIN_LIKENESS = 0.4;

const known = new WeakMap<TextDiff, readonly Run[]>();

export function runsOf(diff: TextDiff): readonly Run[] {
  const runs = known.get(diff) ?? findRuns(diff.lines);
  known.set(diff, runs);
  return runs;
}

/** False for the lines that the viewer draws as spacing or a border: blank, a bare quote mark, a bare fence. */
function hasContent({ text }: DiffLine): boolean {
  return !/^[\s>]*(?:(?:`{3,}|~{3,})\s*)?$/.test(text);
}

function findRuns(lines: readonly DiffLine[]): Run[] {
  const runs: Run[] = [];
  for (let from = 0; from < lines.length; from++) {
    let to = from;
    while (to < lines.length && lines[to]?.kind !== "same") to++;
    if (to === from) continue;
    const changed = lines.slice(from, to);
    const removed = changed.filter(({ kind }) => kind === "removed");
    const added = changed.filter(({ kind }) => kind === "added");
    let partners: Run["partners"] | undefined;
    runs.push({
      from,
      to,
      removed,
      added,
      get partners() {
        partners ??= pair(removed.filter(hasContent), added.filter(hasContent));
        return partners;
      },
    });
    from = to;
  }
  return runs;
}

/** Pairs the lines that are alike, then whatever stands in the same place between them. */
function pair(removed: readonly DiffLine[], added: readonly DiffLine[]): Map<DiffLine, DiffLine> {
  const partners = new Map<DiffLine, DiffLine>();
  const link = (before: DiffLine | undefined, after: DiffLine | undefined): void => {
    if (before && after) partners.set(before, after).set(after, before);
  };
  const comparisons = removed.length * added.length;
  const anchors = comparisons > 1 && comparisons <= MAX_COMPARISONS ? likeLines(removed, added) : [];
  anchors.push([removed.length, added.length]);
  let [r, a] = [0, 0];
  for (const [anchorR, anchorA] of anchors) {
    while (r < anchorR && a < anchorA) link(removed[r++], added[a++]);
    link(removed[anchorR], added[anchorA]);
    [r, a] = [anchorR + 1, anchorA + 1];
  }
  return partners;
}

/** The ascending index pairs with the greatest total likeness. */
function likeLines(removed: readonly DiffLine[], added: readonly DiffLine[]): [number, number][] {
  const oldWords = removed.map(wordsOf);
  const newWords = added.map(wordsOf);
  const stride = added.length + 1;
  const best = new Float64Array((removed.length + 1) * stride);
  const at = (r: number, a: number): number => best[r * stride + a] ?? 0;
  for (const [r, before] of oldWords.entries()) {
    for (const [a, after] of newWords.entries()) {
      best[(r + 1) * stride + a + 1] = Math.max(at(r, a + 1), at(r + 1, a), at(r, a) + likeness(before, after));
    }
  }
  const anchors: [number, number][] = [];
  for (let r = removed.length, a = added.length; r > 0 && a > 0; ) {
    if (at(r, a) === at(r - 1, a)) r--;
    else if (at(r, a) === at(r, a - 1)) a--;
    else anchors.unshift([--r, --a]);
  }
  return anchors;
}

/** A step's number is left out, since inserting a step renumbers all that follow. */
function wordsOf({ text }: DiffLine): Words {
  return wordsIn(text.slice(0, COMPARED_CHARACTERS).replace(/^\s*\d+[.)]/, ""));
}

function likeness(before: Words, after: Words): number {
  const score = likenessOf(before, after);
  return score >= MIN_LIKENESS ? score : 0;
}
