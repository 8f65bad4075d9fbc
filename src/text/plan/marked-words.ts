import { diffArrays } from "diff";
import { cut, stripStyles } from "../cells.js";
import { WORD } from "../diff/words.js";
import type { Palette } from "../palette.js";

const MOST_EDITS = 200;

/** A stretch of the new text, and what the old text had there if that differs. */
interface Stretch {
  start: number;
  end: number;
  was: string | undefined;
}

/**
 * The new text with its new words highlighted, and the old words set in as `[-old-]`. The brackets stay in colour too:
 * where the terminal cannot strike text out, the old words would read as part of the plan.
 */
export function markWords(before: string, after: string, palette: Palette): string {
  const [was, is] = [stripStyles(before), stripStyles(after)];
  if (was === is) return after;
  const hasColor = palette.added("x") !== "x";
  const stretches = stretchesOf(was.match(WORD) ?? [], is.match(WORD) ?? []);
  const pieces = cut(
    after,
    stretches.map(({ start, end }) => [start, end]),
  );
  return stretches
    .map(({ start, end, was }, index) => {
      if (was === undefined) return pieces[index];
      const words = is.slice(start, end);
      const paintOld = (text: string): string => palette.removed(`[-${palette.strike(text)}-]`);
      const paintNew = (text: string): string =>
        hasColor ? palette.added(palette.bold(palette.underline(text))) : `{+${palette.bold(text)}+}`;
      // A space that only parts the words from their neighbours stays outside the marks.
      const lead = [was, words].some((text) => /^ \S/.test(text)) && (was === "" || words === "") ? " " : "";
      const trail = !lead && [was, words].some((text) => /\S $/.test(text)) && (was === "" || words === "") ? " " : "";
      const inner = (text: string): string => text.slice(lead.length, text.length - trail.length);
      return lead + (was && paintOld(inner(was))) + (words && paintNew(inner(words))) + trail;
    })
    .join("");
}

function stretchesOf(before: readonly string[], after: readonly string[]): Stretch[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [was, is] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const edits = diffArrays(was, is, { maxEditLength: MOST_EDITS }) ?? [
    { value: was, removed: true, added: false },
    { value: is, removed: false, added: true },
  ];

  const stretches: Stretch[] = [];
  let end = 0;
  const extend = (was: string | undefined, is: string): void => {
    const last = stretches.at(-1);
    end += is.length;
    if (last?.was !== undefined && was !== undefined) Object.assign(last, { end, was: last.was + was });
    else stretches.push({ start: end - is.length, end, was });
  };
  extend(undefined, after.slice(0, head).join(""));
  for (const [index, { value, added, removed }] of edits.entries()) {
    const text = value.join("");
    // A space or a comma between two changes is part of one changed phrase.
    const bridges = index > 0 && index < edits.length - 1 && text.length < 3 && !/[\p{L}\p{N}]/u.test(text);
    if (added) extend("", text);
    else if (removed) extend(text, "");
    else extend(bridges ? text : undefined, text);
  }
  extend(undefined, after.slice(after.length - tail).join(""));
  return stretches;
}
