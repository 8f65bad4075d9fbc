import { execFile, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { promisify } from "node:util";
import { Refusal } from "../../core/refusal.js";
import { causeOf } from "../../io/text-file.js";

export const run = promisify(execFile);

export interface RunningProcess {
  readonly pid: number;
  readonly parent: number;
  /** The controlling terminal, such as /dev/pts/3. */
  readonly tty?: string;
  readonly command: string;
}

async function ps(...args: string[]): Promise<string> {
  const { stdout } = await run("ps", args, { maxBuffer: Infinity }).catch(() => {
    throw new Refusal("It needs the `ps` command to find the agent's terminal, and could not run it.");
  });
  return stdout;
}

/** This user's processes. */
export async function listProcesses(): Promise<RunningProcess[]> {
  const columns = ["pid=", "ppid=", "tty=", "args="].flatMap((column) => ["-o", column]);
  const listing = await ps("-ww", "-U", String(process.getuid?.()), ...columns);
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*)$/gm)].map(([, pid, parent, tty, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    tty: tty?.startsWith("?") ? undefined : `/dev/${tty}`,
    command,
  }));
}

/** A process and its ancestors, nearest first. */
export function lineOf(pid: number, all: readonly RunningProcess[]): RunningProcess[] {
  const found = all.find((each) => each.pid === pid);
  return found ? [found, ...(found.parent === pid ? [] : lineOf(found.parent, all))] : [];
}

/** The variables by which a process's terminal or multiplexer can be reached. */
export async function terminalVariablesOf(pid: number): Promise<Record<string, string>> {
  const found = (await ps("eww", String(pid))).matchAll(/ ((?:TMUX|PLAN_REVIEW_TMUX|ZELLIJ|KITTY|WEZTERM)\w*)=(\S*)/g);
  return Object.fromEntries([...found].map(([, name, value]) => [name, value]));
}

/** Runs a command in this terminal as a shell would, and returns its exit code. */
export async function runInForeground(
  [program = "", ...args]: readonly string[],
  stdio: StdioOptions,
): Promise<number> {
  const child = spawn(program, args, { stdio });
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  // The terminal sends these to the command too.
  for (const signal of ["SIGINT", "SIGQUIT"]) process.on(signal, () => {});
  const [code, signal] = await once(child, "exit").catch((error) => {
    throw new Refusal(`Cannot start ${program}: ${causeOf(error)}.`);
  });
  return code ?? 128 + constants.signals[signal as NodeJS.Signals];
}
