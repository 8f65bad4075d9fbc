import { fencedLines } from "../../core/fences.js";
import type { DiffLine, TextDiff } from "./lines.js";
import { type Run, runsOf } from "./runs.js";

/** Runs of changes close enough to share their context. */
export interface Hunk {
  /** The line ranges, then the nearest Markdown heading. Not yet safe to draw. */
  readonly header: string;
  /** Unchanged lines and runs, in order. */
  readonly parts: readonly (DiffLine | Run)[];
}

const CONTEXT_LINES = 3;

export function hunksOf(diff: TextDiff): Hunk[] {
  const { lines } = diff;
  const final = lines.at(-1);
  // The empty line after a final line break is shown only if it changed.
  const shown = final?.kind === "same" && final.text === "" ? lines.length - 1 : lines.length;
  const groups: Run[][] = [];
  let reach = Number.NEGATIVE_INFINITY;
  for (const run of runsOf(diff)) {
    if (run.from > reach) groups.push([]);
    groups.at(-1)?.push(run);
    reach = run.to + 2 * CONTEXT_LINES;
  }
  const headings = headingsAbove(lines);
  return groups.map((runs) => {
    const firstChange = runs[0]?.from ?? 0;
    const from = Math.max(0, firstChange - CONTEXT_LINES);
    const to = Math.min(shown, (runs.at(-1)?.to ?? 0) + CONTEXT_LINES);
    const parts = runs.flatMap((run, index) => [run, ...lines.slice(run.to, runs[index + 1]?.from ?? to)]);
    const covered = lines.slice(from, to);
    const ranges = `-${range(covered, "oldLine", "added")} +${range(covered, "newLine", "removed")}`;
    return {
      header: `@@ ${ranges} @@ ${headings[firstChange - 1] ?? ""}`.trimEnd(),
      parts: [...lines.slice(from, firstChange), ...parts],
    };
  });
}

function range(lines: readonly DiffLine[], side: "oldLine" | "newLine", absent: DiffLine["kind"]): string {
  const count = lines.filter(({ kind }) => kind !== absent).length;
  return `${(lines[0]?.[side] ?? 0) + (count > 0 ? 1 : 0)},${count}`;
}

/** For each line, the last heading up to it. In fenced code, # starts a comment. */
function headingsAbove(lines: readonly DiffLine[]): string[] {
  const texts = lines.map(({ kind, text }) => (kind === "removed" ? "" : text.slice(0, 200)));
  const fenced = fencedLines(texts);
  let heading = "";
  return texts.map((text, index) => {
    if (!fenced[index] && /^ {0,3}#{1,6}[ \t]/.test(text)) heading = text.trim();
    return heading;
  });
}
