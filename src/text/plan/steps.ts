import { plainText } from "../markdown/inline.js";
import { extentOf, type Lines, type Node, proseOf, type Structure, structureOf } from "./structure.js";
import { isAlternativeWord, isStepWord, takesStock, topicOf } from "./vocabulary.js";

/** A step of a plan. Its lines include everything under it. */
export interface Step extends Lines {
  /** The plan's own number if the steps' numbers ascend, and otherwise the step's position, from 1. */
  readonly number: number;
  /** Without its number and markup, on one line, and safe to draw. */
  readonly title: string;
  readonly children: readonly Step[];
}

/** The ways to write a step, with the most reliable first. Each tests whether a node is written that way. */
const NAMED = ({ label, entry }: Node): boolean => label !== undefined && !entry && isStepWord(label.word);
const NUMBERED_SECTION = ({ label, container, content }: Node): boolean =>
  label !== undefined && !container && content.kind !== "tableRow" && !isAlternativeWord(label.word);
const LISTED = ({ entry, label }: Node): boolean =>
  entry !== undefined && (entry.number !== undefined || entry.box !== "" || isStepWord(label?.word ?? ""));
const SECTION = ({ content }: Node): boolean => content.kind === "heading";
const BULLET = ({ entry }: Node): boolean => entry !== undefined;

const known = new WeakMap<Structure, readonly Step[]>();

/** The plan's steps. A plan may have none. */
export function stepsOf(text: string): readonly Step[] {
  const structure = structureOf(text);
  const steps = known.get(structure) ?? toSteps(structure, topSteps(structure));
  known.set(structure, steps);
  return steps;
}

function topSteps({ roots, bodyStart }: Structure): readonly Node[] {
  const todos = roots.filter(({ start, entry }) => start < bodyStart && entry);
  if (todos.length > 0) return todos;

  // A title such as "Phase 2: Implementation plan" is neither a step nor a section of steps.
  const [title, ...others] = roots.filter((node) => SECTION(node) && node.start >= bodyStart);
  const isTitle = title?.content.kind === "heading" && others.length === 0 && title.children.length > 0;
  const body = isTitle ? roots.flatMap((node) => (node === title ? node.children : node)) : roots;

  const named = namedSections(body);
  if (named.length > 1) return named;
  const sections = outermost(body, (node) => topic(node) === "steps").filter(isAmongSections);
  const inSections = sections.flatMap(({ children }) => children);
  const listed = stepsAmong(inSections);
  if (listed.length > 0) return listed;
  return (
    [withoutStock(stepsAmong(body)), outermost(inSections, SECTION), outermost(inSections, BULLET)].find(
      ({ length }) => length > 0,
    ) ?? []
  );
}

/** Outside a section of steps, a numbered list may only count what exists: calls in use, or places to edit. */
function withoutStock(nodes: readonly Node[]): readonly Node[] {
  const lists = new Map<Node | undefined, Node[]>();
  for (const node of nodes) (lists.get(node.parent) ?? lists.set(node.parent, []).get(node.parent))?.push(node);
  const startsAgain = nodes.filter(({ entry }) => entry?.number === 1).length > 1;
  const opensWithCode = (node: Node): boolean => /^[*_]*[`[]/.test(proseOf(node) ?? "");
  const isStock = ([lead, list]: [Node | undefined, Node[]]): boolean => {
    if (list.some(({ entry }) => entry?.number === undefined || entry.box !== "")) return false;
    // The title of the whole plan says nothing of one list.
    const isTitle = lead?.content.kind === "heading" && lead.content.depth === 1;
    return (lead && !isTitle && takesStock(proseOf(lead) ?? "")) || (startsAgain && list.every(opensWithCode));
  };
  return [...lists].flatMap((each) => (isStock(each) ? [] : each[1])).sort((a, b) => a.index - b.index);
}

/** Headings such as "Step 2" may stand a level below whichever section came last, even one on the background. */
function namedSections(nodes: readonly Node[]): Node[] {
  const isStep = (node: Node): boolean => NAMED(node) && SECTION(node);
  const outside = outermost(nodes, isStep);
  return outside.length > 0 ? outside : nodes.flatMap(({ children }) => children.filter(isStep));
}

/** In "1. Schema changes, 2. API changes" every numbered section is a step, whatever its title says. */
function isAmongSections(node: Node): boolean {
  if (!node.label) return true;
  return (node.parent?.children ?? []).some((sibling) => sibling.index < node.index && topic(sibling) === "aside");
}

function stepsAmong(nodes: readonly Node[]): readonly Node[] {
  const named = outermost(nodes, NAMED);
  if (named.length > 1) return named;
  const sections = outermost(nodes, NUMBERED_SECTION);
  if (sections.length > 1) return sections;
  const listed = outermost(nodes, LISTED);
  if (listed.length === 0) return named;
  // If a plan has both a numbered list and task boxes, the longer of the two is taken as its steps.
  const numbered = listed.filter(({ entry }) => entry?.box === "");
  return numbered.length * 2 >= listed.length ? numbered : listed.filter(({ entry }) => entry?.box !== "");
}

/** The highest nodes that pass a test, outside the sections on risks, checks and the like. */
function outermost(nodes: readonly Node[], test: (node: Node) => boolean): Node[] {
  return nodes.flatMap((node) => {
    const isAside = topic(node) === "aside" || isAlternativeWord(node.label?.word ?? "");
    if (test(node) && (!isAside || node.label)) return [node];
    return isAside ? [] : outermost(node.children, test);
  });
}

function topic(node: Node): ReturnType<typeof topicOf> {
  if (node.container || node.children.length === 0) return undefined;
  return topicOf(node.label?.title ?? proseOf(node) ?? "");
}

function toSteps(structure: Structure, nodes: readonly Node[]): Step[] {
  const written = nodes.map(({ label, entry }) => entry?.number ?? label?.path.at(-1) ?? Number.NaN);
  const isAscending = written.every((number, index) => number > (written[index - 1] ?? -1));
  return nodes.map((node, index) => ({
    number: isAscending ? (written[index] ?? 0) : index + 1,
    // Inline Markdown is parsed only for the titles that are asked for.
    get title() {
      return titleOf(structure, node);
    },
    ...extentOf(structure, node),
    children: node.children.length > 0 ? toSteps(structure, stepsAmong(node.children)) : [],
  }));
}

function titleOf({ plan, lines }: Structure, node: Node): string {
  const prose = proseOf(node) ?? lines[node.start] ?? "";
  const { label } = node;
  if (!label?.title) return plainText(plan, prose).trim();
  // Bold that opens before the number may close after the title, or right after the number.
  const emphasis = /\*\*$|__$/.exec(label.before.replace(/[^*_]/g, ""))?.[0] ?? "";
  const isOpen = emphasis !== "" && label.title.split(emphasis).length % 2 === 0;
  return plainText(plan, isOpen ? label.title.replace(emphasis, "") : label.title).trim();
}
