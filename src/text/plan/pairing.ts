import { firstWhere } from "../blocks.js";
import { heaviestChain, type Link } from "./chain.js";
import type { Node } from "./structure.js";
import { isDistinctive, isLoose, likeness, type Unit, wordsOf } from "./units.js";

/** How alike two items must be to be paired: when one replaces the other, between the same neighbours, and anywhere. */
const ALIKE_AS_REPLACEMENT = 0.3;
const ALIKE_IN_PLACE = 0.5;
const ALIKE_ELSEWHERE = 0.72;
/** An item is compared with this many on each side of its place, and with fewer in a plan of very many items. */
const WIDEST_REACH = 12;
const MOST_COMPARISONS = 500_000;
/** It is also compared with the items that share one of its rare words. */
const RARE = 3;
const MOST_FOUND_BY_WORDS = 12;

/** Gives each unit the partner that is its version in the other revision, if it has one. The surest pairs come first. */
export function pairUp(before: readonly Unit[], after: readonly Unit[]): void {
  const reach = Math.max(1, Math.min(WIDEST_REACH, Math.floor(MOST_COMPARISONS / 2 / (before.length + after.length))));
  const [looseBefore, looseAfter] = [before.filter(isLoose), after.filter(isLoose)];
  const pairSiblings = (was: readonly Unit[], is: readonly Unit[]): void => {
    pairEqual(was, is, "unique");
    pairInGaps(was, is, reach);
  };
  const childrenIn = (units: readonly Unit[], { children }: Node): Unit[] =>
    children.map(({ index }) => units[index] as Unit);
  const visited = new Set<Unit>();
  /** A line such as "Run the tests" comes under every step, and belongs with the one under the same step. */
  const pairChildren = (): void => {
    for (const unit of before) {
      if (!unit.partner || unit.node.children.length === 0 || visited.has(unit)) continue;
      visited.add(unit);
      pairSiblings(childrenIn(before, unit.node), childrenIn(after, unit.partner.node));
    }
  };

  /** Pairs items by their children: a table by its rows, and a heading such as "Step 2" by its content. */
  const pairParents = (): void => {
    for (const { node, partner } of inOrder(looseBefore, looseAfter).reverse()) {
      const [was, is] = [before[node.parent?.index ?? -1], after[partner?.node.parent?.index ?? -1]];
      if (was && is && (was.key === is.key || node.content.kind === "tableRow")) pair(was, is);
    }
  };

  pairEqual(looseBefore, looseAfter, "unique");
  pairParents();
  pairChildren();
  pairInGaps(looseBefore, looseAfter, reach);
  pairParents();
  pairChildren();
  pairEqual(looseBefore, looseAfter, "any");
  pairElsewhere(looseBefore.filter(isFree), looseAfter.filter(isFree));
  pairChildren();
}

/** The most paired units of `before` that keep their order in `after`. In a tie, headings and untouched items stay. */
export function inOrder(before: readonly Unit[], after: readonly Unit[]): Unit[] {
  const links: (Link & { unit: Unit })[] = [];
  for (const [from, unit] of before.entries()) {
    const { node, partner } = unit;
    const to = partner ? firstWhere(after, (each) => each.node.index >= partner.node.index) : 0;
    if (!partner || after[to] !== partner) continue;
    const bonus = (node.content.kind === "heading" ? 2 : 0) + (unit.key === partner.key ? 1 : 0);
    links.push({ from, to, weight: 4 * before.length + bonus, unit });
  }
  const isSorted = links.every(({ to }, index) => to > (links[index - 1]?.to ?? -1));
  return (isSorted ? links : heaviestChain(links, after.length)).map(({ unit }) => unit);
}

function isFree(unit: Unit): boolean {
  return unit.partner === undefined;
}

function pair(before: Unit | undefined, after: Unit | undefined): void {
  if (!before || !after || before.partner || after.partner) return;
  before.partner = after;
  after.partner = before;
}

function pairEqual(before: readonly Unit[], after: readonly Unit[], which: "unique" | "any"): void {
  if (!before.some(isFree)) return;
  const groups = new Map<string, { waiting: Unit[]; wanted: number }>();
  for (const unit of after.filter(isFree).reverse()) {
    const group = groups.get(unit.key);
    if (group) group.waiting.push(unit);
    else groups.set(unit.key, { waiting: [unit], wanted: 0 });
  }
  const found = before.map((unit) => (isFree(unit) && isDistinctive(unit) ? groups.get(unit.key) : undefined));
  for (const group of found) if (group) group.wanted++;
  for (const [index, group] of found.entries()) {
    if (which === "any" || (group?.wanted === 1 && group.waiting.length === 1))
      pair(before[index], group?.waiting.pop());
  }
}

