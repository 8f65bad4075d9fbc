// `plan-review setup`: puts our hooks into an agent's user settings, or takes them out.
import { createInterface } from "node:readline";
import { messageOf, Refusal } from "../../core/refusal.js";
import { causeOf } from "../../io/text-file.js";
import { visible } from "../../text/visible.js";
import { AGENT_NAMES, type AgentName } from "../agents/index.js";
import type { Report } from "../streams/report.js";
import { AgentSetup } from "./agent-setup.js";
import { type Status, statusOf } from "./status.js";

const whereFor = (name: string): string => `In tmux or Zellij, the review opens over the agent.
In any other terminal, start it with: plan-review run ${name}
To see what applies here: plan-review doctor`;

const say = (...paragraphs: string[]): Report => ({ output: `${visible(paragraphs.join("\n\n"))}\n`, exitCode: 0 });

export async function runSetup(name: AgentName, action: "add" | "remove" | "print"): Promise<Report> {
  if (action === "remove") return say(await change(name, true));
  if (action === "add") return say(await change(name, false), whereFor(name));
  const { content, path } = await AgentSetup.of(name);
  return { ...say(content.trimEnd()), notices: [`Nothing was written. This belongs in ${path}`] };
}

/** Asks about each agent on this machine. Without an answer, as at the end of the input, nothing is changed. */
export async function setUpInstalled(removes: boolean): Promise<Report> {
  const installed = (await Promise.all(AGENT_NAMES.map(statusOf))).filter(({ isInstalled }) => isInstalled);
  if (installed.length === 0) throw new Refusal(`No agent was found. Name one of ${AGENT_NAMES.join(", ")}.`);
  const write = (text: string): void => void process.stdout.write(visible(text));
  const answers = createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
  let exitCode = 0;
  for (const status of installed) {
    if (status.hooks === (removes ? "missing" : "current")) {
      write(`${status.title} ${removes ? "has no hooks of plan-review's" : "is set up"}.\n`);
      continue;
    }
    write(`${questionOn(status, removes)} [Y/n] `);
    const { done, value } = await answers.next();
    if (done) throw new Refusal(`There was no answer. Name the agent, as in: plan-review setup ${status.name}`);
    if (!/^(y|yes|)$/i.test(value.trim())) continue;
    const result = await change(status.name, removes).catch((error) => {
      exitCode = 2;
      return messageOf(error);
    });
    write(`${result}\n\n`);
  }
  return { output: removes ? "" : `${whereFor(installed[0]?.name ?? "")}\n`, exitCode };
}

function questionOn({ title, hooks }: Status, removes: boolean): string {
  if (removes) return `Remove the hooks from ${title}?`;
  return hooks === "outdated" ? `Update the hooks of ${title}?` : `Set up ${title}?`;
}

async function change(name: AgentName, removes: boolean): Promise<string> {
  const setup = await AgentSetup.of(name);
  const { path, agent } = setup;
  try {
    const { hasOurs } = setup;
    if (removes && !hasOurs) return `${path} has no hook of plan-review's.`;
    if (removes) {
      setup.remove();
      return `Removed plan-review's hooks from ${path}`;
    }
    const expect = setup.switchedOff ? `But ${setup.switchedOff}` : agent.expect;
    if (setup.isCurrent) return `${path} already has the hooks.\n${expect}`;
    setup.install();
    const undo = `Restart ${agent.title} to load them.\nTo undo this: plan-review setup ${name} --remove`;
    return `${hasOurs ? "Updated the hooks in" : "Added the hooks to"} ${path}\n${expect}\n${undo}`;
  } catch (error) {
    throw new Refusal(`${path} was left as it is: ${causeOf(error).replace(/\.$/, "")}.`);
  }
}
