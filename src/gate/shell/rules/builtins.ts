import { type Call, isListed, optionValues, type ParsedCall, READS, type Rules } from "../rule.js";
import { isHarmlessEnvironment } from "../variables.js";
import { READ_ONLY, type ShellVerdict, unknown, worst } from "../verdict.js";
import type { Arg } from "../words.js";

export const BUILTINS: Rules = {
  ": true false echo pwd dirs jobs type exit return break continue shift help": READS,
  "cd pushd popd": { custom: followFolder },
  wait: { flags: "-n" },
  "test [": { custom: judgeTest },
  printf: { custom: judgePrintf },
  read: { flags: "-r -s", values: "-a -d -n -N -p -t -u", optionsFirst: true, check: judgeRead },
  "mapfile readarray": { flags: "-t", values: "-d -n -s", optionsFirst: true, check: judgeRead },
  export: { flags: "-p", check: ({ operands }) => worst(operands.map(judgeEnvironment)) },
  set: { custom: judgeSet },
  "alias umask": { flags: "-p -S", check: ({ operands, text }) => (operands[0] ? changesShell(text) : READ_ONLY) },
};

/** Judges a `NAME=value` word that a program will find in its environment. */
export function judgeEnvironment({ text, prefix, value, splits }: Arg): ShellVerdict {
  const name = /^(\w+)=/.exec(prefix)?.[1];
  const harmless = name && !splits && isHarmlessEnvironment(name, value?.slice(name.length + 1));
  return harmless ? READ_ONLY : unknown(text, "sets a variable that can change what runs");
}

function followFolder({ args, scratch }: Call): ShellVerdict {
  scratch.enter(args.at(-1));
  return READ_ONLY;
}

function changesShell(text: string): ShellVerdict {
  return unknown(text, "changes how the shell reads what follows");
}

/** `test -v 'a[$(cmd)]'` runs cmd, so no word that could be `-v` may come before one that could be a subscript. */
function judgeTest({ args, text }: Call): ShellVerdict {
  const risky = args.some((arg, at) => {
    const open = arg.value === undefined && arg.shape === "any";
    const next = args[at + 1];
    const subscript = next && (next.value?.includes("[") ?? (next.shape === "any" || next.shape === "operand"));
    return (open && arg.splits) || ((open || arg.value === "-v") && subscript);
  });
  return risky ? unknown(text, "tests a word that could run a command") : READ_ONLY;
}

/** Both `-v` and `%n` assign to a variable. */
function judgePrintf({ args, text }: Call): ShellVerdict {
  const format = args[args[0]?.value === "--" ? 1 : 0];
  if (!format) return READ_ONLY;
  const assigns =
    format.value === undefined
      ? format.shape === "any" || args.length > 1
      : format.value.startsWith("-v") || /%[^a-zA-Z%]*[hjlLtz]*n/.test(format.value.replaceAll("%%", ""));
  return assigns ? unknown(text, "may assign to a variable") : READ_ONLY;
}

function judgeRead(call: ParsedCall): ShellVerdict {
  const names = [...optionValues(call, "-a"), ...call.operands.map(({ value }) => value)];
  return worst(names.filter((name) => name !== "_").map((name) => call.variables.assign(name, "any", call.text)));
}

function judgeSet({ args, text }: Call): ShellVerdict {
  const harmless = ({ value }: Arg): boolean =>
    /^[-+][euxv]*o?$/.test(value ?? "") || isListed("pipefail errexit nounset xtrace", value);
  return args.every(harmless) ? READ_ONLY : changesShell(text);
}
