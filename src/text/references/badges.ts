import { cut, stripStyles } from "../cells.js";
import type { Annotate } from "../markdown/inline.js";
import type { Palette } from "../palette.js";
import { LINE_NUMBERS, type Mention, mentionsIn } from "./mentions.js";

/** What the workspace says of one reference. */
export type Finding =
  /** `paths` can be opened. There are several when the plan gave only the end of a path. */
  | { readonly kind: "found"; readonly paths: readonly string[] }
  /** The file is there, but has only `lineCount` lines. */
  | { readonly kind: "short"; readonly paths: readonly string[]; readonly lineCount: number }
  | { readonly kind: "new" | "missing" };

/** Gives `undefined` for what only looked like a path. */
export type FindingOf = (named: Pick<Mention, "path" | "name" | "lines" | "certainty">) => Finding | undefined;

/** Underlines each path that can be opened, and puts `new` or `missing` after each that cannot. */
export function badgesFor(findingOf: FindingOf, palette: Palette): Annotate {
  return (styled, source) => {
    const text = stripStyles(styled);
    const ranges: [number, number][] = [];
    const findings: Finding[] = [];
    let done = 0;
    for (const mention of mentionsIn(source)) {
      const finding = findingOf(mention);
      // The plan's own "(new)" needs no badge beside it.
      if (!finding || (finding.kind === "new" && source.startsWith(" (new)", mention.to))) continue;
      // A link's target is drawn as it was written.
      const drawn = text.includes(mention.path) ? mention.path : encodeURI(mention.path);
      const start = indexOfPath(text, drawn, done);
      if (start === -1) continue;
      let end = start + drawn.length;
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
  return finding.kind === "short" ? `missing: the file ends at line ${finding.lineCount}` : finding.kind;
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
