import type { Token } from "marked";
import { visibleWithTabs } from "../visible.js";
import { type Item, itemsOf } from "./items.js";
import { PlanLexer } from "./lexer.js";

/** All that is known about a plan before a width and a palette are chosen. */
export interface ParsedPlan {
  readonly items: readonly Item[];
  spans(source: string): Token[];
}

/** Markdown would read YAML front matter as a rule and a heading. */
const FRONT_MATTER = /^---\n[\w-]+:.*\n(?:.*\n){0,200}?---\n/;

const PLANS_KEPT = 4;
const recent = new Map<string, ParsedPlan>();

export function parsePlan(text: string): ParsedPlan {
  const plan = recent.get(text) ?? parse(text);
  recent.delete(text);
  recent.set(text, plan);
  for (const oldest of recent.keys()) if (recent.size > PLANS_KEPT) recent.delete(oldest);
  return plan;
}

function parse(text: string): ParsedPlan {
  // Marks go in first: marked would trim some control characters away and take others for line ends.
  const safe = visibleWithTabs(text);
  const lexer = new PlanLexer();
  const spans = (source: string): Token[] => lexer.spans(source);
  try {
    const [frontMatter = ""] = FRONT_MATTER.exec(safe) ?? [];
    const asWritten = frontMatter ? [{ type: "html", raw: frontMatter }] : [];
    return { items: itemsOf([...asWritten, ...lexer.blocks(safe.slice(frontMatter.length))], safe), spans };
  } catch {
    return { items: itemsOf([{ type: "html", raw: safe }], safe), spans };
  }
}
