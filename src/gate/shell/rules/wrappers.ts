import { type Call, hasOption, optionValues, type ParsedCall, type Rule, type Rules } from "../rule.js";
import { READ_ONLY, type ShellVerdict, unknown, worst } from "../verdict.js";
import { fillPlaceholder, literal, unknowable } from "../words.js";
import { judgeEnvironment } from "./builtins.js";

/** A program that runs the command in its operands. */
export function wrapper(rule: Rule): Rule {
  return { flags: "", optionsFirst: true, check: ({ run, operands }) => run(operands), ...rule };
}

export const WRAPPERS: Rules = {
  "builtin exec": wrapper({}),
  nohup: wrapper({ base: "unknown" }),
  nice: wrapper({ values: "-n --adjustment" }),
  stdbuf: wrapper({ values: "-i -o -e" }),
  time: wrapper({ flags: "-p -v -l", values: "-f", writes: "-o --output" }),
  "sudo doas": wrapper({ base: "unknown", reason: "runs as another user", values: "-u -g" }),
  watch: wrapper({ base: "unknown", values: "-n" }),
  command: wrapper({
    flags: "-p -v -V",
    check: (call) => (hasOption(call, "-v -V") ? READ_ONLY : call.run(call.operands)),
  }),
  "timeout gtimeout": wrapper({
    flags: "-v --foreground --preserve-status",
    values: "-k -s --kill-after --signal",
    check: ({ run, text, operands: [duration, ...command] }) =>
      worst([duration?.splits ? unknown(text, "has an unclear duration") : READ_ONLY, run(command)]),
  }),
  env: wrapper({ flags: "-i -0", values: "-u -C --unset --chdir", check: judgeEnv }),
  xargs: wrapper({
    flags: "-0 -r -t -x --null --no-run-if-empty --verbose",
    values: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
    check: judgeXargs,
  }),
  bash: wrapper({ flags: "-c -e -u -x -l -n --noprofile --norc", values: "-o", check: judgeShell }),
  "sh dash": wrapper({ flags: "-c -e -u -x -n", check: judgePosixShell }),
  "zsh ksh": wrapper({ base: "unknown", reason: "runs a shell whose syntax is not judged", check: judgeShell }),
  eval: { custom: judgeEval },
};

function judgeEnv({ operands, run }: ParsedCall): ShellVerdict {
  const found = operands.findIndex(({ prefix }) => !prefix.includes("="));
  const start = found < 0 ? operands.length : found;
  return worst([...operands.slice(0, start).map(judgeEnvironment), run(operands.slice(start))]);
}

function judgeXargs(call: ParsedCall): ShellVerdict {
  const command = call.operands.length > 0 ? call.operands : [literal("echo")];
  const markers = optionValues(call, "-I");
  if (markers.length === 0) return call.run([...command, unknowable("its input")]);
  const marker = markers.at(-1);
  if (!marker) return unknown(call.text, "has a placeholder that is not known until it runs");
  const filled = command.map((word) => fillPlaceholder(word, marker, "any", false));
  // A later -n or -L cancels -I, and the input is appended after all.
  return call.run(hasOption(call, "-n -L --max-args") ? [...filled, unknowable("its input")] : filled);
}

function judgeShell(call: ParsedCall): ShellVerdict {
  const script = call.operands[0]?.value;
  const options = optionValues(call, "-o").every((name) => name === "pipefail" || name === "errexit");
  if (!options || script?.startsWith("+")) return unknown(call.text, "changes how the shell reads its script");
  if (!hasOption(call, "-c")) return hasOption(call, "-n") && script ? READ_ONLY : unknown(call.text, "runs a script");
  return script === undefined
    ? unknown(call.text, "has a script that is not known until it runs")
    : call.runScript(script);
}

/** To dash, `[[ a > b ]]` is a redirect and `ls &>/dev/null rm x` is two commands. */
function judgePosixShell(call: ParsedCall): ShellVerdict {
  const bashOnly = /&>|\$['[]|\[\[|(?<!\$)\(\(/.test(call.operands[0]?.value ?? "");
  return worst([
    judgeShell(call),
    bashOnly ? unknown(call.text, "has syntax that sh may read differently") : READ_ONLY,
  ]);
}

function judgeEval({ args, text, runScript }: Call): ShellVerdict {
  const script = args.map(({ value }) => value ?? "").join(" ");
  return worst([unknown(text, "runs text as a command"), runScript(script)]);
}
