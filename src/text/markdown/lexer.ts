import { getDefaults, Lexer, type Token, type TokensList } from "marked";
import { PlanTokenizer } from "./tokenizer.js";

/** Containers nested deeper than this are left as source text; marked would overflow the stack in the end. */
const MAX_DEPTH = 16;
/** Longer runs are left as source text, since inline lexing is worse than linear. */
export const MAX_INLINE_LENGTH = 16_384;
/** Work is counted in characters lexed, not in time, so that a plan looks the same on every machine. */
const WORK_PER_CHARACTER = MAX_DEPTH + 4;
const WORK_PER_INLINE_RUN = 16;
const WORK_PER_COPIED_CHARACTER = 1 / 32;

/** marked's lexer with bounded work, and with inline markup left until a block is drawn. */
export class PlanLexer extends Lexer {
  #depth = 0;
  #workLeft = 0;

  constructor() {
    super({ ...getDefaults(), tokenizer: new PlanTokenizer() });
  }

  /** Throws on text that takes too much work. */
  blocks(text: string): Token[] {
    this.#workLeft = 100_000 + text.length * WORK_PER_CHARACTER;
    try {
      this.#spend(copiedForLazyLines(text) * WORK_PER_COPIED_CHARACTER);
      return this.blockTokens(text, []);
    } finally {
      this.inlineQueue = [];
    }
  }

  /** Resolves references against the definitions that `blocks` found. */
  spans(source: string): Token[] {
    const asWritten: Token[] = [{ type: "escape", raw: source, text: source }];
    if (source.length > MAX_INLINE_LENGTH) return asWritten;
    // An unclosed <a> or <code> must not affect whichever block happens to be drawn next.
    Object.assign(this.state, { inLink: false, inRawBlock: false, linkEmitted: false });
    try {
      return this.inlineTokens(source);
    } catch {
      return asWritten;
    }
  }

  override blockTokens(source: string, tokens?: Token[], clipped?: boolean): Token[];
  override blockTokens(source: string, tokens?: TokensList, clipped?: boolean): TokensList;
  override blockTokens(source: string, tokens: Token[] = [], clipped = false): Token[] {
    this.#spend(source.length);
    if (this.#depth > MAX_DEPTH) {
      tokens.push({ type: "html", block: true, raw: source, text: source });
      return tokens;
    }
    this.#depth++;
    super.blockTokens(source, tokens, clipped);
    this.#depth--;
    return tokens;
  }

  override inline(source: string, tokens?: Token[]): Token[] {
    // marked copies a paragraph each time it adds a line to it in a list item or a lazy quote.
    const last = this.state.lastToken;
    const copied = last?.type === "text" || last?.type === "paragraph" ? last.raw.length : 0;
    this.#spend(WORK_PER_INLINE_RUN + copied * WORK_PER_COPIED_CHARACTER);
    return super.inline(source, tokens);
  }

  #spend(work: number): void {
    this.#workLeft -= work;
    if (this.#workLeft < 0) throw new RangeError("The Markdown is too intricate to parse");
  }
}

/** For each unindented line that continues a list item or quote, marked copies all of it before we are called. */
function copiedForLazyLines(text: string): number {
  let copied = 0;
  let open = 0;
  for (const line of text.split("\n")) {
    if (/^(?:\s*$|#|```|~~~)/.test(line)) open = 0;
    else if (/^ {0,3}(?:[-*+]|\d+[.)])\s/.test(line)) open = line.length;
    else if (open > 0 || line.startsWith(">")) {
      open += line.length;
      if (!/^[\s>]/.test(line)) copied += open;
    }
  }
  return copied;
}
