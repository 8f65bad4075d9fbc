import type { Token } from "marked";
import { recently } from "../recent.js";
import { visibleWithTabs } from "../visible.js";
import { frontMatterOf } from "./front-matter.js";
import { withMeantIndentation } from "./indentation.js";
import { type Item, itemsOf } from "./items.js";
import { PlanLexer } from "./lexer.js";

/** All that is known about a plan before a width and a palette are chosen. */
export interface ParsedPlan {
  readonly items: readonly Item[];
  spans(source: string): Token[];
}

const PLANS_KEPT = 4;

export const parsePlan = recently(PLANS_KEPT, parse);

/** For a text that is drawn once, and must not push a plan out of the cache. */
export function parse(text: string): ParsedPlan {
  // Control characters are made visible first, since marked would trim some and take others for line ends.
  const safe = visibleWithTabs(text);
  const lexer = new PlanLexer();
  const spans = (source: string): Token[] => lexer.spans(source);
  try {
    const frontMatter = frontMatterOf(safe);
    const body = withMeantIndentation(safe.slice(frontMatter.length));
    return { items: itemsOf(lexer.blocks(body), safe, frontMatter), spans };
  } catch {
    return { items: itemsOf([{ type: "html", raw: safe }], safe), spans };
  }
}
