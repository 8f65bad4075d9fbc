import { withUnixNewlines } from "./plan-text.js";
import { Refusal } from "./refusal.js";
import { unescaped, withRealLineBreaks } from "./tool-arguments.js";

export interface Edit {
  readonly oldText: string;
  readonly newText: string;
}

interface Located {
  readonly number: number;
  readonly start: number;
  readonly end: number;
  readonly newText: string;
}

const LONGEST_EXCERPT = 1200;

/** Applies all the edits or throws a Refusal. Each is matched against the given text, not against another's result. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const located = edits.map((edit, index) => locate(text, edit, index + 1)).sort((a, b) => a.start - b.start);
  const pieces = located.map(({ number, start, newText }, index) => {
    const previous = located[index - 1];
    if (previous && start < previous.end) {
      throw new Refusal(`Edit ${number} overlaps edit ${previous.number}. Make them one edit.`);
    }
    return text.slice(previous?.end ?? 0, start) + newText;
  });
  return pieces.join("") + text.slice(located.at(-1)?.end ?? 0);
}

function locate(text: string, edit: Edit, number: number): Located {
  if (edit.oldText === "")
    throw new Refusal(`Edit ${number} has an empty oldText. To insert, quote the text beside it.`);
  const asSent = withUnixNewlines(edit.oldText);
  const plain = withPlainMarks(text);
  const oldText = [asSent, unescaped(asSent)].find((each) => plain.includes(withPlainMarks(each)));
  if (oldText === undefined)
    throw new Refusal(`Edit ${number}: its oldText is not in the plan. ${nearest(text, asSent)}`);
  const newText = oldText === asSent ? withUnixNewlines(edit.newText) : withRealLineBreaks(edit.newText);

  const [within, wanted] = text.includes(oldText) ? [text, oldText] : [plain, withPlainMarks(oldText)];
  const start = within.indexOf(wanted);
  const again = within.indexOf(wanted, start + 1);
  if (again >= 0) {
    const lines = text.split("\n");
    const places = new Set([start, again].map((offset) => text.slice(0, offset).split("\n").length - 1));
    const excerpts = [...places].map((line) => `Line ${line + 1}: ${excerpt(lines[line] ?? "")}`);
    throw new Refusal(
      `Edit ${number}: its oldText matches more than once. Quote more of the text around it.\n\n${excerpts.join("\n")}`,
    );
  }
  const end = start + oldText.length;
  return { number, start, end, newText: keepingMarks(text.slice(start, end), oldText, newText) };
}

/** Quotes, dashes and spaces as a keyboard has them. The length stays the same, so offsets still hold. */
function withPlainMarks(text: string): string {
  return text
    .replace(/[‘-‛]/g, "'")
    .replace(/[“-‟]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/\p{Zs}/gu, " ");
}

/** The new text, with the plan's own quotes and dashes in the start and the end that the edit only repeats. */
function keepingMarks(original: string, oldText: string, newText: string): string {
  const shortest = Math.min(oldText.length, newText.length);
  let head = 0;
  while (head < shortest && oldText[head] === newText[head]) head++;
  let tail = 0;
  while (head + tail < shortest && oldText.at(-1 - tail) === newText.at(-1 - tail)) tail++;
  return original.slice(0, head) + newText.slice(head, newText.length - tail) + original.slice(original.length - tail);
}

/** Quotes the lines that are most like the wanted text, measured by shared three-letter sequences. */
function nearest(text: string, wanted: string): string {
  const lines = text.split("\n");
  const height = wanted.trim().split("\n").length;
  const target = trigramsOf(wanted);
  const scores = lines.map((line) => {
    const own = [...trigramsOf(line)];
    return { size: own.length, shared: own.filter((trigram) => target.has(trigram)).length };
  });

  let best = { start: 0, likeness: 0 };
  let [size, shared] = [0, 0];
  for (const [index, score] of scores.entries()) {
    size += score.size - (scores[index - height]?.size ?? 0);
    shared += score.shared - (scores[index - height]?.shared ?? 0);
    // The line's own length counts for little, because an oldText is often a few words of a long line.
    const likeness = shared / (target.size + size / 10);
    if (likeness > best.likeness) best = { start: Math.max(0, index - height + 1), likeness };
  }
  if (best.likeness === 0) return "Nothing in the plan is like it.";
  const passage = lines.slice(best.start, best.start + height).join("\n");
  return `The nearest text, at line ${best.start + 1}:\n\n${excerpt(passage)}`;
}

function trigramsOf(text: string): Set<string> {
  const plain = text.toLowerCase().replace(/\s+/g, " ");
  return new Set(Array.from({ length: plain.length - 2 }, (_, index) => plain.slice(index, index + 3)));
}

function excerpt(text: string): string {
  const characters = [...text];
  return characters.length > LONGEST_EXCERPT ? `${characters.slice(0, LONGEST_EXCERPT).join("")}…` : text;
}
