import type { HunkRange } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";

const BOM = "\xef\xbb\xbf";

/** The new bytes with one run of lines as the old bytes have it. Every other line keeps its bytes and its line end. */
export function withoutHunk(old: Buffer, now: Buffer, { oldStart, oldCount, newStart, newCount }: HunkRange): Buffer {
  const [before, after] = [linesOf(old), linesOf(now)];
  if (oldStart + oldCount > before.lines.length || newStart + newCount > after.lines.length)
    throw new Refusal("These lines are not in the file. Nothing was undone.");
  const restored = before.lines.slice(oldStart, oldStart + oldCount);
  // An empty file's one line is no line in a diff, and must not follow a last line that had no line end.
  const isWhole = after.lines.join("") === "" && oldCount === before.lines.length;
  const lines = isWhole
    ? restored
    : [...after.lines.slice(0, newStart), ...restored, ...after.lines.slice(newStart + newCount)];

  // The last line has no line end, and the hunk can change which line that is.
  const neighbours = [before.lines[oldStart - 1], before.lines[0], after.lines[0]];
  const lineEnd = neighbours.map((line) => /\r?\n$/.exec(line ?? "")?.[0]).find((end) => end) ?? "\n";
  const ended = lines.map((line, index) => {
    if (index === lines.length - 1) return line.replace(/\r?\n$/, "");
    return line.endsWith("\n") ? line : line + lineEnd;
  });
  const text = ended.join("");
  const { bom } = oldStart === 0 && newStart === 0 && (old.length > 0 || text === "") ? before : after;
  return Buffer.from(bom + text, "latin1");
}

/** Each line with its line end. After a final one comes an empty line, as with `split`. */
function linesOf(bytes: Buffer): { bom: string; lines: string[] } {
  const text = bytes.toString("latin1");
  const bom = text.startsWith(BOM) ? BOM : "";
  const pieces = text.slice(bom.length).split("\n");
  return { bom, lines: pieces.map((piece, index) => (index < pieces.length - 1 ? `${piece}\n` : piece)) };
}
