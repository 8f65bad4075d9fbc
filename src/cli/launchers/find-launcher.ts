import { Refusal } from "../../core/refusal.js";
import { kittyOverlay } from "./kitty.js";
import type { Launcher } from "./launcher.js";
import { lineOf, listProcesses, type RunningProcess, terminalVariablesOf } from "./processes.js";
import { tmuxPopup } from "./tmux.js";
import { wezTermPane } from "./wezterm.js";
import { zellijPane } from "./zellij.js";

/** Picks the process that draws the agent, where that is not the nearest ancestor with a terminal. */
type FindFrontEnd = (ancestors: RunningProcess[], all: RunningProcess[]) => Promise<RunningProcess | undefined>;

const LAUNCHERS = [zellijPane, tmuxPopup, kittyOverlay, wezTermPane];

/** Finds the way to open a review over the program that started this one. Throws a Refusal if there is none. */
export async function findLauncher(findFrontEnd?: FindFrontEnd): Promise<Launcher> {
  const all = await listProcesses();
  const ancestors = lineOf(process.ppid, all);
  const frontEnd = findFrontEnd ? await findFrontEnd(ancestors, all) : ancestors.find(({ tty }) => tty);
  if (frontEnd?.tty) {
    // A hook that a shared daemon runs has the variables of whichever terminal started the daemon.
    const own = ancestors.includes(frontEnd) ? {} : await terminalVariablesOf(frontEnd.pid);
    const seat = { tty: frontEnd.tty, line: lineOf(frontEnd.pid, all), env: { ...process.env, ...own } };
    for (const find of LAUNCHERS) {
      const launcher = await find(seat);
      if (launcher) return launcher;
    }
  }
  throw new Refusal("It found no tmux, Zellij, kitty or WezTerm pane to open over.");
}
