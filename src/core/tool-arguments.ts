import { unpackPlan } from "./capture.js";
import { Refusal } from "./refusal.js";

const LONGEST_POINTER = 200;
const POINTING_WORDS = /\b(above|proposed_plan|(previous|last|earlier) (message|reply)|same as|unchanged)\b/i;

/**
 * The plan in a tool's argument, without the packaging that models add by mistake.
 * Throws a Refusal for a value that only stands in for a plan. `followsPlan` says that this run already brought one.
 */
export function planInArgument(value: unknown, followsPlan: boolean): string {
  if (typeof value !== "string" || /^\s*(null|undefined)\s*$/.test(value)) {
    throw new Refusal("The argument holds no plan.");
  }
  const hasEscapedBreaks = !value.trim().includes("\n") && /\\n(\\n|\s*([-*+#]|\d+[.)]))|^#[^`]*\\n/.test(value);
  const unfenced = unpackPlan(hasEscapedBreaks ? withRealLineBreaks(value.trim()) : value);
  const plan = unpackPlan(unfenced.replace(/^\s*<proposed_plan> */i, "").replace(/<\/proposed_plan>$/i, ""));

  const isBareSentence = /^[^\n]+$/.test(plan) && plan.length < LONGEST_POINTER && !/^(#|[-*+] |\d+[.)] )/.test(plan);
  if (isBareSentence && (followsPlan || POINTING_WORDS.test(plan))) {
    throw new Refusal("The argument only points to a plan.");
  }
  return plan;
}

/** Undoes a second round of JSON escaping, or at least that of the line breaks. */
export function withRealLineBreaks(text: string): string {
  const decoded = decodeJson(`"${text}"`);
  return typeof decoded === "string" ? decoded : text.replace(/(\\r)?\\n/g, "\n");
}

/**
 * Mends the shape of arguments before they are checked against the tool's schema: a list that came as a JSON string
 * or as its only item, and `null` for a field that was meant to be left out.
 */
export function mendArguments(input: unknown, lists: readonly string[]): unknown {
  if (Array.isArray(input)) return input.map((item) => mendArguments(item, lists));
  if (typeof input !== "object" || input === null) return input;
  const fields = Object.entries(input).flatMap(([name, value]) => {
    if (!lists.includes(name)) return value === null ? [] : [[name, value]];
    const list = typeof value === "string" ? (decodeJson(value) ?? value) : value;
    if (list === null) return [];
    return [[name, typeof list === "object" ? mendArguments([list].flat(), lists) : list]];
  });
  return Object.fromEntries(fields);
}

function decodeJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
