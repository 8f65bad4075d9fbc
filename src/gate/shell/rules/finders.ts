import { parseArguments } from "../options.js";
import { type Call, isListed, type Rule, type Rules } from "../rule.js";
import { type ShellVerdict, unknown, worst, writes } from "../verdict.js";
import { type Arg, fillPlaceholder, unknowable } from "../words.js";

export const FINDERS: Rules = {
  find: { custom: judgeFind },
  "fd fdfind": { custom: judgeFd },
  "locate mdfind which whereis": {},
};

const FIND_WRITES = "-delete -fprint -fprint0 -fprintf -fls";
const FIND_RUNS = "-exec -execdir -ok -okdir";
const FIND_VALUES =
  "-name -iname -path -ipath -wholename -regex -iregex -type -newer -newermt -mtime -mmin -size -perm -user -group -maxdepth -mindepth -printf";

function couldBeOption(arg: Arg): boolean {
  return arg.value === undefined && arg.shape === "any";
}

function judgeFind({ args, text, run }: Call): ShellVerdict {
  const verdicts: ShellVerdict[] = [];
  const unclear = (arg: Arg): ShellVerdict => unknown(text, `takes ${arg.text}, which could turn out to be any option`);
  const queue = args.toReversed();
  for (let arg = queue.pop(); arg; arg = queue.pop()) {
    if (couldBeOption(arg)) verdicts.push(unclear(arg));
    else if (isListed(FIND_WRITES, arg.value)) verdicts.push(writes(text, `makes changes, because of ${arg.value}`));
    else if (isListed(FIND_VALUES, arg.value) && !queue.at(-1)?.splits) queue.pop();
    else if (isListed(FIND_RUNS, arg.value)) {
      const command: Arg[] = [];
      let word = queue.pop();
      for (
        ;
        word && word.value !== ";" && !(word.value === "+" && command.at(-1)?.value === "{}");
        word = queue.pop()
      ) {
        // It could be the `;` that ends the command, leaving the rest to find.
        if (word.value === undefined && word.prefix === "" && word.shape !== "word") verdicts.push(unclear(word));
        command.push(word);
      }
      // A path from find begins with its starting point, so never with a dash.
      verdicts.push(run(command.map((each) => fillPlaceholder(each, "{}", "operand", word?.value === "+"))));
    }
  }
  return worst(verdicts);
}

const FD_RUNS = "-x -X --exec --exec-batch";
const FD_OPTIONS: Rule = {
  values: "-e -t -d -E -S -c -j -o --extension --type --max-depth --exclude --size --changed-within --changed-before",
};

function judgeFd({ args, text, run }: Call): ShellVerdict {
  const found = args.findIndex(({ value }) => isListed(FD_RUNS, value));
  const start = found < 0 ? args.length : found;
  const terminator = args.findIndex(({ value }, at) => at > start && value === ";");
  const command = args.slice(start + 1, terminator < 0 ? undefined : terminator);
  const own = [...args.slice(0, start), ...(terminator < 0 ? [] : args.slice(terminator + 1))];
  const { options, unclear } = parseArguments(own, FD_OPTIONS);
  const hidden = unclear.length > 0 || options.some(({ name }) => isListed(FD_RUNS, name));
  if (hidden || command.some(({ value }) => value === undefined)) {
    return worst([unknown(text, "may run a command that cannot be made out"), run(command)]);
  }

  // fd puts `./` before whole paths unless told not to; its other placeholders give bare names.
  const shape = options.some(({ name }) => name === "--strip-cwd-prefix") ? "any" : "operand";
  const batch = isListed("-X --exec-batch", args[start]?.value);
  const filled = command.map((word) => {
    const marker = /\{(\.|\/\.?|\/\/)?\}/.exec(word.prefix)?.[0];
    return marker ? fillPlaceholder(word, marker, marker === "{}" ? shape : "any", batch) : word;
  });
  const needsPath = filled.length > 0 && filled.every(({ value }) => value !== undefined);
  return run(needsPath ? [...filled, { ...unknowable("each path"), shape, splits: batch }] : filled);
}
