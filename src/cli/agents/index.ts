import type { AgentName } from "../arguments.js";
import type { Agent } from "./agent.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { gemini } from "./gemini.js";

export const AGENTS: Record<AgentName, Agent> = { claude, codex, gemini };
