import { writtenLike } from "./labels.js";
import { type Step, stepsOf } from "./steps.js";
import { extentOf, isInFence, type Lines, type Node, nodesIn, type Structure, structureOf } from "./structure.js";
import { isAlternativeWord } from "./vocabulary.js";

export interface Passage extends Lines {
  readonly text: string;
}

export interface Dropped {
  /** The plan without the passages. Empty if they were all of it. */
  readonly text: string;
  /** As they were written, with their lines in the old text. Empty if the lines hold nothing to drop. */
  readonly passages: readonly Passage[];
}

const BLANK = /^[\s>]*$/;

/** Takes out the step at a line, or the items of a selection, with all that they own, and renumbers what follows. */
export function drop(text: string, range: Lines, isSelection = false): Dropped {
  const structure = structureOf(text);
  const inRange = nodesIn(structure, range);
  const chosen = inRange.length === 1 && !isSelection ? inRange.map((node) => stepAt(node, stepsOf(text))) : inRange;

  const isDropped = structure.nodes.map(() => false);
  const extents: Lines[] = [];
  for (const node of chosen) {
    // A block that has lost its closing fence would swallow the rest of the plan.
    if (isDropped[node.index] || (node.content.kind === "fence" && isInFence(node))) continue;
    const between = structure.lines.slice((extents.at(-1)?.end ?? node.start) + 1, node.start);
    const joined = between.every((line) => BLANK.test(line)) ? extents.pop() : undefined;
    isDropped.fill(true, node.index, node.last + 1);
    extents.push({ start: (joined ?? node).start, end: extentOf(structure, node).end });
  }

  const original = text.split("\n");
  const lines = renumbered(structure, original, isDropped);
  for (const extent of extents.toReversed()) {
    const { start, end } = withSpacing(lines, extent);
    lines.splice(start, end - start + 1);
  }
  return {
    text: lines.join("\n"),
    passages: extents.map((extent) => ({ ...extent, text: original.slice(extent.start, extent.end + 1).join("\n") })),
  };
}

/** What `-` drops at a node: a heading, entry or table row itself, or else the entry or step that contains it. */
function stepAt(node: Node, steps: readonly Step[]): Node {
  const startsStep = (line: number, among: readonly Step[]): boolean =>
    among.some(
      ({ start, end, children }) => start === line || (start < line && line <= end && startsStep(line, children)),
    );
  if (node.content.kind === "heading" || node.content.kind === "tableRow") return node;
  for (let outer: Node | undefined = node; outer; outer = outer.parent) {
    if (outer.entry || startsStep(outer.start, steps)) return outer;
  }
  return (isInFence(node) && node.parent) || node;
}

/** Extends a passage by the blank lines on one side, so that dropping it keeps the spacing. */
function withSpacing(lines: readonly string[], { start, end }: Lines): Lines {
  const isBlank = (line: number): boolean => BLANK.test(lines[line] ?? "x");
  let [first, last] = [start, end];
  while (isBlank(first - 1)) first--;
  while (isBlank(last + 1)) last++;
  const keepsBefore = last < lines.length - 1 && (first === 0 || start - first > last - end);
  return keepsBefore ? { start, end: last } : { start: first, end };
}

interface Series {
  readonly parent: Node | undefined;
  readonly number: number;
  /** How many of its numbers have been dropped so far. */
  readonly shift: number;
  /** Whether the latest number was dropped whole. "Step 2a" and "Step 2b" share one. */
  readonly isVacant: boolean;
}

function renumbered({ nodes }: Structure, original: readonly string[], isDropped: readonly boolean[]): string[] {
  const lines = [...original];
  const allSeries = new Map<string, Series>();
  /** The new path of each node that has a number, for "2.1" to follow "2". */
  const paths = new Map<Node, { was: string; is: readonly number[] }>();

  function count(node: Node, kind: string, path: readonly number[], mayRepeat: boolean): number[] {
    const [prefix, number] = [path.slice(0, -1), path.at(-1) ?? 0];
    const name = `${kind}/${prefix}`;
    const last = allSeries.get(name);
    const repeats = mayRepeat && number === last?.number;
    const goesOn =
      last && (repeats || number === last.number + 1 || (number > last.number && node.parent === last.parent));
    const shift = goesOn ? last.shift + Number(last.isVacant && !repeats) : 0;
    const isVacant = isDropped[node.index] === true && (!repeats || last.isVacant);
    allSeries.set(name, { parent: node.parent, number, shift, isVacant });

    let owner = node.parent;
    while (owner && paths.get(owner)?.was !== String(prefix)) owner = owner.parent;
    const is = [...((owner && paths.get(owner)?.is) ?? prefix), number - shift];
    paths.set(node, { was: String(path), is });
    return is;
  }

  for (const node of nodes) {
    const { start, label, entry, content } = node;
    let nesting = 0;
    for (let outer = node.container; outer; outer = outer.parent) nesting++;
    const rewrite = (before: string, written: string, was: readonly number[], is: readonly number[]): void => {
      if (String(was) === String(is)) return;
      lines[start] = (lines[start] ?? "").replace(before + written, () => before + writtenLike(written, is));
    };
    const [, indent = "", digits] = /^([\s>]*)(\d+)[.)]/.exec(lines[start] ?? "") ?? [];
    if (entry && digits)
      rewrite(indent, digits, [Number(digits)], count(node, `list ${nesting}`, [Number(digits)], false));
    // "T004" and "Option B" are names that other lines cite, and not positions.
    if (
      label &&
      !isAlternativeWord(label.word) &&
      !/^[A-Z]+-?0/.test(label.before.replace(/^\W+/, "") + label.written)
    ) {
      const kind = `${label.word} ${nesting} ${content.kind === "heading" ? content.depth : ""}`;
      rewrite(label.before, label.written, label.path, count(node, kind, label.path, /^[a-z]\b/.test(label.after)));
    }
  }
  return lines;
}
