import { fencedLines } from "../../core/fences.js";
import type { DiffLine, TextDiff } from "./lines.js";
import { type Run, runsOf } from "./runs.js";

/** Some of a diff's lines, by their place in it. `to` is exclusive. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** Runs of changes close enough to share their context. */
export interface Hunk extends Stretch {
  /** Unchanged lines and runs, in order. */
  readonly parts: readonly (DiffLine | Run)[];
}

export const CONTEXT_LINES = 3;

/** The empty line after a final line break is shown only if it changed. */
export function shownLength({ lines }: TextDiff): number {
  const final = lines.at(-1);
  return final?.kind === "same" && final.text === "" ? lines.length - 1 : lines.length;
}

/** `alsoShown` is context beyond the usual few lines. Up to `bridged` lines are shown and not left out. */
export function hunksOf(diff: TextDiff, alsoShown: readonly Stretch[] = [], bridged = 0): Hunk[] {
  const runs = runsOf(diff);
  const around = runs.map(({ from, to }) => ({ from: from - CONTEXT_LINES, to: to + CONTEXT_LINES }));
  const stretches: { from: number; to: number }[] = [];
  for (const wanted of [...around, ...alsoShown].sort((a, b) => a.from - b.from)) {
    const from = wanted.from <= bridged ? 0 : wanted.from;
    const to = wanted.to + bridged >= shownLength(diff) ? shownLength(diff) : wanted.to;
    const last = stretches.at(-1);
    if (last && from <= last.to + bridged) last.to = Math.max(last.to, to);
    else if (from < to) stretches.push({ from, to });
  }
  let nextRun = 0;
  return stretches.map(({ from, to }) => {
    const parts: (DiffLine | Run)[] = [];
    for (let at = from; at < to; ) {
      const run = runs[nextRun]?.from === at ? runs[nextRun++] : undefined;
      parts.push(run ?? (diff.lines[at] as DiffLine));
      at = run?.to ?? at + 1;
    }
    return { from, to, parts };
  });
}

/** Returns a function that gives each hunk in turn its line ranges and its Markdown heading, not yet safe to draw. */
export function headerWriter({ lines }: TextDiff): (hunk: Hunk) => string {
  const headings = headingsAbove(lines);
  return ({ from, to, parts }) => {
    const covered = lines.slice(from, to);
    const ranges = `-${range(covered, "oldLine", "added")} +${range(covered, "newLine", "removed")}`;
    const firstChange = parts.find((part) => "from" in part)?.from ?? from;
    return `@@ ${ranges} @@ ${headings[firstChange - 1] ?? ""}`.trimEnd();
  };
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
