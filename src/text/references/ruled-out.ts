import { type Node, nodesIn, proseOf, structureOf } from "../plan/structure.js";
import type { Reference } from "./references.js";

const CHANGE = "(?:touch|chang|modif|edit|alter|updat|delet|remov|creat|add)\\w*";
/** At most a few words, and no end of a sentence or clause, stand between these and the path. */
const BEFORE = new RegExp(
  `(?:(?:\\bnot|n[’']t|\\bnever|\\bwithout|\\bno need to) ${CHANGE}|\\bno (?:changes?|edits?|new \\w+) (?:to|in))` +
    "(?: (?:the|any|anything|existing|files?|in|to|under))*[ :*]+(?:\\S+(?:,| or| and|, or|, and) )*[`*[]*(?:\\./)?$",
  "i",
);
const AFTER =
  /^[`*]*(?::| -| —)? \(?(?:(?:is|are|stays?|remains?) )?(?:unchanged|untouched|as it is|not (?:changed|touched|modified)|needs no changes?|no changes?)\b/i;
const SECTION =
  /^[\W\d]*(?:out of scope|non-goals?|not in scope|left out|(?:do not|don[’']t) (?:touch|change|modify))/i;

/** Whether the plan names a file only to say that it stays as it is. This knows English alone. */
export function isRuledOut(plan: string, { path, line }: Reference): boolean {
  const [node] = nodesIn(structureOf(plan), { start: line, end: line });
  for (let outer: Node | undefined = node; outer; outer = outer.parent) {
    // A sentence that starts with "Do not" may go on to name the file that is to change.
    const isLead = outer !== node || !/^\W*do/i.test(proseOf(outer) ?? "");
    if (isLead && SECTION.test(proseOf(outer) ?? "")) return true;
  }
  const pieces = (node && proseOf(node))?.replace(/\s+/g, " ").split(path) ?? [];
  const isDenied = (after: string, index: number): boolean =>
    BEFORE.test(pieces[index]?.slice(-200) ?? "") || AFTER.test(after.slice(0, 60));
  return pieces.length > 1 && pieces.slice(1).every(isDenied);
}
