import type { Tokens } from "marked";
import { fenceAt } from "../../core/fences.js";

/** Shell comments start with one `#`, so only a deeper heading shows that the plan has gone on. */
const HEADING = /^#{2,6} \S/;
const STEP = /^\d+\. \S/;
const PROSE_LANGUAGE = /^(?:markdown|mdx?|text|txt|)$/i;
/** A fence that runs on for longer than this is read by Markdown's rules alone. */
export const LOOK_AHEAD = 16 * 1024;

/**
 * Reads the fenced block at the start of `source` as its author meant it, where Markdown would not: models nest fences
 * of one length, leave one open, or close one twice. Gives `undefined` when the usual reading is right.
 */
export function mendedFence(source: string, usual: Tokens.Code): Tokens.Code | undefined {
  const own = usual.raw.trimEnd().split("\n");
  const { indent = "", marks: fence = "", info = "" } = fenceAt(own[0] ?? "") ?? {};
  const infoOf = (line: string): string | undefined => {
    const inner = fenceAt(line);
    return inner?.marks.startsWith(fence) && inner.indent.length < 4 && !inner.listMarker ? inner.info : undefined;
  };
  const isClosed = own.length > 1 && infoOf(own.at(-1) ?? "") === "";
  const innerOpener = own.findIndex((line, index) => index > 0 && infoOf(line) && infoOf(own[index + 1] ?? "") !== "");
  const looksLikeCloser = fence.length === 3 && info === "" && own[1]?.trim() === "";
  if (usual.raw.length > LOOK_AHEAD ? isClosed : isClosed && innerOpener === -1 && !looksLikeCloser) return undefined;

  const lines = source.slice(0, LOOK_AHEAD).split("\n");
  const block = (end: number, bodyEnd: number): Tokens.Code => {
    const body = lines.slice(1, bodyEnd).map((line) => line.replace(new RegExp(`^ {0,${indent.length}}`), ""));
    return { ...usual, raw: lines.slice(0, end).join("\n"), text: body.join("\n") };
  };
  const resumesAt = (index: number): boolean =>
    lines[index - 1] === "" && (HEADING.test(lines[index] ?? "") || STEP.test(lines[index] ?? ""));

  if (looksLikeCloser && (!isClosed || innerOpener !== -1 || resumesAt(2))) {
    if (lines.filter((line) => infoOf(line) !== undefined).length % 2 === 1) return block(1, 1);
  }
  if (isClosed && innerOpener === -1) return undefined;

  const resumed = own.findIndex((_, index) => resumesAt(index));
  const mayNest = PROSE_LANGUAGE.test(info) || resumed === -1 || resumed > innerOpener;
  if (innerOpener !== -1 && mayNest) {
    let depth = 0;
    for (const [index, line] of lines.entries()) {
      const inner = infoOf(line);
      if (inner !== undefined) depth += inner === "" && index > 0 ? -1 : 1;
      if (depth === 0) return block(index + 1, index);
    }
  }
  const ends = [resumed - 1, innerOpener].filter((index) => index > 0 && index < lines.length);
  return ends.length > 0 ? block(Math.min(...ends), Math.min(...ends)) : undefined;
}
