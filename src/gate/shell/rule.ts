import type { Scratch } from "./scratch.js";
import type { Variables } from "./variables.js";
import type { ShellVerdict } from "./verdict.js";
import type { Arg } from "./words.js";

/**
 * What one program or subcommand does. The empty rule reads, whatever its arguments.
 * Lists of options are separated by spaces: `"-o --output"`.
 */
export interface Rule {
  /** The verdict unless one of `reads` is given. */
  readonly base?: "writes" | "unknown" | "fetches";
  /** Replaces the stock reason for `base` or `maxOperands`. */
  readonly reason?: string;
  /** Options that lift `base` and `maxOperands`, such as `--list`. Matched exactly. */
  readonly reads?: string;
  /** Options that write. Abbreviations match too. */
  readonly writes?: string;
  /** The paths that `base` or `writes` refers to. With all of them in a temp folder, the call is scratch work. */
  readonly targets?: (call: ParsedCall) => readonly (Arg | undefined)[];
  /** Besides `--dry-run`, options that make a writer only say what it would do. The call is then unknown. */
  readonly dry?: string;
  /** Options that run another program, or are otherwise not known to be safe. Abbreviations match too. */
  readonly runs?: string;
  /** Options that always take a value. Listing one that does not would hide the word after it. */
  readonly values?: string;
  /** If given, any option that is in none of these lists is unknown. */
  readonly flags?: string;
  /** More operands than this name something to write. */
  readonly maxOperands?: number;
  /** Options end at the first operand, as for a wrapper. Implied by `subcommands`. */
  readonly optionsFirst?: boolean;
  /** `-name` is one option, not four. */
  readonly singleDash?: boolean;
  /** Chosen by the first operand. Any other is unknown, unless there is a rule for `*`. */
  readonly subcommands?: Rules;
  /** The verdict when no subcommand is given. The default is to read, as most programs then print their usage. */
  readonly bare?: "writes" | "unknown";
  /** Besides `--version` and `--help`, words that only print something when they are the sole argument. */
  readonly queries?: string;
  /** For what a table cannot say. Runs as well as the above. */
  readonly check?: (call: ParsedCall) => ShellVerdict;
  /** For a program with a syntax of its own. Runs in place of the above. */
  readonly custom?: (call: Call) => ShellVerdict;
}

/** A key may hold several names, separated by spaces. */
export type Rules = Readonly<Record<string, Rule>>;

export interface Call {
  /** The simple command as written. */
  readonly text: string;
  /** The words after the program or subcommand. */
  readonly args: readonly Arg[];
  readonly variables: Variables;
  readonly scratch: Scratch;
  /** Judges a command that this one starts. */
  readonly run: (words: readonly Arg[]) => ShellVerdict;
  readonly runScript: (script: string) => ShellVerdict;
}

export interface Option {
  readonly name: string;
  readonly value?: Arg | undefined;
}

export interface ParsedCall extends Call {
  readonly options: readonly Option[];
  readonly operands: readonly Arg[];
}

export const READS: Rule = {};
export const WRITES: Rule = { base: "writes" };
export const UNKNOWN: Rule = { base: "unknown" };

export function isListed(list: string | undefined, name: string | undefined): boolean {
  return !!list && !!name && !name.includes(" ") && ` ${list} `.includes(` ${name} `);
}

export function findRule(rules: Rules, name: string): Rule | undefined {
  return Object.entries(rules).find(([names]) => isListed(names, name))?.[1];
}

export function hasOption({ options }: ParsedCall, names: string): boolean {
  return options.some(({ name }) => isListed(names, name));
}

/** The words given to any of these options, if there are any. */
export function optionWords({ options }: ParsedCall, names: string): (Arg | undefined)[] | undefined {
  const words = options.filter(({ name }) => isListed(names, name)).map(({ value }) => value);
  return words.length > 0 ? words : undefined;
}

/** The values given to any of these options; `undefined` for one that is not certain. */
export function optionValues(call: ParsedCall, names: string): (string | undefined)[] {
  return optionWords(call, names)?.map((word) => word?.value) ?? [];
}
