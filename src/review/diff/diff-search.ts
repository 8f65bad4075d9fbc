import { numberOf } from "../../text/diff/lines.js";
import { type Arranged, arrange, type DiffFile, HEADING, pageLine } from "./diff-file.js";

/** The page's lines that have these words, in any case: the paths of files, and the lines that they show unfolded. */
export function findInFiles(files: readonly DiffFile[], isSplit: boolean, query: string): number[] {
  const found: number[] = [];
  if (query === "") return found;
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  for (const [index, file] of files.entries()) {
    if (file.heading && pattern.test(file.key)) found.push(pageLine(index, HEADING));
    const lines = file.diff ? findInBlocks(arrange(file.diff, file, isSplit), pattern) : [];
    for (const line of lines) found.push(pageLine(index, line));
  }
  return found;
}

/** The search is run again whenever more files have been read. */
const known = new WeakMap<Arranged, { source: string; lines: number[] }>();

function findInBlocks(arranged: Arranged, pattern: RegExp): number[] {
  const earlier = known.get(arranged);
  if (earlier?.source === pattern.source) return earlier.lines;
  const lines: number[] = [];
  for (const block of arranged.blocks) {
    if (block.kind !== "lines") continue;
    const { left, right } = block;
    if (right && pattern.test(right.text)) lines.push(numberOf(right));
    else if (left && left !== right && pattern.test(left.text)) lines.push(numberOf(left));
  }
  known.set(arranged, { source: pattern.source, lines });
  return lines;
}
