import { isatty } from "node:tty";
import { Refusal } from "../../core/refusal.js";
import { hasWaiter } from "../hook/requests.js";
import { findLauncher } from "../launchers/find-launcher.js";
import { canRunPrivately, runPrivately } from "../launchers/private-tmux.js";
import { runInForeground } from "../launchers/processes.js";
import type { Report } from "../streams/report.js";

/** `plan-review run`: starts an agent where the review can open over it. */
export async function runAgent(command: string[]): Promise<Report> {
  const isInteractive = isatty(0) && isatty(1);
  const needsTmux = isInteractive && !hasWaiter() && !(await findLauncher().catch(() => undefined));
  if (!needsTmux) return { output: "", exitCode: await runInForeground(command, "inherit") };
  if (await canRunPrivately()) return runPrivately(command);
  throw new Refusal("run needs tmux 3.2 or later. Install it, or keep `plan-review wait` open in another terminal.");
}
