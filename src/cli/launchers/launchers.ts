// Ways to open the review over the agent. They go by the agent's terminal, as variables like TMUX_PANE can be stale.
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Refusal } from "../../core/refusal.js";
import { lineOf, listProcesses, type RunningProcess, run } from "./processes.js";

/** Tries once to run a command in front of the person. It returns when another try is due, and throws to give up. */
export type Launcher = (command: readonly string[]) => Promise<void>;

/** Picks the process that draws the agent, where that is not the nearest ancestor with a terminal. */
type FindFrontEnd = (ancestors: RunningProcess[], all: RunningProcess[]) => Promise<RunningProcess | undefined>;

const RETRY_MS = 500;
const START_MS = 60_000;

export async function findLauncher(findFrontEnd?: FindFrontEnd): Promise<Launcher | undefined> {
  const all = await listProcesses();
  const ancestors = lineOf(process.ppid, all);
  const frontEnd = findFrontEnd ? await findFrontEnd(ancestors, all) : ancestors.find(({ tty }) => tty);
  if (!frontEnd?.tty) return undefined;
  const owner = lineOf(frontEnd.pid, all).find(({ tty }) => tty !== frontEnd.tty);
  return zellijPane(owner) ?? (await tmuxPopup(frontEnd.tty));
}

/** A popup takes the keyboard, so it waits until a client shows the agent's window and has no other popup. */
async function tmuxPopup(tty: string): Promise<Launcher | undefined> {
  const list = async (what: string[], ...fields: string[]): Promise<string[][]> => {
    const { stdout } = await run("tmux", [...what, "-F", fields.map((field) => `#{${field}}`).join(" ")]);
    return stdout.split("\n").map((line) => line.split(" "));
  };
  const findPane = async (): Promise<string[] | undefined> =>
    (await list(["list-panes", "-a"], "pane_tty", "pane_id", "window_id", "version")).find(([each]) => each === tty);
  if (!process.env.TMUX || !(await findPane().catch(() => undefined))) return undefined;

  return async (command) => {
    const [, pane, window, version] = (await findPane()) ?? [];
    if (!pane) throw new Refusal("The agent's tmux pane has closed.");
    const clients = await list(["list-clients"], "window_id", "client_control_mode", "client_activity", "client_name");
    const [, isControlMode, , client] =
      clients.filter(([shown]) => shown === window).sort((a, b) => Number(b[2]) - Number(a[2]))[0] ?? [];
    if (isControlMode === "1") throw new Refusal("tmux has no popups in control mode.");
    // tmux 3.2 has popups, but none without a border.
    const look = ["-w", "100%", "-h", "100%", ...(version?.startsWith("3.2") ? [] : ["-B"])];
    if (client) await run("tmux", ["display-popup", "-E", ...look, "-c", client, "-t", pane, ...command]);
    await delay(RETRY_MS);
  };
}

/** Zellij's server is the parent of each pane's first process, and its command line names the session. */
function zellijPane(owner: RunningProcess | undefined): Launcher | undefined {
  const [, program, socket] = /^(.*zellij) --server (.+?)(?: --debug)?$/.exec(owner?.command ?? "") ?? [];
  if (process.env.ZELLIJ === undefined || !program || !socket) return undefined;
  return async (command) => {
    const size = ["--x", "0", "--y", "0", "--width", "100%", "--height", "100%"];
    const pane = ["--floating", "--close-on-exit", "--name", "plan-review", ...size];
    await run(program, ["--session", basename(socket), "run", ...pane, "--", ...command]);
    await delay(START_MS);
    throw new Refusal("The review did not start in Zellij.");
  };
}
