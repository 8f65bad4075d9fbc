import { fenceAt } from "../../core/fences.js";

const ENTRY = /^\s*(?:[-*+]|\d{1,9}[.)])\s/;
/** The indentation of a line, with the marks that open a heading, a quote, a list entry or a task. */
const OPENING = /^\s*(?:(?:#{1,6}|>|[-+]|\*(?!.*\s\*$)|\d{1,9}[.)]|\[.\])\s+)*/;
const NO_BREAK_SPACE = /[\u00a0\u202f]/g;
/** In lines. It keeps a text full of unclosed fences from taking quadratic time. */
const LONGEST_BLOCK = 500;

/** The same lines, with the spaces that Markdown needs at their starts to read them as their author meant. */
export function withMeantIndentation(text: string): string {
  const lines = text.split("\n");
  let isInList = false;
  for (let index = 0; index < lines.length; index++) {
    const line = withPlainOpening(lines[index] ?? "");
    lines[index] = line;
    if (ENTRY.test(line)) isInList = true;
    else if (/^\S/.test(line)) isInList = false;
    const fence = fenceAt(line);
    const closer = fence && closerOf(lines, index, fence.marks);
    if (!closer) continue;
    const margin = fence.indent + " ".repeat(fence.listMarker.length);
    if (isInList && margin) indentBlock(lines, index, closer, margin);
    index = closer;
  }
  return lines.join("\n");
}

function withPlainOpening(line: string): string {
  if (line.search(NO_BREAK_SPACE) === -1) return line;
  return line.replace(OPENING, (opening) => opening.replace(NO_BREAK_SPACE, " "));
}

/** Gives `undefined` if another block opens first, as one of the two is then nested or left open. */
function closerOf(lines: readonly string[], opener: number, marks: string): number | undefined {
  for (let index = opener + 1; index < Math.min(lines.length, opener + LONGEST_BLOCK); index++) {
    const fence = fenceAt(lines[index] ?? "");
    if (fence?.marks.startsWith(marks)) return fence.info || fence.listMarker ? undefined : index;
  }
  return undefined;
}

/** A line of code at the left margin, such as a heredoc's body, would end the list entry and its block with it. */
function indentBlock(lines: string[], opener: number, closer: number, margin: string): void {
  const block = lines.slice(opener + 1, closer + 1);
  const first = block.findIndex((line) => line.trim() !== "" && line.search(/[^ \t]/) < margin.length);
  if (first === -1) return;
  // If the list goes on and code follows the fence, the block was left open and that fence starts another.
  const next = lines[closer + 1] ?? "";
  const goesOn = block.some((line) => /^(?:\d+[.)]|#{2,6}) /.test(line));
  if (goesOn && next.trim() !== "" && !ENTRY.test(next)) return;
  for (let index = opener + 1 + first; index < closer; index++) lines[index] = margin + lines[index];
  lines[closer] = margin + lines[closer]?.trim();
}
