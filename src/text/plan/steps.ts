import { plainText } from "../markdown/inline.js";
import { extentOf, type Lines, type Node, proseOf, type Structure, structureOf } from "./structure.js";
import { describesDesign, isAlternativeWord, isStepWord, takesStock, topicOf } from "./vocabulary.js";

/** A step of a plan. Its lines include everything under it. */
export interface Step extends Lines {
  /** The plan's own number if the steps' numbers ascend, and otherwise the step's position, from 1. */
  readonly number: number;
  /** Without its number and markup, on one line, and safe to draw. */
  readonly title: string;
  /** The plan's own word and number, such as "Phase 2" or "T004". Empty if it has only a number. */
  readonly label: string;
  /** Its task box, such as "[x]", or empty. */
  readonly box: string;
  /** What groups it with its neighbours, where the steps are numbered straight through several phases. */
  readonly phase?: Step;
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

const NO_WORK = /^\W*(?:out of scope|non-goals|open questions|risks\b)/i;

const known = new WeakMap<Structure, readonly Step[]>();

/** The plan's steps. A plan may have none. */
export function stepsOf(text: string): readonly Step[] {
  const structure = structureOf(text);
  const steps = known.get(structure) ?? throughPhases(structure, topSteps(structure));
  known.set(structure, steps);
  return steps;
}

/** A todo in the front matter that was given up. It is no step, and promises nothing. */
export const isCancelled = ({ content }: Node): boolean =>
  content.kind === "paragraph" && /status: ["']?cancel/.test(content.aside ?? "");

/** Items that are numbered straight through are the steps, and their phases only group them. */
function throughPhases(structure: Structure, nodes: readonly Node[]): Step[] {
  const outer = toSteps(structure, nodes);
  const groups = nodes.map(({ children }) =>
    stepsAmong(children).filter((node) => (node.label?.path.length ?? 1) === 1),
  );
  if (groups.filter(({ length }) => length > 0).length < 2) return outer;
  const taken = new Set(groups.flat().map(numberOf));
  const steps: Step[] = [];
  for (const [index, phase] of outer.entries()) {
    const group = groups[index] ?? [];
    // A phase without items, such as a last one for checks, is a step if a number is free for it.
    const number = (steps.at(-1)?.number ?? -1) + 1;
    if (group.length === 0 && !taken.has(number)) steps.push({ ...phase, number });
    for (const [at, step] of toSteps(structure, group).entries())
      steps.push({ ...step, number: numberOf(group[at] as Node), phase });
  }
  return ascends(steps.map(({ number }) => number)) ? steps : outer;
}

const numberOf = ({ label, entry }: Node): number => entry?.number ?? label?.path.at(-1) ?? Number.NaN;
const ascends = (numbers: readonly number[]): boolean =>
  numbers.every((number, index) => number > (numbers[index - 1] ?? -1));

function topSteps({ roots, bodyStart }: Structure): readonly Node[] {
  const todos = roots.filter((node) => node.start < bodyStart && node.entry && !isCancelled(node));
  if (todos.length > 0) return todos;

  // A title such as "Phase 2: Implementation plan" is neither a step nor a section of steps.
  const [title, ...others] = roots.filter((node) => SECTION(node) && node.start >= bodyStart);
  const isTitle = title?.content.kind === "heading" && others.length === 0 && title.children.length > 0;
  const body = isTitle ? roots.flatMap((node) => (node === title ? node.children : node)) : roots;

  const named = namedSections(body);
  if (named.length > 1) return named;
  const asked = withFilesLines(outermost(body, ({ entry }) => entry?.number !== undefined));
  if (asked.length > 0) return asked;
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

/** A run of numbers with a `Files:` line in it is the steps, whatever the headings say and in whatever language. */
function withFilesLines(entries: readonly Node[]): Node[] {
  const runs: Node[][] = [];
  for (const [index, node] of entries.entries()) {
    const previous = entries[index - 1];
    if (!previous || numberOf(node) <= numberOf(previous)) runs.push([]);
    runs.at(-1)?.push(node);
  }
  const isFilesLine = (node: Node): boolean => /^[\s*]*Files\**:/m.test(proseOf(node) ?? "");
  return runs.filter((run) => run.some((node) => isFilesLine(node) || node.children.some(isFilesLine))).flat();
}

/** Outside a section of steps, a numbered list may only count what exists, or say how the result will behave. */
function withoutStock(nodes: readonly Node[]): readonly Node[] {
  const lists = new Map<Node | undefined, Node[]>();
  for (const node of nodes) (lists.get(node.parent) ?? lists.set(node.parent, []).get(node.parent))?.push(node);
  const startsAgain = nodes.filter(({ entry }) => entry?.number === 1).length > 1;
  const opensWithCode = (node: Node): boolean => /^[*_]*[`[]/.test(proseOf(node) ?? "");
  const isStock = ([lead, list]: [Node | undefined, Node[]]): boolean => {
    if (list.some(({ entry }) => entry?.number === undefined || entry.box !== "")) return false;
    // The title of the whole plan says nothing of one list.
    const isTitle = lead?.content.kind === "heading" && lead.content.depth === 1;
    if (isInDesign(lead) && list.filter(namesFile).length * 2 < list.length) return true;
    return (lead && !isTitle && takesStock(proseOf(lead) ?? "")) || (startsAgain && list.every(opensWithCode));
  };
  return [...lists].flatMap((each) => (isStock(each) ? [] : each[1])).sort((a, b) => a.index - b.index);
}

function isInDesign(node: Node | undefined): boolean {
  if (!node || (node.content.kind === "heading" && node.content.depth === 1)) return false;
  return (SECTION(node) && describesDesign(proseOf(node) ?? "")) || isInDesign(node.parent);
}

const namesFile = (node: Node): boolean =>
  /\w\.[a-z]{1,5}[`\]:]|\w\/[\w-]+\.[a-z]/.test(proseOf(node) ?? "") || node.children.some(namesFile);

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
    // A numbered section on checks is a step like its neighbours, but one on what is left out is not.
    if (test(node) && (!isAside || (node.label && !NO_WORK.test(node.label.title)))) return [node];
    return isAside ? [] : outermost(node.children, test);
  });
}

