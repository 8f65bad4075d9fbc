import { likenessOf, type Words, wordsIn } from "../likeness.js";
import { sourceCells } from "../markdown/table.js";
import type { Label } from "./labels.js";
import { isInFence, type Node, type Structure } from "./structure.js";

/** An item as it is compared between revisions. */
export interface Unit {
  readonly node: Node;
  /** Only units of one family can be versions of each other. */
  readonly family: string;
  /** What it says, without its number, its line breaks or its padding. */
  readonly text: string;
  /** The same with its number. */
  readonly numbered: string;
  /** The key for finding equal units: the text or a fence's code, prefixed with the family unless that is prose. */
  readonly key: string;
  /** Its version in the other revision. */
  partner: Unit | undefined;
  words: Words | undefined;
}

/** Words are compared this far into an item. */
const COMPARED_CHARACTERS = 2_000;
const CODE_SPAN = /((?<!`)`{1,3}[^`]+`{1,3})/;
/** These scripts have no spaces between words, so a line may break anywhere. */
const SPACE_IN_CJK = / (?=[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef])|(?<=[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]) /g;

export function unitsOf(structure: Structure): Unit[] {
  return structure.nodes.map((node) => {
    const { content } = node;
    const isProse = content.kind === "heading" || content.kind === "paragraph" || content.kind === "literal";
    const family = isProse ? "prose" : content.kind === "fence" ? content.edge : content.kind;
    const numbered = textOf(node, structure);
    const text = node.label ? textOf(node, structure, node.label) : numbered;
    const body = family === "top" ? node.children.map((line) => textOf(line, structure)).join("\n") : text;
    return {
      node,
      family,
      text,
      numbered,
      key: isProse ? body : `\0${family}\0${body}`,
      partner: undefined,
      words: undefined,
    };
  });
}

/** With a label, its number is left out. */
function textOf(node: Node, { lines }: Structure, label?: Label): string {
  const { content } = node;
  switch (content.kind) {
    case "heading":
    case "paragraph":
      return (
        flowed(label ? `${label.before}#${label.after}` : content.text) + (("aside" in content && content.aside) || "")
      );
    case "literal":
      return content.text.trim();
    case "rule":
      return "";
    case "fence":
      return content.info;
    case "code":
      return content.code.lines[content.index] ?? "";
    case "tableHead":
      return content.table.token.header.map(({ text }) => flowed(text)).join("\t");
    case "tableRow":
      return sourceCells(content.table, content.index)
        .slice(label ? 1 : 0)
        .map(flowed)
        .join("\t");
    case "diagram":
      return content.code.lines.join("\n");
    default:
      return lines.slice(node.start, node.end + 1).join("\n");
  }
}

/** Spaces count only inside code spans. */
function flowed(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return text
    .trim()
    .split(CODE_SPAN)
    .map((part, index) =>
      index % 2 === 1
        ? part.replace(/\n[ \t]*/g, " ")
        : part.replace(/[ \t\n]{2,}|[\t\n]/g, " ").replace(SPACE_IN_CJK, ""),
    )
    .join("");
}

/** Whether two versions of an item say the same. Whether its number is a label can depend on the rest of the plan. */
export function saysTheSame(before: Unit, after: Unit): boolean {
  return before.text === after.text || before.numbered === after.numbered;
}

/** A border, a rule or a lone brace turns up everywhere, so finding it elsewhere means nothing. */
export function isDistinctive(unit: Unit): boolean {
  return /[\p{L}\p{N}]/u.test(bodyOf(unit));
}

function bodyOf({ key }: Unit): string {
  return key.slice(key.indexOf("\0", 1) + 1);
}

/** Whether an item can be paired wherever it stands, and not only within its code block. */
export function isLoose({ node }: Unit): boolean {
  return !isInFence(node);
}

export function wordsOf(unit: Unit): Words {
  const title = unit.family === "prose" ? unit.node.label?.title : undefined;
  unit.words ??= wordsIn((title ?? bodyOf(unit)).slice(0, COMPARED_CHARACTERS));
  return unit.words;
}

/** From 0 to about 1. */
export function likeness(before: Unit, after: Unit): number {
  if (before.family !== after.family) return 0;
  const [was, is] = [wordsOf(before), wordsOf(after)];
  if (was.total === 0 || is.total === 0)
    return Number(before.text.trim() === after.text.trim() && was.total === is.total);
  // A table row's subject is its first cell that has a word.
  const subject = before.family === "tableRow" ? /^[^\t]*\p{L}[^\t]*\t/u.exec(before.text)?.[0] : undefined;
  return likenessOf(was, is) + (subject && after.text.startsWith(subject) ? 0.3 : 0);
}
