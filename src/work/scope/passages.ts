import type { Scope } from "../../core/scope.js";
import { sourceCells } from "../../text/markdown/table.js";
import { isCancelled } from "../../text/plan/steps.js";
import { type Node, proseOf, structureOf } from "../../text/plan/structure.js";
import { announcesNewFiles } from "../../text/references/creation.js";
import * as words from "./vocabulary.js";

/** What the headings, steps and labels around a passage say of it. */
export interface Setting {
  /** `work` is in a step or a section of changes, `aside` is about what will not be done now, and `other` is in no known kind of section. */
  readonly part: "work" | "list" | "looseList" | "ruledOut" | "background" | "aside" | "other";
  /** The step that it is in, or the steps of its phase. */
  readonly steps: readonly number[];
  /** `given` is under a label such as `Verify:`, which holds nothing but checks. */
  readonly checks?: "given" | "section" | "manual" | "tests";
  readonly isOptional?: boolean;
  readonly isNew?: boolean;
  readonly isDeleted?: boolean;
}

/** A heading, a paragraph or a labelled part of one, a table's row, or a block of code. */
export interface Passage extends Setting {
  readonly node: Node;
  /** Inline Markdown without its label. Empty for code. */
  readonly text: string;
  readonly label?: string;
  /** It is a step's own title or first paragraph. */
  readonly opensStep?: boolean;
  readonly code?: { readonly info: string; readonly lines: readonly string[] };
}

