import { diffArrays } from "diff";
import type { Phrase } from "../phrase.js";

const MAX_LINE_LENGTH = 4_000;
const MAX_EDITS = 200;
/** Below this share of kept text the line was rewritten, and highlights would only be noise. */
const MIN_KEPT = 0.25;
/** An ideograph, a word, a run of spaces or a symbol, with whatever joins it into whole graphemes. */
export const WORD =
  /(?:\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{N}_]\p{M}*)+| +|\p{RI}{2}|.)(?:\p{M}|\p{EMod}|[\u{e0020}-\u{e007f}]|\u200d\p{ExtPict}?)*/gsu;

/** One side of a rewritten line, with the words that the other side lacks picked out. */
export function changedWords(before: string, after: string, side: "removed" | "added"): Phrase {
  const whole = [{ text: side === "removed" ? before : after }];
  if (Math.max(before.length, after.length) > MAX_LINE_LENGTH) return whole;
  const changes = diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], { maxEditLength: MAX_EDITS });
  if (!changes) return whole;

  const pieces: { text: string; changed: boolean }[] = [];
  let kept = 0;
  for (const [index, change] of changes.entries()) {
    const text = change.value.join("");
    const common = !change.added && !change.removed;
    if (common) kept += text.trim().length;
    else if (!change[side]) continue;
    // A lone space between two changed words belongs to the same phrase.
    const bridges = text === " " && pieces.at(-1)?.changed && changes.slice(index + 1, index + 3).some((c) => c[side]);
    const changed = !common || bridges === true;
    const previous = pieces.at(-1);
    if (previous?.changed === changed) previous.text += text;
    else pieces.push({ text, changed });
  }
  if (kept < MIN_KEPT * Math.min(before.trim().length, after.trim().length)) return whole;
  return pieces.map(({ text, changed }) => (changed ? { text, role: "differs" } : { text }));
}
