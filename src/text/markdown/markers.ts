import type { Token, Tokens } from "marked";
import type { Container } from "./items.js";

/** One entry of a list, with its task box taken out of its text. */
export interface Entry {
  readonly raw: string;
  readonly tokens: readonly Token[];
  readonly marker: string;
  readonly box: string | undefined;
}

const BULLETS = ["•", "◦", "▪"];
/** Besides the two boxes that Markdown knows, plans use `[-]` or `[~]` for a task begun and `[ ]*` for an optional one. */
const OTHER_BOX = /^(\[[ xX~/-]\]\*?) +/;

export function entriesOf(list: Tokens.List, parent: Container | undefined): Entry[] {
  const entries = list.items.map(withoutBox);
  const boxWidth = entries.some(({ box }) => box.endsWith("*")) ? 4 : 3;
  const numbers = list.ordered ? numbersOf(list) : undefined;
  const bullet = bulletWithin(parent);
  return entries.map(({ raw, tokens, box }, index) => {
    const parts = [numbers?.[index], box === "" ? "" : box.padEnd(boxWidth)].filter(Boolean);
    return { raw, tokens, marker: parts.join(" ") || bullet, box: box[1] };
  });
}

function withoutBox({ raw, tokens, task, checked }: Tokens.ListItem): { raw: string; tokens: Token[]; box: string } {
  if (task) return { raw, tokens, box: checked ? "[x]" : "[ ]" };
  const [first, ...rest] = tokens;
  if (first?.type !== "text" && first?.type !== "paragraph") return { raw, tokens, box: "" };
  const [written = "", box = ""] = OTHER_BOX.exec(first.text) ?? [];
  return { raw, tokens: [{ ...first, text: first.text.slice(written.length) }, ...rest], box: box.toLowerCase() };
}

function bulletWithin(parent: Container | undefined): string {
  let depth = 0;
  for (let outer = parent; outer; outer = outer.parent) if (BULLETS.includes(outer.marker)) depth++;
  return BULLETS[depth % BULLETS.length] ?? "";
}

/** Steps keep the numbers they were written with, as feedback cites them; only "1. 1. 1." is counted up. */
function numbersOf(list: Tokens.List): string[] {
  let labels = list.items.map((entry) => /\d+[.)]/.exec(entry.raw)?.[0] ?? "");
  if (list.start === 1 && labels.every((label) => label === labels[0])) {
    labels = labels.map((label, index) => (index === 0 ? label : `${index + 1}${label.at(-1)}`));
  }
  const widest = labels.reduce((width, label) => Math.max(width, label.length), 0);
  return labels.map((label) => label.padStart(widest));
}
