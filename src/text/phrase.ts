import { rowRanges } from "./cells.js";
import { visible } from "./visible.js";

/** What some words are. Whoever draws them chooses how that looks. */
export type Role =
  | "strong"
  | "quiet"
  | "good"
  | "warning"
  /** A key to press, or the chosen one of several things. */
  | "accent"
  /** What the person wrote. */
  | "own"
  | "added"
  | "changed"
  | "removed"
  /** In a diff, words that the other side lacks. */
  | "differs";

export interface Span {
  /** Safe to draw, and without styles. */
  readonly text: string;
  readonly role?: Role;
}

export type Phrase = readonly Span[];

/** Anything that a phrase can be made of. What is false or missing is left out. */
export type Words = string | Span | false | undefined | readonly Words[];

/** Plain strings may be untrusted: they are made safe here. */
export function phrase(...parts: readonly Words[]): Phrase {
  return parts.flatMap((part) => {
    if (!part) return [];
    if (typeof part === "string") return { text: visible(part) };
    return "text" in part ? part : phrase(...part);
  });
}

export function span(role: Role, text: string): Span {
  return { role, text: visible(text) };
}

export function joined(parts: readonly Words[], separator: Words): Phrase {
  return phrase(parts.filter(Boolean).map((part, index) => [index > 0 && separator, part]));
}

export function plainOf(words: Phrase): string {
  return words.map(({ text }) => text).join("");
}

/** Word wrap, with a row for each line break too. With `keepSpaces` the rows join up to the line, as code needs. */
export function wrapPhrase(words: Phrase, width: number, keepSpaces = false): Phrase[] {
  let [first, firstAt] = [0, 0];
  return rowRanges(plainOf(words), Math.max(1, width), keepSpaces).map(([start, end]) => {
    const row: Span[] = [];
    for (let [index, at] = [first, firstAt], part = words[index]; part && at < end; part = words[++index]) {
      const text = part.text.slice(Math.max(0, start - at), end - at);
      if (text !== "") row.push({ ...part, text });
      [first, firstAt] = [index, at];
      at += part.text.length;
    }
    return row;
  });
}

export function paintPhrase(words: Phrase, paints: Readonly<Record<Role, (text: string) => string>>): string {
  return words.map(({ text, role }) => (role ? paints[role](text) : text)).join("");
}
