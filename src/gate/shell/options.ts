import { isListed, type Option, type Rule } from "./rule.js";
import { type Arg, literal } from "./words.js";

export interface ParsedArguments {
  readonly options: Option[];
  readonly operands: Arg[];
  /** Words that could turn out to be any option. */
  readonly unclear: Arg[];
}

/** Splits arguments as getopt would, with bundles (`-ni`), attached values (`-ofile`, `--out=file`) and `--`. */
export function parseArguments(args: readonly Arg[], rule: Rule): ParsedArguments {
  const parsed: ParsedArguments = { options: [], operands: [], unclear: [] };
  const optionsFirst = rule.optionsFirst || rule.subcommands !== undefined;
  const queue = args.toReversed();
  let mayWantValue = false;
  let pastDoubtfulEnd = false;

  for (let arg = queue.pop(); arg; arg = queue.pop()) {
    if (arg.value === "--") {
      // After an option we know nothing of, `--` could be its value, and what looks like an option still be one.
      if (!mayWantValue || optionsFirst) break;
      pastDoubtfulEnd = true;
    } else if (!arg.prefix.startsWith("-") || arg.value === "-") {
      if (arg.value === undefined && arg.shape === "any" && !pastDoubtfulEnd) parsed.unclear.push(arg);
      parsed.operands.push(arg);
      mayWantValue = false;
      if (optionsFirst) break;
    } else {
      const options = splitOption(arg, rule);
      const last = options.at(-1);
      if (arg.value === undefined && !last?.value) parsed.unclear.push(arg);
      if (last && !last.value && isListed(rule.values, last.name)) {
        const value = queue.pop();
        // An unquoted value may expand to several words or to none, so what follows could be an option.
        if (value?.splits && (value.prefix === "" || value.shape === "any")) parsed.unclear.push(value);
        options[options.length - 1] = { name: last.name, value };
      }
      parsed.options.push(...options);
      if (pastDoubtfulEnd) parsed.operands.push(arg);
      mayWantValue = !!last && !options.at(-1)?.value && !isListed(rule.flags, last.name);
    }
  }
  parsed.operands.push(...queue.reverse());
  return parsed;
}

function splitOption(arg: Arg, rule: Rule): Option[] {
  const { prefix } = arg;
  const from = (start: number): Arg =>
    arg.value === undefined
      ? { ...arg, prefix: prefix.slice(start), shape: "any", sketch: arg.sketch?.slice(start) }
      : literal(prefix.slice(start));
  if (prefix.startsWith("--") || rule.singleDash) {
    const equals = prefix.indexOf("=");
    const name = equals < 0 ? prefix : prefix.slice(0, equals);
    return [
      { name: rule.singleDash ? name.replace(/^--/, "-") : name, value: equals < 0 ? undefined : from(equals + 1) },
    ];
  }
  const options: Option[] = [];
  for (let at = 1; at < prefix.length; at += 1) {
    const name = `-${prefix[at]}`;
    if (isListed(rule.values, name) && at + 1 < prefix.length) return [...options, { name, value: from(at + 1) }];
    options.push({ name });
  }
  return options;
}

/** Whether `name` is in the list, or is an abbreviation of a long option in it. */
export function matchesOption(list: string | undefined, name: string): boolean {
  return isListed(list, name) || (name.startsWith("--") && name.length > 2 && ` ${list ?? ""}`.includes(` ${name}`));
}
