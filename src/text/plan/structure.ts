import { firstWhere } from "../blocks.js";
import type { Item } from "../markdown/items.js";
import { type ParsedPlan, parsePlan } from "../markdown/parse.js";
import { visibleWithTabs } from "../visible.js";
import { confirmed, type Label, labelOf, rowLabel } from "./labels.js";

/** Source lines, from 0 and inclusive. */
export interface Lines {
  readonly start: number;
  readonly end: number;
}

/** What stands in front of a list entry. */
export interface Entry {
  readonly number: number | undefined;
  /** Such as "[x]", or empty. */
  readonly box: string;
}

/** An item with its place in the plan's tree. A heading owns its section, an entry its body, a table's head its rows. */
export interface Node extends Item {
  readonly index: number;
  readonly parent: Node | undefined;
  readonly children: readonly Node[];
  readonly depth: number;
  /** The index of its last descendant, or its own. */
  readonly last: number;
  /** Set if a list entry starts with this item. */
  readonly entry: Entry | undefined;
  readonly label: Label | undefined;
}

export interface Structure {
  readonly plan: ParsedPlan;
  /** The source lines, with control characters other than tabs made visible. */
  readonly lines: readonly string[];
  /** One for each item, in the same order. */
  readonly nodes: readonly Node[];
  readonly roots: readonly Node[];
  /** The first line after the front matter. */
  readonly bodyStart: number;
}

type Draft = { -readonly [Key in keyof Node]: Node[Key] } & { parent: Draft | undefined; children: Draft[] };

/** A paragraph such as "**Step 2: Test**" opens a section below those of all headings. */
const LABEL_RANK = 7;
/** A short line in bold, or with a colon at its end, owns the list that follows it. */
const LEAD_IN = /^(?:\*\*[^*\n]{1,60}\*\*|.{1,60}[:：])\s*$/;
/** So does a short line that is no sentence, if the list starts right below it. */
const BARE_LEAD_IN = /^[^\n]{0,40}[\p{L})]\s*$/u;

const known = new WeakMap<ParsedPlan, Structure>();

export function structureOf(text: string): Structure {
  const plan = parsePlan(text);
  const structure = known.get(plan) ?? build(plan, visibleWithTabs(text).split("\n"));
  known.set(plan, structure);
  return structure;
}

/** The inline Markdown of a heading or a paragraph. */
export function proseOf({ content }: Item): string | undefined {
  return content.kind === "heading" || content.kind === "paragraph" ? content.text.trim() : undefined;
}

/** A line of a fenced block, or the fence that closes it. It means nothing outside its block. */
export function isInFence({ content, parent }: Node): boolean {
  if (content.kind === "fence") return content.edge === "bottom";
  return "code" in content && parent?.content.kind === "fence";
}

/** The lines of a node and all that it owns. */
export function extentOf({ nodes }: Structure, node: Node): Lines {
  return { start: node.start, end: nodes[node.last]?.end ?? node.end };
}

/** The nodes that have a line in the range. */
export function nodesIn({ nodes }: Structure, { start, end }: Lines): readonly Node[] {
  return nodes.slice(
    firstWhere(nodes, (node) => node.end >= start),
    firstWhere(nodes, (node) => node.start > end),
  );
}

function build(plan: ParsedPlan, lines: readonly string[]): Structure {
  const entries = plan.items.map(entryOf);
  const labels = confirmed(plan.items.map((item, index) => labelIn(item, entries[index])));
  const nodes = plan.items.map(
    ({ content, container, start, end, spaced }, index): Draft => ({
      // Spreading the item here would make every later step several times slower.
      content,
      container,
      start,
      end,
      spaced,
      index,
      parent: undefined,
      children: [],
      depth: 0,
      last: index,
      entry: entries[index],
      label: labels[index],
    }),
  );
  const bodyStart =
    plan.items[0]?.start && lines[0]?.trim() === "---"
      ? lines.findIndex((line, at) => at > 0 && line.trim() === "---") + 1
      : 0;
  findParents(nodes, bodyStart);
  adoptUnindentedBodies(nodes);
  for (const node of nodes) {
    node.parent?.children.push(node);
    node.depth = node.parent ? node.parent.depth + 1 : 0;
  }
  for (const { parent, last } of nodes.toReversed()) if (parent) parent.last = Math.max(parent.last, last);
  return { plan, lines, nodes, roots: nodes.filter(({ parent }) => !parent), bodyStart };
}

function labelIn(item: Item, entry: Entry | undefined): Label | undefined {
  const { content } = item;
  if (content.kind === "tableRow")
    return rowLabel(content.table.token.rows[content.index]?.[0]?.text ?? "", content.index);
  return labelOf(proseOf(item) ?? "", content.kind === "heading" || Boolean(entry?.box));
}

function entryOf({ container }: Item, index: number): Entry | undefined {
  let entry = container;
  while (entry?.firstItem === index && entry.kind !== "entry") entry = entry.parent;
  if (entry?.firstItem !== index) return undefined;
  const number = /\d+/.exec(entry.marker)?.[0];
  return {
    number: number === undefined ? undefined : Number(number),
    box: /\[.*/.exec(entry.marker)?.[0].trim() ?? "",
  };
}

function findParents(nodes: readonly Draft[], bodyStart: number): void {
  const sections: { node: Draft; rank: number }[] = [];
  let box: Draft | undefined;
  let leadIn: Draft | undefined;
  for (const node of nodes) {
    const { content, container, label } = node;
    if (node.start < bodyStart) continue;
    const continuesBox = content.kind === "tableRow" || (content.kind === "fence" && content.edge === "bottom");
    if (box && (continuesBox || ("code" in content && box.content.kind === "fence"))) {
      node.parent = box;
      if (content.kind === "fence") box = undefined;
      continue;
    }
    box = content.kind === "tableHead" || content.kind === "fence" ? node : undefined;

    let outer = container;
    while (outer && (outer.kind !== "entry" || outer.firstItem === node.index)) outer = outer.parent;
    const rank = container ? 0 : content.kind === "heading" ? content.depth : label ? LABEL_RANK : 0;
    while (rank > 0 && (sections.at(-1)?.rank ?? 0) >= rank) sections.pop();
    node.parent = outer ? nodes[outer.firstItem] : ((container && leadIn) ?? sections.at(-1)?.node);
    if (rank > 0) sections.push({ node, rank });
    if (!container) leadIn = isLeadIn(node, nodes[node.index + 1]) ? node : undefined;
  }
}

function isLeadIn({ content, end }: Item, next: Item | undefined): boolean {
  if (content.kind !== "paragraph") return false;
  return LEAD_IN.test(content.text) || (next?.start === end + 1 && BARE_LEAD_IN.test(content.text));
}

/** Code or bullets between "1." and "2." belong to the first step, even when their author did not indent them. */
function adoptUnindentedBodies(nodes: readonly Draft[]): void {
  let step: Draft | undefined;
  for (const node of nodes) {
    if (!node.container && (node.content.kind === "heading" || (node.label && node.content.kind === "paragraph")))
      step = undefined;
    if (node.entry?.number === undefined || node.container?.parent) continue;
    // A lead-in such as "**Frontend**" divides one long list, and is no part of the step before it.
    const isDivided = step && node.parent && node.parent.index > step.index;
    if (step && !isDivided && node.entry.number - 1 === step.entry?.number) {
      for (const between of nodes.slice(step.index + 1, node.index)) {
        if ((between.parent?.index ?? -1) < step.index) between.parent = step;
      }
      node.parent = step.parent;
    }
    step = node;
  }
}
