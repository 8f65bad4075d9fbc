import { fencedLines, withoutOuterFence } from "./fences.js";
import { withUnixNewlines } from "./plan-text.js";

export const REJECTIONS = {
  unclosed: "its <proposed_plan> block is never closed",
  unopened: "it closes a <proposed_plan> block that it never opened",
  empty: "its <proposed_plan> block is empty",
  multiple: "it has more than one <proposed_plan> block",
  "tag-not-alone": "a <proposed_plan> tag shares its line with other text",
} as const;

type Cause = keyof typeof REJECTIONS;
export type Capture = { kind: "none" } | { kind: "plan"; plan: string } | { kind: "rejected"; cause: Cause };

/** A `<proposed_plan>` tag at the start or the end of a line, with its offsets in the reply. */
interface Tag {
  readonly start: number;
  readonly end: number;
  readonly closes: boolean;
  readonly isAlone: boolean;
  readonly isFenced: boolean;
}

const TAG_ALONE = /^\s*<\/?proposed_plan>\s*$/i;
const TAG_AT_EDGE = /^\s*<\/?proposed_plan>|<\/?proposed_plan>\s*$/gi;
const PLAN_HEADING = /^#{1,2} Plan\s*[:：]/i;

/** Finds the one plan in the text blocks of a reply that ended normally. */
export function capturePlan(blocks: readonly string[]): Capture {
  return readReply(blocks).capture;
}

/** Splits a reply into its plan and the prose around it. A rejected block is left out of the prose too. */
export function readReply(blocks: readonly string[]): { capture: Capture; prose: string } {
  const text = joinBlocks(blocks);
  const tags = tagsIn(text);
  const found = findBlocks(text, tags);
  if (found === undefined) return { capture: { kind: "none" }, prose: text.trim() };
  if (typeof found === "string") {
    const open = tags.find((tag) => !tag.closes && !tag.isFenced);
    const last = tags.at(-1);
    const prose = open ? paragraphs(text.slice(0, open.start), last?.closes ? text.slice(last.end) : "") : text.trim();
    return { capture: { kind: "rejected", cause: found }, prose };
  }
  const plan = bodyOf(text, found[0]);
  const before = found.map(([open], index) => text.slice(found[index - 1]?.[1].end ?? 0, open.start));
  return {
    capture: plan === "" ? { kind: "rejected", cause: "empty" } : { kind: "plan", plan },
    prose: paragraphs(...before, text.slice(found.at(-1)?.[1].end)),
  };
}

/**
 * The most likely plan in a reply that the person says is one: its block, even a fenced or an unclosed one, or else
 * all from its `# Plan:` heading on, or else the whole reply. `isMarked` says that it had a tag or that heading.
 */
