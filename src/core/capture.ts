import { withUnixNewlines } from "./plan-text.js";

export const REJECTIONS = {
  unclosed: "its <proposed_plan> block is never closed",
  unopened: "it closes a <proposed_plan> block that it never opened",
  empty: "its <proposed_plan> block is empty",
  multiple: "it has more than one <proposed_plan> block",
  "tag-not-alone": "a <proposed_plan> tag shares its line with other text",
} as const;

export type Capture =
  { kind: "none" } | { kind: "plan"; plan: string } | { kind: "rejected"; cause: keyof typeof REJECTIONS };

const TAG_ALONE = /^\s*<(\/?)proposed_plan>\s*$/i;
const TAG_AT_EDGE = /^\s*<\/?proposed_plan>|<\/?proposed_plan>\s*$/i;
const FENCE = /^\s*((?:(?:[-*+]|\d{1,9}[.)]) +)?)(`{3,}|~{3,})(.*)$/s;

/** Finds the one plan in the text blocks of a reply. */
export function capturePlan(blocks: readonly string[]): Capture {
  const lines = withUnixNewlines(joinBlocks(blocks)).split("\n");
  const opens: number[] = [];
  const closes: number[] = [];
  let hasGluedTag = false;
  for (const index of linesOutsideFences(lines)) {
    const line = lines[index] ?? "";
    const tag = TAG_ALONE.exec(line);
    if (tag) (tag[1] ? closes : opens).push(index);
    else hasGluedTag ||= TAG_AT_EDGE.test(line);
  }

  const [open, close] = [opens[0], closes[0]];
  if (opens.length > 1 || closes.length > 1) return { kind: "rejected", cause: "multiple" };
  if (open !== undefined && close !== undefined && open < close) {
    const plan = tidyPlan(lines.slice(open + 1, close).join("\n"));
    return plan === "" ? { kind: "rejected", cause: "empty" } : { kind: "plan", plan };
  }
  if (hasGluedTag) return { kind: "rejected", cause: "tag-not-alone" };
  if (open !== undefined) return { kind: "rejected", cause: "unclosed" };
  return close === undefined ? { kind: "none" } : { kind: "rejected", cause: "unopened" };
}

/** A model's plan as it is stored, whichever route it took: LF line ends and no blank lines around it. */
export function tidyPlan(text: string): string {
  return withUnixNewlines(text)
    .replace(/^\s*\n/, "")
    .trimEnd();
}

/** Providers split text anywhere, so blocks are glued, except where a whole line of a block is a tag. */
function joinBlocks(blocks: readonly string[]): string {
  return blocks.reduce((joined, block) => {
    const before = joined.slice(joined.lastIndexOf("\n") + 1);
    const after = block.split("\n", 1)[0] ?? "";
    const isQuoted = before.endsWith("`") || after.startsWith("`");
    const meetsTag = before.trim() && after.trim() && !isQuoted && (TAG_ALONE.test(before) || TAG_ALONE.test(after));
    return joined + (meetsTag ? "\n" : "") + block;
  }, "");
}

function* linesOutsideFences(lines: readonly string[]): Generator<number> {
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    const [, listMarker, run, rest = ""] = FENCE.exec(line) ?? [];
    if (fence) {
      if (run?.startsWith(fence) && !listMarker && rest.trim() === "") fence = undefined;
    } else if (run && !(run.startsWith("`") && rest.includes("`"))) {
      fence = run;
    } else {
      yield index;
    }
  }
}