function topic(node: Node): ReturnType<typeof topicOf> {
  if (node.container || node.children.length === 0) return undefined;
  return topicOf(node.label?.title ?? proseOf(node) ?? "");
}

function toSteps(structure: Structure, nodes: readonly Node[]): Step[] {
  const written = nodes.map(numberOf);
  const isAscending = ascends(written);
  return nodes.map((node, index) => ({
    number: isAscending ? (written[index] ?? 0) : index + 1,
    // Inline Markdown is parsed only for the titles that are asked for.
    get title() {
      return titleOf(structure, node);
    },
    label: labelOf(node),
    box: node.entry?.box ?? "",
    ...extentOf(structure, node),
    children: node.children.length > 0 ? toSteps(structure, stepsAmong(node.children)) : [],
  }));
}

function labelOf({ label }: Node): string {
  if (!label || label.word === "row" || (label.word === "" && label.path.length === 1 && /\d/.test(label.written)))
    return "";
  const closing = label.after.slice(0, label.after.length - label.title.length);
  return (label.before + label.written + closing).replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "").replace(/\s/g, " ");
}

function titleOf({ plan, lines }: Structure, node: Node): string {
  const prose = proseOf(node) ?? lines[node.start] ?? "";
  const { label } = node;
  const withoutFields = (source: string): string =>
    plainText(plan, source.replace(/\s[*_]*(?:Files?|Verify)[*_]*:.*/s, "")).trim();
  if (!label?.title) return withoutFields(prose);
  // Bold that opens before the number may close after the title, or right after the number.
  const emphasis = /\*\*$|__$/.exec(label.before.replace(/[^*_]/g, ""))?.[0] ?? "";
  const isOpen = emphasis !== "" && label.title.split(emphasis).length % 2 === 0;
  return withoutFields(isOpen ? label.title.replace(emphasis, "") : label.title);
}