export function salvagePlan(blocks: readonly string[]): { plan: string; prose: string; isMarked: boolean } {
  const { capture, prose } = readReply(blocks);
  if (capture.kind === "plan") return { plan: capture.plan, prose, isMarked: true };

  const text = withoutOuterFence(joinBlocks(blocks));
  const tags = tagsIn(text);
  const open = tags.findLast((tag) => !tag.closes);
  const close = tags.findLast((tag) => tag.closes && tag.start > (open?.start ?? -1));
  const lines = text.slice(0, close?.start).split("\n");
  if (open) {
    const [before, after] = [text.slice(0, open.start), close ? text.slice(close.end) : ""];
    const plan = unpackPlan(text.slice(open.end, close?.start));
    if (!open.isFenced) return { plan, prose: paragraphs(before, after), isMarked: true };
    const outside = [before.replace(/(```|~~~)[`~\w]*\s*$/, ""), after.replace(/^\s*(`{3,}|~{3,})/, "")];
    return { plan, prose: paragraphs(...outside), isMarked: true };
  }
  const fenced = fencedLines(lines);
  const heading = lines.findIndex((line, index) => !fenced[index] && PLAN_HEADING.test(line));
  const start = Math.max(heading, 0);
  return {
    plan: tidyPlan(lines.slice(start).join("\n")),
    prose: paragraphs(lines.slice(0, start).join("\n"), close ? text.slice(close.end) : ""),
    isMarked: heading >= 0,
  };
}

/** A model's plan as it is stored, whichever route it took: LF line ends and no blank lines around it. */
export function tidyPlan(text: string): string {
  return withUnixNewlines(text)
    .replace(/^\s*\n/, "")
    .trimEnd();
}

/** The tidy plan, without a fence round all of it. */
export function unpackPlan(text: string): string {
  return tidyPlan(withoutOuterFence(tidyPlan(text)));
}

type Block = readonly [open: Tag, close: Tag];

/** Finds the reply's plan block and any exact repeats of it. If the tags are ambiguous, returns the cause. */
function findBlocks(text: string, tags: readonly Tag[]): [Block, ...Block[]] | Cause | undefined {
  const unfenced = tags.filter((tag) => !tag.isFenced);
  if (unfenced.length === 0) return undefined;
  const repeats = repeatedBlocks(text, tags);
  if (repeats) return repeats;

  const [opens, closes] = [false, true].map((closes) => unfenced.filter((tag) => tag.isAlone && tag.closes === closes));
  if (opens?.[1] || closes?.[1]) return "multiple";
  const glued = unfenced.filter((tag) => !tag.isAlone);
  const onlyGlued = glued.length === 1 ? glued[0] : undefined;
  const open = opens?.[0] ?? (onlyGlued?.closes ? undefined : onlyGlued);
  // Fences that a model nested wrongly hide the closing tag, so the last one counts even inside a fence.
  const lastClose = tags.findLast((tag) => tag.closes && tag.isAlone);
  const gluedClose = onlyGlued?.closes && onlyGlued.start > (lastClose?.start ?? 0) ? onlyGlued : undefined;
  const close = closes?.[0] ?? gluedClose ?? lastClose;

  if (open && close && open.start < close.start && (open.isAlone || close.isAlone)) return [[open, close]];
  if (glued.length > 0) return "tag-not-alone";
  return open ? "unclosed" : "unopened";
}

/** Some models repeat their commentary, plan and all, as the final answer. */
function repeatedBlocks(text: string, tags: readonly Tag[]): [Block, ...Block[]] | undefined {
  const alone = tags.filter((tag) => tag.isAlone);
  const [first, ...others] = alone.flatMap((open, index): Block[] => {
    const close = alone[index + 1];
    return !open.closes && close?.closes ? [[open, close]] : [];
  });
  if (!first || first[0].isFenced || others.length === 0 || alone.length !== 2 * (others.length + 1)) return undefined;
  return others.every((block) => bodyOf(text, block) === bodyOf(text, first)) ? [first, ...others] : undefined;
}

function bodyOf(text: string, [open, close]: Block): string {
  const body = text.slice(open.end, close.start);
  return unpackPlan(open.isAlone ? body : body.replace(/^ +/, ""));
}

function tagsIn(text: string): Tag[] {
  const lines = text.split("\n");
  const fenced = fencedLines(lines);
  let offset = 0;
  return lines.flatMap((line, index) => {
    const lineStart = offset;
    offset += line.length + 1;
    return [...line.matchAll(TAG_AT_EDGE)].map((match) => ({
      start: lineStart + match.index,
      end: lineStart + match.index + match[0].length,
      closes: match[0].includes("/"),
      isAlone: TAG_ALONE.test(line),
      isFenced: fenced[index] === true,
    }));
  });
}

/** Joins text blocks directly, since providers split text anywhere. A tag at a block's edge keeps its own line. */
function joinBlocks(blocks: readonly string[]): string {
  const text = blocks.reduce((joined, block) => {
    const before = joined.slice(joined.lastIndexOf("\n") + 1);
    const after = block.split("\n", 1)[0] ?? "";
    const isQuoted = before.endsWith("`") || after.startsWith("`");
    const meetsTag = before.trim() && after.trim() && !isQuoted && (TAG_ALONE.test(before) || TAG_ALONE.test(after));
    return joined + (meetsTag ? "\n" : "") + block;
  }, "");
  return withUnixNewlines(text);
}

function paragraphs(...texts: string[]): string {
  return [...new Set(texts.map((text) => text.trim()).filter(Boolean))].join("\n\n");
}
