import { matchesOption, parseArguments } from "../shell/options.js";
import { type Call, findRule, hasOption, isListed, type ParsedCall, type Rule } from "../shell/rule.js";
import { PROGRAMS } from "../shell/rules/index.js";
import { READ_ONLY, type ShellVerdict, unknown, worst, writes } from "../shell/verdict.js";
import type { Arg } from "../shell/words.js";

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const REASONS = {
  writes: "changes files or other state",
  unknown: "is not known to be read-only",
  fetches: "downloads into the repository",
};

/** Judges one program and its arguments by the rule tables. */
export function judgeProgram(program: Arg, call: Call): ShellVerdict {
  if (program.value === undefined) return unknown(call.text, "names a program that is not known until it runs");
  const name = program.value.slice(program.value.lastIndexOf("/") + 1);
  const rule = PROGRAMS.get(name.replace(/^(python|pip)3(\.\d+)?$/, "$1"));
  const verdict = rule ? judgeUnlessQuery(rule, call, "--version --help") : unknown(call.text, REASONS.unknown);
  if (name === program.value || SYSTEM_FOLDER.test(program.value)) return verdict;
  return worst([unknown(call.text, "runs a program by its path"), verdict]);
}

function judgeUnlessQuery(rule: Rule, call: Call, queries: string): ShellVerdict {
  const sole = call.args.length === 1 ? call.args[0]?.value : undefined;
  return isListed(queries, sole) || isListed(rule.queries, sole) ? READ_ONLY : applyRule(rule, call);
}

function applyRule(rule: Rule, call: Call): ShellVerdict {
  if (rule.custom) return rule.custom(call);
  if (Object.keys(rule).length === 0) return READ_ONLY;
  const { options, operands, unclear } = parseArguments(call.args, rule);
  const parsed: ParsedCall = { ...call, options, operands };
  const own = worst([...options.map(({ name }) => judgeOption(rule, name, call.text)), judgeForm(rule, parsed)]);
  return worst([
    own.kind === "writes" ? (judgeHarmlessWriter(rule, parsed) ?? own) : own,
    ...unclear.map(({ text }) => unknown(call.text, `takes ${text}, which could turn out to be any option`)),
    rule.check?.(parsed) ?? READ_ONLY,
    judgeSubcommand(rule, parsed),
  ]);
}

/** Judges a writing command that only targets the temp folder, or is a dry run. */
function judgeHarmlessWriter(rule: Rule, call: ParsedCall): ShellVerdict | undefined {
  const isDry = call.options.some(
    ({ name, value }) => (name === "--dry-run" || isListed(rule.dry, name)) && !isListed("false none", value?.value),
  );
  // Some dry runs still write a cache or run a hook.
  if (isDry) return unknown(call.text, "is a dry run, which may still write");
  return call.scratch.judgeWrite(rule.targets?.(call) ?? [], call.text);
}

function judgeOption(rule: Rule, name: string, part: string): ShellVerdict {
  const known = [rule.flags, rule.values, rule.reads].some((list) => isListed(list, name));
  // A name given in full is not an abbreviation of a longer one.
  const matches = known ? isListed : matchesOption;
  if (matches(rule.writes, name)) return writes(part, `makes changes, because of ${name}`);
  if (matches(rule.runs, name)) return unknown(part, `may run another program or write, because of ${name}`);
  return known || rule.flags === undefined ? READ_ONLY : unknown(part, `uses ${name}, which ${REASONS.unknown}`);
}

function judgeForm(rule: Rule, call: ParsedCall): ShellVerdict {
  if (rule.reads && hasOption(call, rule.reads)) return READ_ONLY;
  if (rule.base) return { kind: rule.base, part: call.text, reason: rule.reason ?? REASONS[rule.base] };
  if (rule.maxOperands === undefined) return READ_ONLY;
  const reason = rule.reason ?? "writes to its last operand";
  if (call.operands.length <= rule.maxOperands) {
    return call.operands.some(({ splits }) => splits)
      ? unknown(call.text, "may get an operand to write to")
      : READ_ONLY;
  }
  // The extra operand may only be the value of an option that the rule does not list.
  const unlisted = call.options.some(({ name }) => !isListed(rule.values, name) && !isListed(rule.flags, name));
  return unlisted ? unknown(call.text, "may get an operand to write to") : writes(call.text, reason);
}

function judgeSubcommand({ subcommands, bare }: Rule, call: ParsedCall): ShellVerdict {
  if (!subcommands) return READ_ONLY;
  const [name, ...args] = call.operands;
  if (!name) return bare ? { kind: bare, part: call.text, reason: REASONS[bare] } : READ_ONLY;
  if (name.value === undefined) return unknown(call.text, "has a subcommand that is not known until it runs");
  // In `git stash -- list`, the word is a path.
  const afterDashes = call.args[call.args.indexOf(name) - 1]?.value === "--";
  const rule = afterDashes ? undefined : (findRule(subcommands, name.value) ?? subcommands["*"]);
  if (!rule) return unknown(call.text, REASONS.unknown);
  // A subcommand that runs a script may pass `--help` on to it.
  return judgeUnlessQuery(rule, { ...call, args }, rule.base === "unknown" ? "" : "--help");
}
