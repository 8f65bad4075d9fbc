import { Tokenizer, type Tokens } from "marked";
import cjkFriendly from "marked-cjk-friendly";
import { LOOK_AHEAD, mendedFence } from "./fences.js";

/** The tags of a `<details>` element. What stands between them is Markdown, with or without empty lines. */
export interface DetailsTag extends Tokens.HTML {
  readonly details: "open" | "close";
  readonly summary: string;
}

const UNDERLINE_AHEAD = /^(?:[^\n]+\n){1,8} {0,3}(?:=+|-+)[ \t]*(?:\n|$)/;
const NUMBERED_LINE = /\n {0,3}(\d{1,3})[.)] /g;
const LABEL_END = /(?:\*\*|__|[:：]) *$/;
/** The lines of a list, up to an unindented label such as `**Frontend**` that has an entry right below it. */
const LIST_ABOVE_LABEL =
  /^(?:.+\n|\n(?=[ \d]|[-*+] )){1,200}?(?=(?:\*\*[^*\n]{1,60}\*\*[:：]?|\p{Lu}.{0,30}[:：]) *\n(?:\d{1,3}[.)]|[-*+]) )/u;
const DETAILS_OPEN = /^ {0,3}<details(?: open)?>(?:\s{0,20}<summary>([^\0]{0,500}?)<\/summary>)?[ \t]*(?=\n|$)/i;
const DETAILS_CLOSE = /^ {0,3}<\/details>[ \t]*(?=\n|$)/i;
const cjkEmphasis = cjkFriendly().tokenizer?.emStrong;

/** marked's tokenizer, corrected for the ways in which plans are really written. */
export class PlanTokenizer extends Tokenizer {
  /**
   * A budget of characters to read again. Each repaired fence has the text after it reread, which could be quadratic.
   */
  #mendingLeft = 8_000_000;
  /** The number that would continue the last numbered list. */
  #nextNumber: number | undefined;

  /** marked looks for an underline to the end of the paragraph from each line of a list item, which is quadratic. */
  override lheading(source: string): Tokens.Heading | undefined {
    return UNDERLINE_AHEAD.test(source) ? super.lheading(source) : undefined;
  }

  /** Markdown lets a list interrupt a paragraph only at 1, but plans number their steps on across labels. */
  override paragraph(source: string): Tokens.Paragraph | undefined {
    const usual = super.paragraph(source);
    for (const { 1: number, index } of usual?.raw.matchAll(NUMBERED_LINE) ?? []) {
      const isStep = Number(number) === this.#nextNumber || LABEL_END.test(source.slice(Math.max(0, index - 6), index));
      if (isStep) return super.paragraph(source.slice(0, index));
    }
    return usual;
  }

  /** Markdown would add a label between two entries to the text of the first. */
  override list(source: string): Tokens.List | undefined {
    if (!this.rules.block.list.test(source)) return undefined;
    const list = super.list(LIST_ABOVE_LABEL.exec(source)?.[0] ?? source);
    if (list?.ordered) this.#nextNumber = Number.parseInt(list.items.at(-1)?.raw ?? "", 10) + 1;
    return list;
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