/** Between two pairs that keep their order, pairs what is equal or alike, in order too. */
function pairInGaps(before: readonly Unit[], after: readonly Unit[], reach: number): void {
  if (!before.some(isFree) || !after.some(isFree)) return;
  let [from, to] = [0, 0];
  for (const anchor of [...inOrder(before, after), undefined]) {
    const fromEnd = anchor ? before.indexOf(anchor, from) : before.length;
    const toEnd = anchor?.partner ? after.indexOf(anchor.partner, to) : after.length;
    if (fromEnd > from && toEnd > to) {
      pairGap(before.slice(from, fromEnd).filter(isFree), after.slice(to, toEnd).filter(isFree), reach);
    }
    [from, to] = [fromEnd + 1, toEnd + 1];
  }
}

function pairGap(wholeBefore: readonly Unit[], wholeAfter: readonly Unit[], reach: number): void {
  for (let at = 0; wholeBefore[at] && wholeBefore[at]?.key === wholeAfter[at]?.key; at++) {
    pair(wholeBefore[at], wholeAfter[at]);
  }
  for (let at = -1; wholeBefore.at(at) && wholeBefore.at(at)?.key === wholeAfter.at(at)?.key; at--) {
    pair(wholeBefore.at(at), wholeAfter.at(at));
  }
  const [before, after] = [wholeBefore.filter(isFree), wholeAfter.filter(isFree)];
  if (before.length === 0 || after.length === 0) return;

  if (before.length === 1 && after.length === 1 && isRewrite(before[0] as Unit, after[0] as Unit))
    pair(before[0], after[0]);

  const slope = after.length / before.length;
  const span = Math.ceil(reach * Math.max(1, slope));
  const byWords = after.length > span ? finderByWords(after) : () => [];
  const links = before.flatMap((unit, from): Link[] => {
    const candidates = new Set(byWords(unit));
    const middle = Math.floor(from * slope);
    for (let to = Math.max(0, middle - span); to <= Math.min(after.length - 1, middle + span); to++) candidates.add(to);
    return [...candidates]
      .sort((a, b) => b - a)
      .map((to) => ({ from, to, weight: worth(unit, after[to] as Unit) }))
      .filter(({ weight }) => weight > 0);
  });
  for (const { from, to } of heaviestChain(links, after.length)) pair(before[from], after[to]);
}

/** Whether an item rewrites the one that it replaces. They need little in common, but more than a word like "the". */
function isRewrite(before: Unit, after: Unit): boolean {
  const sharesTerm = [...wordsOf(before).weights.keys()].some(
    (word) => word.length > 3 && wordsOf(after).weights.has(word),
  );
  return sharesTerm && likeness(before, after) >= ALIKE_AS_REPLACEMENT;
}

/** The weight of a pair. Equal items weigh more than similar ones, and both more than blank lines or lone braces. */
function worth(before: Unit, after: Unit): number {
  if (before.key === after.key) return isDistinctive(before) ? 2 : 0.3;
  const score = likeness(before, after);
  return score >= ALIKE_IN_PLACE ? score : 0;
}

/** Items that were both moved and reworded, the most alike first. */
function pairElsewhere(before: readonly Unit[], after: readonly Unit[]): void {
  if (before.length === 0 || after.length === 0) return;
  const byWords = finderByWords(after);
  const links = before.flatMap((unit, from) =>
    byWords(unit)
      .map((to) => ({ from, to, weight: likeness(unit, after[to] as Unit) }))
      .filter(({ weight }) => weight >= ALIKE_ELSEWHERE),
  );
  for (const { from, to } of links.sort((a, b) => b.weight - a.weight)) pair(before[from], after[to]);
}

/** Returns a function that gives the positions of the units that share a rare word with another unit. */
function finderByWords(units: readonly Unit[]): (unit: Unit) => number[] {
  const index = new Map<string, number[]>();
  for (const [position, unit] of units.entries()) {
    for (const word of wordsOf(unit).weights.keys()) {
      const positions = index.get(word) ?? [];
      if (positions.push(position) === 1) index.set(word, positions);
    }
  }
  return (unit) => {
    const lists = [...wordsOf(unit).weights.keys()]
      .map((word) => index.get(word) ?? [])
      .filter(({ length }) => length <= RARE);
    return [...new Set(lists.sort((a, b) => a.length - b.length).flat())].slice(0, MOST_FOUND_BY_WORDS);
  };
}
