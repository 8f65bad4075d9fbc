import { messageOf } from "../../core/refusal.js";
import { visible } from "../../text/visible.js";
import { AGENT_NAMES, type AgentName } from "../agents/index.js";
import { hasWaiter } from "../hook/requests.js";
import { findLauncher } from "../launchers/find-launcher.js";
import { canRunPrivately } from "../launchers/private-tmux.js";
import { statusOf } from "../setup/status.js";
import type { Report } from "../streams/report.js";

/** `plan-review doctor`: says whether each agent has the hooks, and where a review would open from this terminal. */
export async function runDoctor(): Promise<Report> {
  const agents = await Promise.all(AGENT_NAMES.map(lineFor));
  return { output: `${visible([...agents, "", ...(await whereItOpens())].join("\n"))}\n`, exitCode: 0 };
}

async function lineFor(name: AgentName): Promise<string> {
  const { title, isInstalled, file, hooks, problem } = await statusOf(name);
  const state = {
    current: `✓ hooks in ${file}`,
    outdated: `✗ its hooks are out of date. Run: plan-review setup ${name}`,
    missing: isInstalled ? `✗ no hooks. Run: plan-review setup ${name}` : "– not installed",
    off: `✗ ${problem}`,
    unreadable: `✗ cannot read ${file}: ${problem}`,
  }[hooks];
  return `${title.padEnd(14)}${state}`;
}

async function whereItOpens(): Promise<string[]> {
  if (hasWaiter()) return ["A review opens in the terminal that runs plan-review wait."];
  try {
    return [`From this terminal, a review opens in ${(await findLauncher()).place}.`];
  } catch (error) {
    const install = (await canRunPrivately()) ? "" : "install tmux 3.2 or later, and ";
    const kitty = "  - in kitty.conf, set allow_remote_control socket-only and listen_on unix:/tmp/kitty";
    return [
      `From this terminal, a review cannot open. ${messageOf(error)}`,
      "Do one of these:",
      `  - ${install}start the agent with plan-review run AGENT`,
      "  - keep plan-review wait open in another terminal",
      ...(process.env.KITTY_WINDOW_ID && !process.env.KITTY_LISTEN_ON ? [kitty] : []),
    ];
  }
}
