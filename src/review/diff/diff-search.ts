import { linesIn } from "../../text/diff/blocks.js";
import { numberOf } from "../../text/diff/lines.js";
import { arrange, type DiffFile, HEADING, pageLine } from "./diff-file.js";

/** The page's lines that have these words, in any case: the paths of files, and the lines that they show unfolded. */
export function findInFiles(files: readonly DiffFile[], isSplit: boolean, query: string): number[] {
  const found: number[] = [];
  if (query === "") return found;
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  for (const [index, file] of files.entries()) {
    if (file.heading && pattern.test(file.key)) found.push(pageLine(index, HEADING));
    for (const block of file.diff ? arrange(file.diff, file, isSplit).blocks : []) {
      const line = linesIn(block).find(({ text }) => pattern.test(text));
      if (line) found.push(pageLine(index, numberOf(line)));
    }
  }
  return found;
}
