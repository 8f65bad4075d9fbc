import type { Agent } from "./agent.js";

/** By the name of each agent's program. */
const ADAPTERS = {
  claude: () => import("./claude.js"),
  codex: () => import("./codex.js"),
  gemini: () => import("./gemini.js"),
  opencode: () => import("./opencode.js"),
  copilot: () => import("./copilot.js"),
};

export type AgentName = keyof typeof ADAPTERS;
export const AGENT_NAMES = Object.keys(ADAPTERS) as AgentName[];

export async function loadAgent(name: AgentName): Promise<Agent> {
  return (await ADAPTERS[name]()).agent;
}