/** A colon inside brackets, as in "Add tests (AC: 2)", makes no label. */
const LABEL = /^[*_]*([\p{L}][\p{L} ()/&-]{0,40}?)(?<!\([^)]*)[*_]* ?[:：][*_]*\s*/u;
const NAMES_FILE = /\w\.[a-z]\w*\b(?!\/)/;
/** Such as "[P] [US1]", before a task. */
const TAGS = /^(?:\[(?:P|US\d+)\] ?)+/;
/** A short step may have its labels on its own line, after the sentence. */
const BEFORE_LABEL = /(?<=[\s。])(?=[*_]*(?:Files?|Verify)[*_]*[:：])/;
const LINK_DEFINITION = /^ {0,3}\[([^[\]\n]{1,200})\]: +(\S+)/gm;
const REFERENCE_LINK = /(?<![\w/])\[([^[\]]{1,200})\](?:\[([^[\]]{0,200})\]|(?!\())/g;

/** A phase's own words go with this many of its steps, which keeps the cost linear. */
const MOST_STEPS = 100;

/** The plan in reading order. */
export function passagesOf(plan: string, { steps, phases }: Pick<Scope, "steps" | "phases">): Passage[] {
  const starts = new Map<number, Partial<Setting>>();
  const inPhases = phases.map((): number[] => []);
  for (const { number, phase = -1 } of steps) inPhases[phase]?.push(number);
  for (const [index, { line }] of phases.entries())
    starts.set(line, { steps: inPhases[index]?.slice(-MOST_STEPS) ?? [] });
  for (const { line, number, title, isOptional, phase = -1 } of steps) {
    const isChecking = [title, phases[phase]?.title ?? ""].some(words.CHECKING_STEP.test);
    starts.set(line, { part: "work", steps: [number], isOptional, ...(isChecking && { checks: "section" }) });
  }

  const passages: Passage[] = [];
  const visit = (nodes: readonly Node[], outer: Setting): void => {
    let led: Setting | undefined;
    for (const node of nodes) {
      const code = codeAt(node);
      // A line that ends in a colon leads the code and the plain entries that follow it.
      const isLed = code !== undefined || (node.entry !== undefined && !node.entry.box);
      if (!isLed) led = undefined;
      // Tasks that follow a step's list of files are no part of it.
      const endsList = Boolean(node.entry?.box) && outer.steps.length > 0 && outer.part === "list";
      const around = led ?? (endsList ? asProse(outer) : outer);
      const start = starts.get(node.start);
      const setting = { ...around, ...start, ...(node.entry?.box.endsWith("*") && { isOptional: true }) };
      if (isCancelled(node)) continue;
      if (code) passages.push({ ...setting, node, text: "", code });
      else if (node.content.kind === "tableHead") passages.push(...rowsOf(node, setting, starts));
      else {
        const own = prosePassages(node, setting, start !== undefined);
        passages.push(...own.passages);
        if (!node.entry && node.children.length === 0) led = own.inner;
        // What stands under a listed file describes its change.
        const isListedFile = /list$/i.test(setting.part) && NAMES_FILE.test(proseOf(node) ?? "");
        visit(node.children, isListedFile ? asProse(setting) : (own.inner ?? setting));
      }
    }
  };
  visit(structureOf(plan).roots, { part: "other", steps: [] });
  return withInlineLinks(passages, plan);
}

/** Spells `[the parser][p]` as a link with its target, which another line of the plan defines. */
function withInlineLinks(passages: Passage[], plan: string): Passage[] {
  const targets = new Map([...plan.matchAll(LINK_DEFINITION)].map(([, id = "", target]) => [id.toLowerCase(), target]));
  if (targets.size === 0) return passages;
  return passages.map((passage) => ({
    ...passage,
    text: passage.text.replace(REFERENCE_LINK, (written, label: string, id?: string) => {
      const target = targets.get((id || label).toLowerCase());
      return target ? `[${label}](${target})` : written;
    }),
  }));
}

/** The form that Pi's model is asked for. */
export const isFilesLine = ({ label, steps }: Passage): boolean => label === "Files" && steps.length > 0;

const asProse = (outer: Setting): Setting => ({
  ...outer,
  part: outer.steps.length > 0 ? "work" : "other",
  isNew: false,
});

/** `inner` is the setting of what the node leads, if it is a title. */
function prosePassages(node: Node, setting: Setting, isStep: boolean): { passages: Passage[]; inner?: Setting } {
  const prose = (node.label?.title ?? proseOf(node) ?? "").replace(/\s+/g, " ").replace(TAGS, "").trim();
  if (prose === "") return { passages: [] };
  const passages = prose.split(BEFORE_LABEL).map((text): Passage => {
    const [written = "", label] = LABEL.exec(text) ?? [];
    const labelled = label === undefined ? setting : under(label, setting, true);
    // A label that says what its line is would only be in the way of the sentence.
    const isField =
      labelled.part !== setting.part ||
      labelled.checks === "given" ||
      (text === written && labelled.checks !== undefined);
    return { ...labelled, node, text: isField ? text.slice(written.length) : text, label, opensStep: isStep };
  });
  const last = passages.at(-1) as Passage;
  if (last.text === "") return { passages, inner: under(last.label ?? "", setting, true) };
  const isHeading = node.content.kind === "heading";
  // The title of the whole plan, as in "New files page", says nothing of its parts.
  if (isStep || (isHeading && node.content.depth === 1 && node.index === 0)) return { passages };
  const leads = /[:：][*_]*$|^(?:\*\*)?[^*]+\*\*$/.test(prose) || (!node.entry && node.children.length > 0);
  const inner = leads ? under(prose, setting, false) : undefined;
  return { passages: isHeading && inner?.part === "background" ? [] : passages, inner };
}

/** The setting under a title, or after a label. */
function under(written: string, outer: Setting, isLabel: boolean): Setting {
  const title = written.slice(0, 100).replace(/^[^\p{L}`]+|[\s*_:：]+$/gu, "");
  const bare = title.replace(/ ?[(（].*/, "");
  const part = partUnder(bare, outer) ?? partUnder(title, outer) ?? outer.part;
  // A title with code in it is a sentence, and tells only whether it looks back.
  if (title.includes("`")) return outer.part === "other" && part === "background" ? { ...outer, part } : outer;
  return {
    ...outer,
    part,
    checks: checksUnder(title, bare, outer, isLabel) ?? outer.checks,
    isOptional: outer.isOptional || words.OPTIONAL_TITLE.test(title) || words.MAY_CHANGE_LIST.test(title),
    isNew: outer.isNew || (part === "list" && announcesNewFiles(title)),
    isDeleted: part === "list" && (partUnder(title, outer) ? words.DELETED_LIST.test(title) : outer.isDeleted),
  };
}

function partUnder(title: string, outer: Setting): Setting["part"] | undefined {
  const part = words.TITLES.find(([, form]) => form.test(title))?.[0];
  if (outer.part === "ruledOut" && part === "list") return undefined;
  if (part !== "work" && part !== "other") return part;
  // The fix that follows a problem is work again.
  if (outer.part === "background") return part === "work" ? part : asProse(outer).part;
  return outer.part === "other" ? part : undefined;
}

/** `bare` is the title without its brackets. */
function checksUnder(title: string, bare: string, outer: Setting, isLabel: boolean): Setting["checks"] {
  const [verifies, tests] = [words.VERIFY_TITLE.test(bare), words.TESTS_TITLE.test(bare)];
  if (words.BY_HAND.test(title) && (outer.checks || verifies || tests)) return "manual";
  if (isLabel && words.VERIFY_LABEL.test(bare)) return "given";
  if (isLabel && words.RUN_LABEL.test(bare)) return "section";
  if (verifies && (outer.part !== "work" || bare.length < 24)) return "section";
  return tests && !outer.checks && outer.part !== "list" ? "tests" : undefined;
}

/** A row is read as its cell of files, if the table has one, and then its other cells as a remark. */
function rowsOf(head: Node, setting: Setting, starts: ReadonlyMap<number, Partial<Setting>>): Passage[] {
  if (head.content.kind !== "tableHead") return [];
  const { table } = head.content;
  const titles = table.token.header.map(({ text }) => text);
  const column = titles.findIndex((title) => words.FILE_COLUMN.test(title));
  const isList =
    column !== -1 &&
    !["ruledOut", "aside", "background"].includes(setting.part) &&
    [...titles, (head.parent && proseOf(head.parent)) ?? ""].some((title) => words.CHANGE_COLUMN.test(title));
  return head.children.map((node, index) => {
    const cells = sourceCells(table, index);
    const text = [...cells.splice(Math.max(0, column), 1), ...cells].join(" — ");
    const step = starts.get(node.start);
    const row = { ...setting, ...step, node, text, opensStep: step !== undefined };
    return isList || (step && column !== -1) ? { ...row, part: "list" } : row;
  });
}

function codeAt({ content, children }: Node): Passage["code"] {
  if (content.kind === "code") return content.index === 0 ? { info: "", lines: content.code.lines } : undefined;
  if (content.kind !== "fence") return undefined;
  const first = children[0]?.content;
  return { info: content.info, lines: first?.kind === "code" ? first.code.lines : [] };
}
