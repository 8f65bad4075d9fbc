import { diffArrays } from "diff";
import { cut, rangesOf, stripStyles } from "../cells.js";
import { WORD } from "../diff/words.js";
import type { Palette } from "../palette.js";

const MOST_EDITS = 200;
/** Unchanged text up to this length between two changes is marked as part of one change. */
const LONGEST_BRIDGE = 16;

/** A stretch of the old text, and what stands for it in the new. */
interface Stretch {
  was: string;
  is: string;
}

/** The new text with its new words highlighted, and the old words struck out. Without colour both are in brackets. */
export function markWords(before: string, after: string, palette: Palette): string {
  const [oldText, newText] = [stripStyles(before), stripStyles(after)];
  if (oldText === newText) return after;
  const { added, removed, bold, underline, strike } = palette;
  const hasColor = added("x") !== "x" && removed("x") !== "x";
  const paintChange = (was: string, is: string): string => {
    if (!hasColor) return (was && `[-${strike(was)}-]`) + (is && `{+${bold(is)}+}`);
    // Otherwise an old word and a new one would run together.
    const space = /\S$/.test(was) && /^\S/.test(is) ? " " : "";
    return removed(strike(was)) + space + added(bold(underline(is)));
  };

  const stretches = asPhrases(stretchesOf(oldText.match(WORD) ?? [], newText.match(WORD) ?? []));
  const styled = cut(after, rangesOf(stretches.map(({ is }) => is)));
  return stretches
    .map(({ was, is }, index) => {
      if (was === is) return styled[index];
      // A space that only parts the words from their neighbours stays outside the marks.
      const allHave = (space: RegExp): boolean => [was, is].every((text) => text === "" || space.test(text));
      const lead = allHave(/^ \S/) ? " " : "";
      const trail = allHave(/\S $/) && (!lead || (was && is)) ? " " : "";
      const inner = (text: string): string => text.slice(lead.length, text.length - trail.length);
      return lead + paintChange(inner(was), inner(is)) + trail;
    })
    .join("");
}

function stretchesOf(before: readonly string[], after: readonly string[]): Stretch[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [was, is] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const middle = diffArrays(was, is, { maxEditLength: MOST_EDITS })?.map(({ value, added, removed }) => ({
    was: added ? "" : value.join(""),
    is: removed ? "" : value.join(""),
  })) ?? [{ was: was.join(""), is: is.join("") }];
  const kept = (words: readonly string[]): Stretch => ({ was: words.join(""), is: words.join("") });
  return [kept(after.slice(0, head)), ...middle, kept(after.slice(after.length - tail))];
}

/** Joins changes that are only a word or two apart, because many small marks make a sentence unreadable. */
function asPhrases(stretches: readonly Stretch[]): Stretch[] {
  const phrases: Stretch[] = [];
  const sizeOf = (each: Stretch | undefined): number =>
    each && each.was !== each.is ? Math.max(each.was.length, each.is.length) : 0;
  for (const stretch of stretches) {
    phrases.push(stretch);
    while (sizeOf(phrases.at(-1)) > 0) {
      const gap = sizeOf(phrases.at(-2)) > 0 ? undefined : phrases.at(-2);
      const count = gap ? 3 : 2;
      const smaller = Math.min(sizeOf(phrases.at(-count)), sizeOf(phrases.at(-1)), LONGEST_BRIDGE);
      if (smaller === 0 || (gap?.is.length ?? 0) > smaller) break;
      const parts = phrases.splice(-count);
      phrases.push({ was: parts.map(({ was }) => was).join(""), is: parts.map(({ is }) => is).join("") });
    }
  }
  return phrases;
}
