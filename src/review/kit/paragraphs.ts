import { type Phrase, phrase, type Words, wrapPhrase } from "../../text/phrase.js";
import type { TextRow } from "./content.js";
import type { Layout } from "./layout.js";
import { memo } from "./memo.js";

/** Text of a dialog or form, before it is wrapped. */
export interface Paragraph {
  readonly kind: TextRow["kind"];
  readonly words: Phrase;
}

export function paragraph(...words: readonly Words[]): Paragraph {
  return { kind: "text", words: phrase(words) };
}

export const GAP: Paragraph = paragraph();

export function title(text: string): Paragraph {
  return { kind: "title", words: phrase(text) };
}

export function warning(text: string): Paragraph {
  return { kind: "warning", words: phrase(text) };
}

/** A passage, without the indent that all its lines share. */
export function quote(passage: string): Paragraph {
  const lines = passage.split("\n");
  const indent = lines.reduce((least, line) => Math.min(least, /\S/.exec(line)?.index ?? least), Infinity);
  return { kind: "quote", words: phrase(lines.map((line) => line.slice(indent)).join("\n")) };
}

type Wrap = (paragraphs: readonly Paragraph[], width: number, layout: Layout) => readonly TextRow[];

/** Screens build their paragraphs anew for each frame, so this wraps again only when the words differ. */
export function paragraphWrapper(): Wrap {
  const wrap = memo((json: string, width: number, { gutters }: Layout) =>
    (JSON.parse(json) as Paragraph[]).flatMap(({ kind, words }) => {
      const gutter = kind === "warning" || kind === "quote" ? gutters[kind] : 0;
      return wrapPhrase(words, width - gutter).map((row, index) => ({ kind, words: row, isFirst: index === 0 }));
    }),
  );
  return (paragraphs, width, layout) => wrap(JSON.stringify(paragraphs), width, layout);
}
