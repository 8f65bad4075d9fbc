import { isInFence, type Node } from "./structure.js";

/** Describes what an item was before a change of form, such as its task box, that left its words alone. */
export function formerly(before: Node, after: Node): string[] {
  const notes: string[] = [];
  const [was, is] = [kindOf(before), kindOf(after)];
  if (was !== is) notes.push(`was ${was}`);
  else if (before.entry && after.entry && before.entry.box !== after.entry.box) notes.push(`was ${before.entry.box}`);

  // The lines of a code block and the rows of a table are indented with it, and it is marked once.
  if (isInFence(after) || after.content.kind === "tableRow") return notes;
  const [outerWas, outerIs] = [nestingOf(before), nestingOf(after)];
  if (outerWas.lists !== outerIs.lists) notes.push(`was indented ${outerWas.lists < outerIs.lists ? "less" : "more"}`);
  if (outerWas.quotes !== outerIs.quotes)
    notes.push(outerWas.quotes < outerIs.quotes ? "was not quoted" : "was quoted");
  if (before.content.kind === "tableHead" && after.content.kind === "tableHead") {
    const [from, to] = [before.content.table.token.align, after.content.table.token.align];
    const isRealigned = from.some((side, column) => (side ?? "left") !== (to[column] ?? "left"));
    if (from.length === to.length && isRealigned) notes.push("was aligned differently");
  }
  return notes;
}

function kindOf({ content, entry }: Node): string {
  if (content.kind === "heading") return `a level ${content.depth} heading`;
  if (!entry) return "plain text";
  return entry.number === undefined ? (entry.box ? "a task" : "a bullet") : `a numbered ${entry.box ? "task" : "item"}`;
}

/** How deeply an item is nested in lists and quotes, not counting the list entry that it starts. */
function nestingOf({ container, entry }: Node): { lists: number; quotes: number } {
  const nesting = { lists: entry ? -1 : 0, quotes: 0 };
  for (let outer = container; outer; outer = outer.parent) {
    if (outer.kind !== "details") nesting[outer.kind === "entry" ? "lists" : "quotes"]++;
  }
  return nesting;
}
