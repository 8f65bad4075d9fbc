import { homedir } from "node:os";
import { join } from "node:path";
import { loadSettings } from "../../io/settings.js";
import { keyProblems } from "../../review/kit/keymap.js";

/** The command shares its settings with the extension. */
export function agentDir(): string {
  return process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent");
}

export function commandSettings(): ReturnType<typeof loadSettings> {
  return loadSettings(agentDir(), keyProblems);
}
