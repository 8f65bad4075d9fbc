import { Tokenizer, type Tokens } from "marked";
import cjkFriendly from "marked-cjk-friendly";
import { LOOK_AHEAD, mendedFence } from "./fences.js";

/** The tags of a `<details>` element. What stands between them is Markdown, with or without empty lines. */
export interface DetailsTag extends Tokens.HTML {
  readonly details: "open" | "close";
  readonly summary: string;
}

const UNDERLINE_AHEAD = /^(?:[^\n]+\n){1,8} {0,3}(?:=+|-+)[ \t]*(?:\n|$)/;
const STEP_AFTER_LABEL = /(?<=\*\*|[:：])\n {0,3}\d{1,3}[.)] /;
const DETAILS_OPEN = /^ {0,3}<details(?: open)?>(?:\s{0,20}<summary>([^\0]{0,500}?)<\/summary>)?[ \t]*(?=\n|$)/i;
const DETAILS_CLOSE = /^ {0,3}<\/details>[ \t]*(?=\n|$)/i;
const cjkEmphasis = cjkFriendly().tokenizer?.emStrong;

/** marked's tokenizer, corrected for the ways in which plans are really written. */
export class PlanTokenizer extends Tokenizer {
  /** In characters. Each mended fence has the text after it read again, which must not become quadratic. */
  #mendingLeft = 8_000_000;

  /** marked looks for an underline to the end of the paragraph from each line of a list item, which is quadratic. */
  override lheading(source: string): Tokens.Heading | undefined {
    return UNDERLINE_AHEAD.test(source) ? super.lheading(source) : undefined;
  }

  /** Markdown lets a list interrupt a paragraph only at 1, but plans number their steps on across labels. */
  override paragraph(source: string): Tokens.Paragraph | undefined {
    const usual = super.paragraph(source);
    const step = usual && STEP_AFTER_LABEL.exec(usual.raw);
    return step ? super.paragraph(source.slice(0, step.index)) : usual;
  }

  override fences(source: string): Tokens.Code | undefined {
    const usual = super.fences(source);
    if (!usual) return undefined;
    this.#mendingLeft -= usual.raw.length + LOOK_AHEAD;
    return (this.#mendingLeft > 0 && mendedFence(source, usual)) || usual;
  }

  override html(source: string): Tokens.HTML | DetailsTag | undefined {
    const opening = DETAILS_OPEN.exec(source);
    const [raw, summary = ""] = opening ?? DETAILS_CLOSE.exec(source) ?? [];
    if (raw === undefined) return super.html(source);
    return { type: "html", raw, text: raw, pre: false, block: true, details: opening ? "open" : "close", summary };
  }

  /** Markdown does not end bold between punctuation and a letter, and CJK text has no space to put there. */
  override emStrong(source: string, masked: string, previous?: string): Tokens.Em | Tokens.Strong | undefined {
    return cjkEmphasis?.call(this, source, masked, previous) || undefined;
  }
}
