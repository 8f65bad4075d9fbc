import { firstWhere } from "../blocks.js";
import type { Item } from "../markdown/items.js";
import { type ParsedPlan, parsePlan } from "../markdown/parse.js";
import { sourceCells } from "../markdown/table.js";
import { announcesNewFiles, createdBy, isNewLabel, newNameInTree } from "./creation.js";
import { type Mention, mentionsIn } from "./mentions.js";

/** A place where a plan names a file or a folder. Code blocks have none. */
export interface Reference extends Pick<Mention, "path" | "name" | "lines" | "certainty"> {
  /** The first and the last source line of its item. */
  readonly line: number;
  readonly lastLine: number;
  /** Whether the plan says, here, that it creates the file. */
  readonly isCreated: boolean;
}

/** How far back a list's heading is looked for. */
const NEAREST_ITEMS = 100;
const found = new WeakMap<Item, readonly Reference[]>();

/** The references of one item, in order. */
export function referencesAt({ items }: ParsedPlan, index: number): readonly Reference[] {
  const item = items[index];
  if (!item) return [];
  const known = found.get(item);
  if (known) return known;
  const sources = sourcesOf(item);
  const references = sources.flatMap((source) =>
    mentionsIn(source).map((mention): Reference => {
      const { path, name, lines, certainty } = mention;
      // A heading such as "New files" applies only to the path at the start of each entry.
      const leads = !/\p{L}{2}.*\p{L}{2} .* /u.test(source.slice(0, Math.min(mention.from, 80)));
      const isCreated =
        lines.length === 0 &&
        (createdBy(source, mention) ??
          (leads && (sources.some(isNewLabel) || leadsOf(items, index).some(announcesNewFiles))));
      return { path, name, lines, certainty, line: item.start, lastLine: item.end, isCreated };
    }),
  );
  found.set(item, references);
  return references;
}

/** Which files some source lines of a plan name, from 0 and inclusive. An item that they touch counts whole. */
export function referencesBetween(text: string, start = 0, end = Number.POSITIVE_INFINITY): Reference[] {
  const plan = parsePlan(text);
  const first = firstWhere(plan.items, (item) => item.end >= start);
  const after = firstWhere(plan.items, (item) => item.start > end);
  return plan.items.slice(first, after).flatMap((_, index) => referencesAt(plan, first + index));
}

/** The name that an item of a file tree labels as new. The rest of the plan then speaks of that file without saying so. */
export function createdInTree({ content }: Item): string | undefined {
  const isTree = content.kind === "code" && content.code.drawing !== undefined;
  return isTree ? newNameInTree(content.code.lines[content.index] ?? "") : undefined;
}

function sourcesOf({ content }: Item): string[] {
  if (content.kind === "tableRow") return sourceCells(content.table, content.index);
  if (content.kind === "tableHead") return content.table.token.header.map(({ text }) => text);
  return content.kind === "paragraph" || content.kind === "heading" || content.kind === "label"
    ? [content.text.trim()]
    : [];
}

/** The text that introduces an item: its parent entry, the line before its list, or else its heading. */
function leadsOf(items: readonly Item[], index: number): string[] {
  const item = items[index];
  const parent = item?.container?.parent && items[item.container.parent.firstItem];
  const isLead = ({ content, container }: Item): boolean =>
    content.kind === "heading" || (content.kind === "paragraph" && !container && /[:：*]$/.test(content.text.trim()));
  const lead = parent ?? items.slice(Math.max(0, index - NEAREST_ITEMS), index).findLast(isLead);
  // The title says what the whole plan is about, as in "New checkout page".
  const isTitle = lead?.content.kind === "heading" && lead.content.depth === 1;
  return lead && !isTitle && item?.content.kind !== "heading" ? sourcesOf(lead) : [];
}
