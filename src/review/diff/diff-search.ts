import { linesIn } from "../../text/diff/blocks.js";
import { numberOf, type TextDiff } from "../../text/diff/lines.js";
import type { Match } from "../kit/search.js";
import { type Arranged, arrange, type DiffFile, HEADING, pageLine } from "./diff-file.js";

/** The page's lines that have these words, in any case: the paths of files, and their lines, hidden ones too. */
export function findInFiles(files: readonly DiffFile[], isSplit: boolean, query: string): Match[] {
  const found: Match[] = [];
  if (query === "") return found;
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  for (const [index, file] of files.entries()) {
    if (file.heading && pattern.test(file.key)) found.push(pageLine(index, HEADING));
    const lines = file.diff ? findInBlocks(file.diff, arrange(file.diff, file, isSplit), pattern) : [];
    for (const { line, isHidden } of lines) found.push({ line: pageLine(index, line), isHidden });
  }
  return found;
}

type Found = Exclude<Match, number>;

/** The search is run again whenever more files have been read. */
const known = new WeakMap<Arranged, { source: string; lines: Found[] }>();

function findInBlocks(diff: TextDiff, arranged: Arranged, pattern: RegExp): Found[] {
  const earlier = known.get(arranged);
  if (earlier?.source === pattern.source) return earlier.lines;
  const lines: Found[] = [];
  for (const block of arranged.blocks) {
    const isHidden = block.kind === "gap";
    const found = (isHidden ? diff.lines.slice(block.from, block.to) : linesIn(block)).filter(({ text }) =>
      pattern.test(text),
    );
    for (const line of isHidden ? found : found.slice(0, 1)) lines.push({ line: numberOf(line), isHidden });
  }
  known.set(arranged, { source: pattern.source, lines });
  return lines;
}
