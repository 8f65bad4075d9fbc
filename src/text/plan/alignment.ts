import { isBorder } from "../markdown/rows.js";
import { recently } from "../recent.js";
import { formerly } from "./form.js";
import { inOrder, pairUp } from "./pairing.js";
import { type Lines, type Node, nodesIn, type Structure, structureOf } from "./structure.js";
import { isLoose, saysTheSame, type Unit, unitsOf } from "./units.js";

/** An item that was both moved and reworded is `changed`, and its `Change` says that it moved too. */
export type Mark = "added" | "changed" | "moved" | "removed";

export const MARK_SIGNS: Readonly<Record<Mark, string>> = { added: "+", changed: "~", moved: "↕", removed: "−" };

/** What became of one item. An added one has no `before`, and a removed one no `after`. */
export interface Change {
  readonly before: Node | undefined;
  readonly after: Node | undefined;
  /** Missing if the item is the same. */
  readonly mark: Mark | undefined;
  readonly isMoved: boolean;
  readonly isReworded: boolean;
}

export interface Alignment {
  readonly before: Structure;
  readonly after: Structure;
  /** Every item of the new plan in order, with the removed ones where they would stand. */
  readonly changes: readonly Change[];
  /** For each item of the old plan, its position in `changes`. */
  readonly positionsBefore: readonly number[];
  /** How many items carry each mark. Borders do not count. */
  readonly counts: Readonly<Record<Mark, number>>;
}

export interface Followed extends Lines {
  readonly status: "same" | "changed" | "moved" | "gone";
}

const ALIGNMENTS_KEPT = 16;

/** Aligns the items of two revisions. */
export const alignmentOf = recently(ALIGNMENTS_KEPT, (before: string, after: string) =>
  align(structureOf(before), structureOf(after)),
);

function align(before: Structure, after: Structure): Alignment {
  const [was, is] = [unitsOf(before), unitsOf(after)];
  pairUp(was, is);
  const stayed = unitsThatStayed(was, is);
  const removals = placeRemovals(was, is, stayed);

  const changes: Change[] = [];
  const positionsBefore = was.map(() => 0);
  const counts = { added: 0, changed: 0, moved: 0, removed: 0 };
  const add = (change: Change): void => {
    if (change.before) positionsBefore[change.before.index] = changes.length;
    if (change.mark && isSeen(change)) counts[change.mark]++;
    changes.push(change);
  };
  for (let place = 0; place <= is.length; place++) {
    for (const node of removals.get(place) ?? []) {
      add({ before: node, after: undefined, mark: "removed", isMoved: false, isReworded: false });
    }
    const unit = is[place];
    if (unit) add(changeOf(unit, stayed));
  }
  return { before, after, changes, positionsBefore, counts };
}

/** What became of an item of the old plan. */
export function changeTo({ changes, positionsBefore }: Alignment, before: Node): Change {
  return changes[positionsBefore[before.index] ?? 0] as Change;
}

/** Whether a change is visible. A fence without a language is only a border, unless it has just lost its language. */
export function isSeen({ before, after, mark }: Change): boolean {
  const node = after ?? before;
  return mark === "changed" || (node !== undefined && !isBorder(node, node.index));
}

