import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { delimiter } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { visible } from "../text/visible.js";
import { causeOf } from "./text-file.js";

export interface Shell {
  /** Without one, it is the `bash` on the PATH, or else `sh`. */
  readonly path?: string;
  /** Runs before the command, such as a line that picks a toolchain. */
  readonly prefix?: string;
  /** A folder that comes first on the PATH. */
  readonly tools?: string;
}

export interface CommandOptions {
  readonly cwd: string;
  readonly shell?: Shell;
  readonly signal?: AbortSignal;
  readonly timeLimitMs?: number;
  /** Gets all the output that is kept so far, at most ten times a second. */
  readonly onOutput?: (output: string) => void;
}

export interface CommandResult {
  readonly ending: "exited" | "timed_out" | "aborted";
  /** Only if it exited. As in a shell, a command that could not start has 127, and a signal adds 128. */
  readonly exitCode?: number;
  /** Both streams as plain text. Of a long output, the start and the end. */
  readonly output: string;
  readonly durationMs: number;
}

const TIME_LIMIT_MS = 10 * 60 * 1000;
/** In characters. The first error tends to be near the start, and the summary at the end. */
const KEPT_START = 16_000;
const KEPT_END = 48_000;
const REPORT_EVERY_MS = 100;
/** The time that a command gets to clean up, and that its output gets to arrive. */
const GRACE_MS = 1000;
/**
 * The command gets a process group of its own, and so would outlive us if we were killed. A watcher in that group
 * waits on a pipe from us, and ends the group when the pipe closes.
 */
const WATCHED = `(trap '' TERM; read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "\${0:-$(command -v bash || echo /bin/sh)}" -c "$1" 2>&1 3<&-`;

/** Runs a shell command with no input and no terminal. When it ends, so does whatever it started. Never throws. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const { cwd, signal, timeLimitMs = TIME_LIMIT_MS, onOutput } = options;
  if (signal?.aborted) return { ending: "aborted", output: "", durationMs: 0 };
  const began = performance.now();
  const output = new KeptOutput();
  const result = (ending: CommandResult["ending"], exitCode?: number): CommandResult => ({
    ending,
    exitCode,
    output: output.text(),
    durationMs: Math.round(performance.now() - began),
  });

  const finished = new AbortController();
  let report: NodeJS.Timeout | undefined;
  try {
    const child = start(command, options);
    child.stdout?.setEncoding("utf8").on("data", (chunk: string) => {
      output.add(chunk);
      report ??= setTimeout(() => {
        report = undefined;
        onOutput?.(output.text());
      }, REPORT_EVERY_MS);
    });
    const closed = new Promise((resolve) => child.once("close", resolve));
    const exited = once(child, "exit");
    const wait = (ms: number): Promise<void> => delay(ms, undefined, finished).catch(() => {});
    const ending = await Promise.race([
      exited.then(() => "exited" as const),
      wait(timeLimitMs).then(() => "timed_out" as const),
      new Promise<"aborted">((resolve) => signal?.addEventListener("abort", () => resolve("aborted"), finished)),
    ]);
    if (ending !== "exited") {
      signalGroup(child.pid, "SIGTERM");
      await Promise.race([exited, wait(GRACE_MS)]);
    }
    // On Windows, the id of a process that has ended may be another's already.
    if (process.platform !== "win32") signalGroup(child.pid, "SIGKILL");
    // A daemon that left the group may hold the pipe open for ever.
    await Promise.race([closed, wait(GRACE_MS)]);
    for (const stream of child.stdio) stream?.destroy();
    if (ending !== "exited") return result(ending);
    return result(ending, child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"]);
  } catch (error) {
    output.add(`Cannot run the command in ${cwd}: ${causeOf(error)}.`);
    return result("exited", 127);
  } finally {
    finished.abort();
    clearTimeout(report);
  }
}

function start(command: string, { cwd, shell: { path, prefix, tools } = {} }: CommandOptions): ChildProcess {
  const script = prefix ? `${prefix}\n${command}` : command;
  const env = tools ? { ...process.env, PATH: `${tools}${delimiter}${process.env.PATH}` } : process.env;
  // Windows has neither /bin/sh nor process groups.
  if (process.platform === "win32")
    return spawn(path ?? "bash", ["-c", `exec 2>&1\n${script}`], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  return spawn("/bin/sh", ["-c", WATCHED, path ?? "", script], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore", "pipe"],
  });
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  if (!leader) return;
  try {
    if (process.platform === "win32") execFileSync("taskkill", ["/F", "/T", "/PID", `${leader}`], { stdio: "ignore" });
    else process.kill(-leader, signal);
  } catch {
    // The group has ended already.
  }
}

class KeptOutput {
  private start = "";
  private end = "";
  private leftOut = 0;

  add(chunk: string): void {
    const room = KEPT_START - this.start.length;
    this.start += chunk.slice(0, room);
    const end = this.end + chunk.slice(room);
    this.leftOut += Math.max(0, end.length - KEPT_END);
    this.end = end.slice(-KEPT_END);
  }

  text(): string {
    if (this.leftOut === 0) return plain(this.start + this.end);
    return `${plain(this.start)}\n[${this.leftOut.toLocaleString("en")} characters left out]\n${plain(this.end)}`;
  }
}

/** Without colours, and with only the last state of a line that a progress bar drew again and again. */
function plain(output: string): string {
  const lines = stripVTControlCharacters(output).split("\n");
  return visible(lines.map((line) => line.split("\r").findLast((part) => part !== "") ?? "").join("\n"));
}
