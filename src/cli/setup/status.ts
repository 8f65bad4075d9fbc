import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { causeOf } from "../../io/text-file.js";
import type { AgentName } from "../agents/index.js";
import { AgentSetup } from "./agent-setup.js";

export interface Status {
  readonly name: AgentName;
  readonly title: string;
  readonly isInstalled: boolean;
  readonly file: string;
  readonly hooks: "current" | "outdated" | "missing" | "unreadable" | "off";
  /** Why the file is unreadable, or the hooks are off. */
  readonly problem?: string;
}

export async function statusOf(name: AgentName): Promise<Status> {
  const setup = await AgentSetup.of(name);
  const file = setup.path;
  const agent = { name, title: setup.agent.title, isInstalled: isOnPath(name) || existsSync(homeOf(file)), file };
  try {
    if (setup.isCurrent && setup.switchedOff) return { ...agent, hooks: "off", problem: setup.switchedOff };
    return { ...agent, hooks: setup.isCurrent ? "current" : setup.hasOurs ? "outdated" : "missing" };
  } catch (error) {
    return { ...agent, hooks: "unreadable", problem: causeOf(error) };
  }
}

/** A file of our own lies one level down, in a folder that the agent may not have made yet. */
function homeOf(file: string): string {
  return /plan-review\.\w+$/.test(file) ? dirname(dirname(file)) : dirname(file);
}

function isOnPath(program: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => folder && existsSync(join(folder, program)));
}
