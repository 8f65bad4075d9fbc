import type { Agent } from "./agent.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";
import type { AgentName } from "./names.js";

export const AGENTS: Record<AgentName, Agent> = { claude, codex, gemini };
