import type { ParameterExpansionPart, Word, WordPart } from "unbash";
import { outputShape } from "./output-shape.js";
import type { Shape, Variables } from "./variables.js";

/** What is known of a word before the shell expands it. */
export interface Arg {
  /** As written. */
  readonly text: string;
  /** What the program receives, if that is certain. */
  readonly value: string | undefined;
  /** How every word it becomes is certain to begin. */
  readonly prefix: string;
  readonly shape: Shape;
  /** It may become several words, or none. */
  readonly splits: boolean;
  /** For a word with no `value`: roughly the path that it names, with `$` for each part that is not known. */
  readonly sketch?: string;
}

/** Stands for the temp folder in a sketch. No real path can hold a NUL. */
export const TMPDIR = "/\0";

/** A run of a word: literal text, or an expansion of some shape. */
type Piece = string | { readonly shape: Shape; readonly splits: boolean; readonly scatters?: boolean };

/** Its later words can be anything, whatever came before it in the word. */
const SCATTERED: Piece = { shape: "any", splits: true, scatters: true };
const TIDY = /^[\w./@:+=,~^%-]*$/;
const PLAIN_BRACES = /^\{[\w./][\w./-]*(?:,[\w./][\w./-]*)*\}$/;

export function literal(value: string, text: string = value): Arg {
  return { text, value, prefix: value, shape: shapeOf([value]), splits: false };
}

export function toArg(word: Word, variables: Variables): Arg {
  const pieces = word.parts?.flatMap((part) => piecesOf(part, false, variables)) ?? [word.value];
  const firstExpansion = pieces.findIndex((piece) => typeof piece !== "string");
  if (firstExpansion < 0) return literal(pieces.join(""), word.text);
  const expansions = pieces.filter((piece) => typeof piece !== "string");
  const sketch = sketchOf(word.parts ?? [], variables);
  if (expansions.some(({ scatters }) => scatters)) return { ...unknowable(word.text), sketch };
  return {
    sketch,
    text: word.text,
    value: undefined,
    prefix: pieces.slice(0, firstExpansion).join(""),
    shape: shapeOf(pieces),
    splits: expansions.some(({ splits }) => splits),
  };
}

/** Any number of words with any content, such as those that xargs adds. */
export function unknowable(text: string): Arg {
  return { text, value: undefined, prefix: "", shape: "any", splits: true };
}

/** The argument after a program such as find has put something of `shape` in place of `marker`. */
export function fillPlaceholder(arg: Arg, marker: string, shape: Shape, splits: boolean): Arg {
  const at = arg.prefix.indexOf(marker);
  if (at < 0 && arg.value !== undefined) return arg;
  const prefix = at < 0 ? arg.prefix : arg.prefix.slice(0, at);
  const leading = at === 0 ? shape : "any";
  return {
    text: arg.text,
    value: undefined,
    prefix,
    shape: prefix === "" ? leading : prefix.startsWith("-") ? "any" : "operand",
    splits: splits || arg.splits,
  };
}

function piecesOf(part: WordPart, quoted: boolean, variables: Variables): Piece[] {
  const expansion = (shape: Shape, many = false): Piece[] => {
    const comesApart = many ? shape === "any" || !quoted : !quoted;
    return comesApart && (shape === "any" || shape === "operand") ? [SCATTERED] : [{ shape, splits: many || !quoted }];
  };
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return [part.value];
    case "AnsiCQuoted":
      // Bash ends the string at a NUL.
      return part.value.includes("\0") ? [SCATTERED] : [part.value];
    case "DoubleQuoted":
      return part.parts.flatMap((child) => piecesOf(child, true, variables));
    case "SimpleExpansion":
      return expansion(variables.shapeOf(part.text.slice(1)), part.text === "$@");
    case "ParameterExpansion":
      return expansion(parameterShape(part, variables), part.parameter === "@" || part.index?.text === "@");
    case "CommandExpansion":
      return expansion(outputShape(part.script));
    case "ArithmeticExpansion":
      return [{ shape: "number", splits: false }];
    case "ProcessSubstitution":
      return ["/dev/fd/", { shape: "number", splits: false }];
    case "Glob":
      // A file can be named like an option, so `*.ts` may be one where `src/*.ts` cannot.
      return part.text.includes("$") || part.text.includes("`") ? [SCATTERED] : [{ shape: "any", splits: true }];
    case "BraceExpansion":
      if (/[$`]/.test(part.text)) return [SCATTERED];
      if (/^\{\d+\.\.\d+\}$/.test(part.text)) return [{ shape: "number", splits: true }];
      return [{ shape: PLAIN_BRACES.test(part.text) ? "word" : "any", splits: true }];
    default:
      return [SCATTERED];
  }
}

function sketchOf(parts: readonly WordPart[], variables: Variables): string {
  const ofVariable = (name: string): string => (name === "TMPDIR" ? TMPDIR : (variables.sketchOf(name) ?? "$"));
  const ofPart = (part: WordPart): string => {
    if (part.type === "Literal" || part.type === "SingleQuoted") return part.value;
    if (part.type === "Glob" || part.type === "BraceExpansion") return part.text;
    if (part.type === "DoubleQuoted") return sketchOf(part.parts, variables);
    if (part.type === "SimpleExpansion") return ofVariable(part.text.slice(1));
    if (part.type === "ParameterExpansion") return ofVariable(part.parameter);
    // The result of mktemp can be taken for a temp path, because a call that targets another folder is refused.
    return /^(\$\(|`)\s*mktemp\b/.test(part.text) ? `${TMPDIR}/$` : "$";
  };
  return parts.map(ofPart).join("");
}

function parameterShape({ parameter, prefix, operation }: ParameterExpansionPart, variables: Variables): Shape {
  if (prefix === "#") return "number";
  const keepsStart = !operation || (operation.type === "Remove" && operation.operator.startsWith("%"));
  return keepsStart && !prefix ? variables.shapeOf(parameter) : "any";
}

function shapeOf(pieces: readonly Piece[]): Shape {
  // Any expansion may be empty, so the word can begin with any piece up to its first literal text.
  for (const piece of pieces) {
    if (typeof piece === "string" ? piece.startsWith("-") : piece.shape === "any") return "any";
    if (typeof piece === "string" && piece !== "") break;
  }
  const all = (text: RegExp, ...shapes: Shape[]): boolean =>
    pieces.every((piece) => (typeof piece === "string" ? text.test(piece) : shapes.includes(piece.shape)));
  if (all(/^\d*$/, "number")) return "number";
  return all(TIDY, "number", "word") ? "word" : "operand";
}
