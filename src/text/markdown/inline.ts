/// <reference path="./marked-terminal.d.ts" />
import { decodeHTMLStrict } from "entities/decode";
import { getDefaults, type MarkedToken, Parser, type Token, type Tokens } from "marked";
import TerminalRenderer from "marked-terminal";
import { stripStyles } from "../cells.js";
import type { Palette } from "../palette.js";
import { visible } from "../visible.js";
import type { Alert } from "./items.js";
import { ALERT_ROLES } from "./margin.js";
import type { ParsedPlan } from "./parse.js";

/** Turns inline Markdown into styled text that is safe to draw and not yet wrapped. */
export interface Inline {
  text(source: string): string;
  heading(source: string, depth: number): string;
  /** The summary of a `<details>` element, or an alert's name and title. */
  label(source: string, alert: Alert | undefined): string;
}

/** Adds to styled text what is known about the files that its source names. */
export type Annotate = (styled: string, source: string) => string;

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

export function inlineOf(plan: ParsedPlan, palette: Palette, annotate: Annotate = (styled) => styled): Inline {
  const renderer = new PlanRenderer(palette);
  const parser = new Parser({ ...getDefaults(), renderer });
  const render = (source: string, draw: (tokens: Token[]) => string): string => {
    try {
      return annotate(draw(keepLiteralDelimiters(plan.spans(source))), source);
    } catch {
      // Emphasis can nest deeper than the stack.
      return visible(source);
    }
  };
  const text = (source: string): string => render(source, (tokens) => parser.parseInline(tokens));
  return {
    text,
    label(source, alert) {
      const words = text(source.replace(/<\/?(?:b|strong)>/gi, "").replace(/<\/?code>/gi, "`"));
      if (!alert) return palette.bold(words);
      const name = palette.bold(palette[ALERT_ROLES[alert]](alert.charAt(0).toUpperCase() + alert.slice(1)));
      return words ? `${name}: ${words}` : name;
    },
    heading: (text, depth) =>
      render(text, (tokens) => renderer.heading({ type: "heading", raw: text, text, depth, tokens }).trimEnd()),
  };
}

/** The words alone, on one line: no styles, markup or link targets. */
export function plainText(plan: ParsedPlan, source: string): string {
  const wordsOf = (token: MarkedToken): string => {
    if ("tokens" in token && token.tokens) return (token.tokens as MarkedToken[]).map(wordsOf).join("");
    if (token.type === "text") return decodeEntities(token.raw);
    return "text" in token ? token.text : " ";
  };
  try {
    return oneLine((keepLiteralDelimiters(plan.spans(source)) as MarkedToken[]).map(wordsOf).join(""));
  } catch {
    return oneLine(source);
  }
}

/** marked-terminal, less the parts that change the text or depend on the environment. */
class PlanRenderer extends TerminalRenderer {
  readonly #palette: Palette;

  constructor(palette: Palette) {
    const codeHasColor = palette.code("x") !== "x";
    super({
      firstHeading: (text) => palette.heading(palette.bold(palette.underline(text))),
      heading: (text) => palette.heading(palette.bold(text)),
      strong: palette.bold,
      em: palette.italic,
      del: palette.strike,
      codespan: codeHasColor ? palette.code : (text) => `\`${text}\``,
      html: (text) => palette.muted(oneLine(text)) + (/^<br\s*\/?>$/i.test(text) ? "\n" : ""),
      image: (href, title, text) => `![${oneLine(decodeEntities(text))}]${target(href, title, palette)}`,
      emoji: false,
      unescape: false,
      reflowText: false,
    });
    this.#palette = palette;
    this.transform = (text) => text;
  }

  override text(token: Tokens.Text | Tokens.Escape): string {
    return oneLine(token.type === "escape" ? token.text : decodeEntities(token.raw));
  }

  override codespan({ text }: Tokens.Codespan): string {
    return this.o.codespan(visible(text));
  }

  /** The tildes stay: where the terminal cannot strike text out, it would read as part of the plan. */
  override del(token: Tokens.Del): string {
    const tildes = this.#palette.muted(token.raw.startsWith("~~") ? "~~" : "~");
    return tildes + super.del(token) + tildes;
  }

  override link({ raw, text, tokens, href, title }: Tokens.Link): string {
    const { link, underline } = this.#palette;
    if (!raw.startsWith("[")) return link(underline(oneLine(text)));
    const label = this.parser.parseInline(tokens);
    const once = title ? undefined : saidOnce(stripStyles(label).replace(/^`(.*)`$/, "$1"), href);
    return once ? link(underline(oneLine(once))) : `${link(underline(label))} ${target(href, title, this.#palette)}`;
  }
}

/** If a link's text only repeats its target, or the end of it, returns one text to show for both. */
function saidOnce(label: string, href: string): string | undefined {
  if (label === href) return href;
  const split = (text: string): string[] =>
    /^(?:file:\/\/|\.\/)?(.*?)((?::|#L)\d[\dL,:-]*)?$/s.exec(text)?.slice(1) ?? [];
  const [[name, labelLines], [path, hrefLines]] = [split(label), split(href)];
  const numbers = (lines: string): string => String(lines.match(/\d+/g));
  if (labelLines && hrefLines && numbers(labelLines) !== numbers(hrefLines)) return undefined;
  const isRepeated = name && !path?.includes("://") && `/${path}`.endsWith(`/${name}`);
  return isRepeated ? path + (labelLines ?? hrefLines ?? "") : undefined;
}

function target(href: string, title: string | null | undefined, palette: Palette): string {
  return palette.muted(oneLine(title ? `(${href} "${title}")` : `(${href})`));
}

/** HTML also takes numbers of any length for references; Markdown leaves those as text. */
function decodeEntities(text: string): string {
  return text.replace(/&(?:#\d{1,7}|#x[\da-f]{1,6}|\w+);/gi, (entity) => decodeHTMLStrict(entity));
}

function oneLine(text: string): string {
  if (!text.includes("\n")) return visible(text);
  return visible(text.replace(/(?<![ \t])[ \t]*\n[ \t]*|\n/g, " "));
}

/** Markdown reads `__init__.py`, `2*3*4` and globs as emphasis, and the reader would see a different name. */
function keepLiteralDelimiters(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token, index): Token[] => {
    if (!("tokens" in token) || !token.tokens) return [token];
    const children = keepLiteralDelimiters(token.tokens);
    const literal =
      (token.type === "em" || token.type === "strong") &&
      // CJK text has no spaces, so there emphasis does touch the next word.
      !CJK.test(token.raw) &&
      (/^__\w+__$|^\*+[/.]|\/\*\*?$/.test(token.raw) ||
        /[a-z\d]/i.test(tokens[index - 1]?.raw.at(-1) ?? "") ||
        /^\.?[a-z\d]/i.test(tokens[index + 1]?.raw ?? ""));
    if (!literal) return [{ ...token, tokens: children }];
    const text = token.raw.slice(0, token.type === "em" ? 1 : 2);
    const delimiter: Token = { type: "escape", raw: text, text };
    return [delimiter, ...children, delimiter];
  });
}
