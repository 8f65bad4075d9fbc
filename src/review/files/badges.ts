import { plural } from "../../core/plan-text.js";
import { cut, stripStyles } from "../../text/cells.js";
import type { Annotate } from "../../text/markdown/inline.js";
import type { Palette } from "../../text/palette.js";
import { LINE_NUMBERS, mentionsIn } from "../../text/references/mentions.js";
import type { Finding, PlanCheck } from "./check.js";

/** Underlines each path that can be opened, and puts `new` or `missing` after each that cannot. */
export function badgesFor(check: PlanCheck, palette: Palette): Annotate {
  return (styled, source) => {
    const text = stripStyles(styled);
    const ranges: [number, number][] = [];
    const findings: Finding[] = [];
    let done = 0;
    for (const mention of mentionsIn(source)) {
      const finding = check.findingOf(mention);
      const start = finding ? indexOfPath(text, mention.path, done) : -1;
      if (!finding || start === -1) continue;
      let end = start + mention.path.length;
      if (/^[:#]/.test(text.charAt(end))) end += LINE_NUMBERS.exec(text.slice(end))?.[0].length ?? 0;
      // Without colour, a code span keeps its backticks.
      if (text[end] === "`") end++;
      ranges.push([done, start], [start, end]);
      findings.push(finding);
      done = end;
    }
    if (findings.length === 0) return styled;
    return cut(styled, [...ranges, [done, text.length]])
      .map((piece, index) => {
        const finding = findings[(index - 1) / 2];
        return finding ? marked(piece, finding, palette) : piece;
      })
      .join("");
  };
}

function verdictOf(finding: Finding): string {
  return finding.kind === "short" ? `missing: the file has ${plural(finding.lineCount, "line")}` : finding.kind;
}

function marked(path: string, finding: Finding, palette: Palette): string {
  const shown = "paths" in finding ? palette.underline(path) : path;
  if (finding.kind === "found") return shown;
  return `${shown} ${palette[finding.kind === "new" ? "success" : "error"](`‹${verdictOf(finding)}›`)}`;
}

/** Passes over a longer path that only contains this one. */
function indexOfPath(text: string, path: string, from: number): number {
  let at = text.indexOf(path, from);
  const isInside = (): boolean =>
    /[\w-]\/?$/.test(text.slice(Math.max(0, at - 2), at)) || /^\w/.test(text.charAt(at + path.length));
  while (at !== -1 && isInside()) at = text.indexOf(path, at + 1);
  return at;
}
