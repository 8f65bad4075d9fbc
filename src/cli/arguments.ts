import { statSync } from "node:fs";
import { parseArgs } from "node:util";
import { messageOf, Refusal } from "../core/refusal.js";
import { AGENT_NAMES, type AgentName } from "./agents/names.js";
import type { ReviewArguments } from "./commands/review.js";
import type { FileArguments } from "./streams/plan-input.js";

export const HELP = `Review a Markdown plan in the terminal: comment, edit, see what changed, approve.

Usage
  plan-review FILE [--against OLD] [--note NOTE] [--id NAME] [--json] [--write]
  plan-review FILE --print [--width N] [--against OLD]
  plan-review check FILE [--since REF] [--json]
  plan-review demo [SCENE]

In Claude Code, Codex or Gemini CLI (AGENT is claude, codex or gemini)
  plan-review setup AGENT [--remove | --print]   add the hooks to its settings
  plan-review wait         show every agent's plans in this terminal
  plan-review hook AGENT   what the agent runs

  FILE           UTF-8 Markdown, up to 1 MiB; - reads standard input
  --against OLD  mark what changed since OLD
  --note NOTE    show the agent's words from the file NOTE above the plan
  --id NAME      keep the history under NAME, so that piped plans have one
  --json         print {decision, digest, plan, feedback, comments}
  --write        save your edits to FILE when you approve or send feedback
  --print        print the rendered plan, or the diff, and exit
  --width N      columns for --print, from 20 to 1000
  --since REF    for check: the commit to compare with, by default HEAD
  -h, --help     show this help
  -v, --version  show the version

Exit code: 0 approved, 1 changes requested, 2 error, 3 cancelled.
check holds git's changes against the plan: 1 if a file is not in it, else 0.
The screen uses the terminal, and standard output gets only the result.
`;

export type Invocation =
  | { readonly kind: "help" | "version" }
  | { readonly kind: "demo"; readonly scene?: string }
  | { readonly kind: "check"; readonly file: string; readonly since?: string; readonly json: boolean }
  | { readonly kind: "setup"; readonly agent: AgentName; readonly action: "add" | "remove" | "print" }
  | { readonly kind: "hook"; readonly agent: AgentName }
  | { readonly kind: "wait" }
  /** What a hook runs in a popup. */
  | { readonly kind: "open"; readonly request: string }
  | (FileArguments & { readonly kind: "print"; readonly width?: number })
  | (ReviewArguments & { readonly kind: "review" });

const OPTIONS = {
  against: { type: "string" },
  note: { type: "string" },
  id: { type: "string" },
  remove: { type: "boolean" },
  json: { type: "boolean", default: false },
  write: { type: "boolean", default: false },
  print: { type: "boolean" },
  width: { type: "string" },
  since: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

type Parsed = ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>;

function misuse(problem: string): Refusal {
  return new Refusal(`${problem}. See plan-review --help.`);
}

export function parseArguments(args: string[]): Invocation {
  let parsed: Parsed;
  try {
    parsed = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw misuse(messageOf(error).split(/\.\s/, 1)[0] ?? "");
  }
  const { against, note, json, write, print, width, since, id, remove, help, version } = parsed.values;
  const [file, ...rest] = parsed.positionals;

  if (help || version) return { kind: help ? "help" : "version" };
  const subcommand =
    file !== undefined && (rest.length > 0 || !isFile(file)) && subcommandOf(file, rest, parsed.values);
  if (subcommand) return subcommand;
  if (since !== undefined) throw misuse("--since goes with check FILE");
  if (remove) throw misuse("--remove goes with setup");
  if (id !== undefined && (print || id === ""))
    throw misuse(print ? "--id goes with a review, not with --print" : "--id needs a name");
  if (file === undefined || rest.length > 0) throw misuse("Name one file");
  if (file === "-" && write) throw misuse("--write needs a file");
  if ([file, against, note].filter((path) => path === "-").length > 1)
    throw misuse("Only one file can come from standard input");
  if (!print) {
    if (width !== undefined) throw misuse("--width goes with --print");
    return { kind: "review", file, against, note, id, json, write };
  }
  if (json || write) throw misuse("--print goes with neither --json nor --write");
  if (note !== undefined) throw misuse("--note goes with a review, not with --print");
  if (width !== undefined && !(/^\d+$/.test(width) && Number(width) >= 20 && Number(width) <= 1000)) {
    throw misuse("--width takes a whole number from 20 to 1000");
  }
  return { kind: "print", file, against, width: width === undefined ? undefined : Number(width) };
}

/** A file wins over a subcommand of the same name. */
function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function subcommandOf(name: string, [word, ...more]: string[], values: Parsed["values"]): Invocation | undefined {
  if (more.length > 0) return undefined;
  const flags = Object.entries(values).flatMap(([flag, value]) => (value === false ? [] : [flag]));
  if (name === "check" && word !== undefined) {
    if (flags.some((flag) => flag !== "since" && flag !== "json")) throw misuse("check takes only --since and --json");
    return { kind: "check", file: word, since: values.since, json: values.json };
  }
  if (name === "demo") return { kind: "demo", scene: word };
  if (name === "open" && word !== undefined) return { kind: "open", request: word };
  if (name === "wait") {
    if (word !== undefined || flags.length > 0) throw misuse("wait takes no arguments");
    return { kind: "wait" };
  }
  if (name !== "setup" && name !== "hook") return undefined;
  const agent = AGENT_NAMES.find((each) => each === word);
  if (!agent) throw misuse(`${name} takes one of ${AGENT_NAMES.join(", ")}`);
  if (name === "hook") {
    if (flags.length > 0) throw misuse("hook takes no options");
    return { kind: "hook", agent };
  }
  const action = (["remove", "print"] as const).find((each) => flags.includes(each));
  if (flags.length > (action ? 1 : 0)) throw misuse("setup takes only --remove or --print");
  return { kind: "setup", agent, action: action ?? "add" };
}
