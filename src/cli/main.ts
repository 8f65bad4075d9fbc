import { statSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { agentNamed, FLAG, fileNamed, misuse, parse, TEXT } from "./arguments.js";
import { HELP } from "./help.js";
import { readInput } from "./streams/plan-input.js";
import { causeFor, deliver, type Report } from "./streams/report.js";
import { EXIT_CODES } from "./streams/result.js";

/** Each imports its code when it runs, so that help, a hook and a bad file are answered at once. */
const SUBCOMMANDS: Record<string, (args: string[]) => Promise<Report>> = {
  async check(args) {
    const options = { since: TEXT, json: FLAG, strict: FLAG, verify: FLAG, review: FLAG, note: TEXT };
    const { word, values } = parse("check", args, options);
    if (values.note !== undefined && !values.review) throw misuse("check takes --note only with --review");
    return (await import("./commands/check.js")).runCheck({ ...values, file: word });
  },
  async demo(args) {
    return (await import("./commands/demo.js")).runDemo(parse("demo", args, {}).word);
  },
  async setup(args) {
    const { word, values } = parse("setup", args, { remove: FLAG, print: FLAG });
    if (values.remove && values.print) throw misuse("setup takes only one of --remove and --print");
    const action = values.remove ? "remove" : values.print ? "print" : "add";
    const { runSetup, setUpInstalled } = await import("./setup/setup.js");
    return word === undefined && !values.print
      ? setUpInstalled(values.remove)
      : runSetup(agentNamed(word, "setup"), action);
  },
  async hook(args) {
    return (await import("./hook/hook.js")).runHook(agentNamed(parse("hook", args, {}).word, "hook"), process.stdin);
  },
  async doctor(args) {
    if (args.length > 0) throw misuse("doctor takes no arguments");
    return (await import("./commands/doctor.js")).runDoctor();
  },
  async run(args) {
    if (args.length === 0) throw misuse("run takes an agent's command, such as: run claude");
    return (await import("./commands/run.js")).runAgent(args);
  },
  async wait(args) {
    if (args.length > 0) throw misuse("wait takes no arguments");
    return (await import("./hook/reviewer.js")).runWaiter();
  },
  /** What a hook runs in a popup. */
  async open(args) {
    return (await import("./hook/reviewer.js")).openRequest(fileNamed(parse("open", args, {}).word));
  },
};

async function print(args: string[]): Promise<Report> {
  const { word, values } = parse("printing", args, { print: FLAG, against: TEXT, width: TEXT });
  const width = values.width === undefined ? undefined : Number(values.width);
  if (width !== undefined && !(Number.isInteger(width) && width >= 20 && width <= 1000))
    throw misuse("--width takes a whole number from 20 to 1000");
  const input = await readInput({ ...values, file: fileNamed(word, values.against) });
  return { output: await (await import("./commands/print.js")).printed(input, width), exitCode: 0 };
}

async function review(args: string[]): Promise<Report> {
  const { word, values } = parse("a review", args, { against: TEXT, note: TEXT, id: TEXT, json: FLAG, write: FLAG });
  if (values.id === "") throw misuse("--id needs a name");
  if (word === "-" && values.write) throw misuse("--write needs a file");
  const asked = { ...values, file: fileNamed(word, values.against, values.note) };
  const input = await readInput(asked);
  return (await import("./commands/review.js")).reviewFile(asked, input);
}

async function run(args: string[]): Promise<Report> {
  const [first = "", ...rest] = args;
  // What follows the agent's name is the agent's.
  const ours = first === "run" ? args.slice(0, 2) : args;
  const has = (...flags: string[]): boolean => flags.some((flag) => ours.includes(flag));
  if (has("-h", "--help")) return { output: HELP, exitCode: 0 };
  if (has("-v", "--version")) return { output: `${manifest.version}\n`, exitCode: 0 };
  const subcommand = Object.hasOwn(SUBCOMMANDS, first) ? SUBCOMMANDS[first] : undefined;
  // A file wins over a subcommand of the same name, when it stands alone or before an option for files.
  const isAlone = rest.length === 0 || /^--(print|width|against|note|id|write)\b/.test(rest[0] ?? "");
  const isFile = subcommand && isAlone && statSync(first, { throwIfNoEntry: false })?.isFile();
  if (subcommand && !isFile) return subcommand(rest);
  return has("--print") ? print(args) : review(args);
}

const report = await run(process.argv.slice(2)).catch((error) => ({
  output: "",
  exitCode: EXIT_CODES.error,
  notices: [causeFor(error)],
}));
process.exit(await deliver(report));
