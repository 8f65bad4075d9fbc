import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf, Refusal } from "../core/refusal.js";
import { AGENT_NAMES, type AgentName } from "./agents/index.js";

export const TEXT = { type: "string" } as const;
export const FLAG = { type: "boolean", default: false } as const;

export function misuse(problem: string): Refusal {
  return new Refusal(`${problem}. See plan-review --help.`);
}

/** Reads a subcommand's options, and the one word that it may take. */
export function parse<Options extends NonNullable<ParseArgsConfig["options"]>>(
  name: string,
  args: string[],
  options: Options,
) {
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    if (positionals.length > 1) throw new Error(`Unexpected argument '${positionals[1]}'`);
    return { word: positionals.at(0), values };
  } catch (error) {
    const [problem = ""] = messageOf(error).split(/\.\s/);
    if (!problem.startsWith("Unknown option")) throw misuse(problem);
    const known = new Intl.ListFormat("en").format(Object.keys(options).map((option) => `--${option}`));
    throw misuse(`${problem}: ${name} takes ${known ? `only ${known}` : "none"}`);
  }
}

export function fileNamed(word: string | undefined, ...others: (string | undefined)[]): string {
  if (word === undefined) throw misuse("Name one file");
  if ([word, ...others].filter((path) => path === "-").length > 1)
    throw misuse("Only one file can come from standard input");
  return word;
}

export function agentNamed(word: string | undefined, subcommand: string): AgentName {
  const agent = AGENT_NAMES.find((each) => each === word);
  if (!agent) throw misuse(`${subcommand} takes one of ${AGENT_NAMES.join(", ")}`);
  return agent;
}
