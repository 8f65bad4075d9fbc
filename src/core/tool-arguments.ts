import { unpackPlan } from "./capture.js";
import { withUnixNewlines } from "./plan-text.js";
import { Refusal } from "./refusal.js";

const FENCE = /^\s*(```+|~~~+)\w*$/;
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

/** Undoes a second round of JSON escaping. This is a guess: `C:\new` may have been meant as it is. */
export function unescaped(text: string): string {
  const isFullyEscaped = /\\["\\]/.test(text) && /^(?:[^"\\]|\\["\\nu]|\\r\\n)*$/.test(text);
  const decoded = isFullyEscaped ? decodeJson(`"${text}"`) : undefined;
  return withUnixNewlines(typeof decoded === "string" ? decoded : text.replace(/(\\r)?\\n/g, "\n"));
}

/** The text with its escaped line breaks made real. Throws a Refusal if one of them could be meant as it is. */
export function withRealLineBreaks(text: string): string {
  if (text.includes("\n")) return withUnixNewlines(text);
  const lines = unescaped(text).split("\n");
  const doubtful = lines.findIndex(
    (line, index) => index < lines.length - 1 && !endsHere(line, lines[index + 1] ?? ""),
  );
  if (doubtful < 0) return lines.join("\n");
  const place = `${lines[doubtful]?.slice(-20)}\\n${lines[doubtful + 1]?.slice(0, 20)}`;
  throw new Refusal(`Its line breaks are escaped twice, so the \\n in "${place}" is unclear. Use real line breaks.`);
}

/** Whether a `\n` between these two can only be a line break, and not part of a path, a string or a code span. */
function endsHere(line: string, next: string): boolean {
  if (FENCE.test(line)) return true;
  const outsideQuotes = line.replace(/(`+).*?\1|"[^"]*"|(?<![\w])'[^']*'/g, "");
  if (/[`"]|(?<![\w])'/.test(outsideQuotes)) return false;
  if (line.trim() === "" || FENCE.test(next) || next.startsWith("</proposed_plan>")) return true;
  if (/^(\s*$|\s*([-*+>|]|#+|\d+[.)])( |$)|\s{2})/.test(next)) return true;
  return /(^#.*|[.!?])$/.test(line) && /^[\p{Lu}*]/u.test(next);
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
    const list = typeof value === "string" ? (decodeJson(withEscapedBreaks(value)) ?? value) : value;
    if (list === null) return [];
    return [[name, typeof list === "object" ? mendArguments([list].flat(), lists) : list]];
  });
  return Object.fromEntries(fields);
}

/** Makes JSON of strings that hold real line breaks. One that has a `\n` or `\t` too is left, as that may be a path. */
function withEscapedBreaks(json: string): string {
  return json.replace(/"(?:[^"\\]|\\.)*"/gs, (literal) => {
    if (/\\[^"\\]/.test(literal.replaceAll("\\\\", ""))) return literal;
    return literal.replace(/[\n\r\t]/g, (control) => JSON.stringify(control).slice(1, -1));
  });
}

function decodeJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