/** Finds a passage of the old plan in the new. If it is gone, the result is the line of the item before it. */
export function follow(alignment: Alignment, lines: Lines): Followed {
  const { before, after, changes, positionsBefore } = alignment;
  const inside = nodesIn(before, lines);
  // A blank line goes with the item before it.
  const passage = inside.length > 0 ? inside : nodesIn(before, { start: 0, end: lines.end }).slice(-1);
  const fates = passage.map((node) => changeTo(alignment, node));
  const left = fates.filter((fate) => fate.after && !isBorder(fate.after, fate.after.index));
  // If only part of the passage moved, follow the part that stayed.
  const together = left.some(({ isMoved }) => !isMoved) ? left.filter(({ isMoved }) => !isMoved) : left;
  const found = together.map((fate) => fate.after as Node).sort((a, b) => a.index - b.index);
  const [first, last] = [found[0], found.at(-1)];
  if (!first || !last) {
    const place = positionsBefore[passage[0]?.index ?? 0] ?? 0;
    const line = changes.findLast((change, position) => position <= place && change.after)?.after?.start ?? 0;
    return { status: fates.every(({ mark }) => !mark) ? "same" : "gone", start: line, end: line };
  }
  const range = { start: first.start, end: last.end };
  const grew = nodesIn(after, range).filter((node) => !isBorder(node, node.index)).length > found.length;
  const isWhole = together.length === left.length && !grew;
  if (!isWhole || fates.some(({ mark }) => mark === "changed" || mark === "removed"))
    return { status: "changed", ...range };
  return { status: together[0]?.isMoved ? "moved" : "same", ...range };
}

/** The old units that did not move. A code block counts as one item, and its lines move with it. */
function unitsThatStayed(was: readonly Unit[], is: readonly Unit[]): Set<Unit> {
  const stayed = new Set(inOrder(was.filter(isLoose), is.filter(isLoose)));
  for (const { node, partner, family } of [...stayed]) {
    if (family !== "top" || !partner) continue;
    const linesOf = (units: readonly Unit[], { index, last }: Node): Unit[] => units.slice(index + 1, last + 1);
    for (const line of inOrder(linesOf(was, node), linesOf(is, partner.node))) if (!isLoose(line)) stayed.add(line);
  }
  return stayed;
}

function changeOf(unit: Unit, stayed: ReadonlySet<Unit>): Change {
  const { node: after, partner } = unit;
  if (!partner) return { before: undefined, after, mark: "added", isMoved: false, isReworded: false };
  const isMoved = !stayed.has(partner);
  const isReworded = !saysTheSame(partner, unit);
  const isChanged = isReworded || formerly(partner.node, after).length > 0;
  return {
    before: partner.node,
    after,
    mark: isChanged ? "changed" : isMoved ? "moved" : undefined,
    isMoved,
    isReworded,
  };
}

/** The removed nodes, by the index of the new item that they stand before. */
function placeRemovals(was: readonly Unit[], is: readonly Unit[], stayed: ReadonlySet<Unit>): Map<number, Node[]> {
  const removals = new Map<number, Node[]>();
  /** Where the next removed item goes: among the items that stayed, or inside a section, entry or table that moved. */
  const places = new Map<Unit | undefined, number>([[undefined, 0]]);
  for (const unit of was) {
    const { node, partner } = unit;
    let owner = was[node.parent?.index ?? -1];
    while (owner && !owner.partner) owner = was[owner.node.parent?.index ?? -1];
    const home = owner?.partner?.node.index ?? -1;
    if (owner && stayed.has(owner)) owner = undefined;

    if (partner && stayed.has(unit)) places.set(undefined, partner.node.index + 1);
    else if (partner) places.set(unit, partner.node.index + 1);
    if (partner) {
      for (let outer = owner; outer; outer = was[outer.node.parent?.index ?? -1]) {
        const { index = 0, last = 0 } = outer.partner?.node ?? {};
        if (partner.node.index > index && partner.node.index <= last) places.set(outer, partner.node.index + 1);
      }
      continue;
    }
    // Items that were added to the preceding entry, section or table come before the removed item.
    let place = places.get(owner) ?? 0;
    const isNewAndDeeper = (next: Unit | undefined): boolean =>
      next !== undefined &&
      next.node.depth > node.depth &&
      (next.node.parent?.index ?? -1) > home &&
      !(next.partner && stayed.has(next.partner));
    while (isNewAndDeeper(is[place])) place++;
    places.set(owner, place);
    const here = removals.get(place) ?? [];
    here.push(node);
    removals.set(place, here);
  }
  return removals;
}
