import { resolve } from "node:path";
import { Refusal } from "../core/refusal.js";
import { shellLineOf } from "../core/scope.js";
import type { Run } from "../core/work-events.js";
import { runCommand } from "../io/run-command.js";
import type { Gauge, WorkOptions } from "./gauge.js";
import type { Verifying } from "./live-work.js";

/** Of a command that the model ran, the host has kept the output already. */
const LONGEST_MODEL_OUTPUT = 16_000;

export interface ModelRun {
  readonly command: string;
  /** Without one the command was interrupted, which is no result. */
  readonly exitCode: number | undefined;
  readonly output: string;
  /** False if other calls could change files at the same time. */
  readonly isAlone: boolean;
}

/** The same text for any way to write the folder in `cd web && npm test`. */
function located(line: string, from: string): string {
  const [opening = "", , folder = "."] = /^cd (["']?)([^"'$`~&;|]+?)\1 && /.exec(line.trim()) ?? [];
  return `${resolve(from, folder)}\0${line.trim().slice(opening.length)}`;
}

/** Runs the approved commands, and records those that the model runs, each between two checkpoints. */
export class Verifier {
  constructor(private readonly deps: Pick<WorkOptions, "session" | "cwd" | "shell"> & { readonly gauge: Gauge }) {}

  /** The approved command that a line is. Models often go to its folder by the full path, which changes nothing. */
  approvedAs(line: string, root = this.deps.cwd): string | undefined {
    const approved = this.deps.session.work?.scope?.commands.map(shellLineOf) ?? [];
    return approved.find((each) => located(each, root) === located(line, this.deps.cwd));
  }

  /** Whether every command got a result. None goes on under a model that is at work again, or into Plan Mode. */
  async run(commands: readonly string[], { signal: given, onOutput }: Verifying = {}): Promise<boolean> {
    const { session, gauge } = this.deps;
    if (gauge.isVerifying) throw new Refusal("A verification command is still running.");
    const unknown = commands.find((command) => this.approvedAs(command) === undefined);
    if (unknown !== undefined) throw new Refusal(`The approval does not cover this command: ${unknown}`);
    const shell = this.deps.shell?.();

    const overtaken = new AbortController();
    const signal = AbortSignal.any([overtaken.signal, ...(given ? [given] : [])]);
    const watch = (): void => {
      if (session.isRunning || !session.work) overtaken.abort();
    };
    const stopWatching = session.subscribe(watch);
    watch();
    gauge.isVerifying = true;
    try {
      await gauge.mark({}, given);
      const cwd = (await gauge.measure()).worktree ?? this.deps.cwd;
      for (const command of commands) {
        if (signal.aborted) break;
        onOutput?.(command, "");
        const { ending, exitCode, output } = await runCommand(command, {
          cwd,
          shell,
          signal,
          onOutput: (text) => onOutput?.(command, text),
        });
        await this.record(ending === "aborted" ? undefined : { command, exitCode, output, by: "review" });
        if (session.work) await gauge.measure();
      }
      return !signal.aborted;
    } finally {
      gauge.isVerifying = false;
      stopWatching();
    }
  }

  /** Call this before the model runs an approved command. */
  async modelWillRun(signal?: AbortSignal): Promise<void> {
    await this.deps.gauge.mark({}, signal);
  }

  async modelRan({ command, exitCode, output, isAlone }: ModelRun, signal?: AbortSignal): Promise<void> {
    const { session, gauge } = this.deps;
    // A run in the working folder says nothing of work in a linked worktree.
    const approved = this.approvedAs(command, (await gauge.measure()).worktree);
    if (approved === undefined) return;
    const run: Run = { command: approved, exitCode, output: output.slice(-LONGEST_MODEL_OUTPUT), by: "model" };
    if (isAlone) return this.record(exitCode === undefined ? undefined : run, signal);
    // Nobody knows which of the other calls' changes it saw, so it speaks only for the files as they were before.
    if (exitCode !== undefined) session.dispatch({ type: "verified", run: { ...run, checkpoint: gauge.work.last } });
  }

  private async record(run: Run | undefined, signal?: AbortSignal): Promise<void> {
    const { session, gauge } = this.deps;
    const checkpoint = await gauge.mark({ by: "verification" }, signal);
    if (run && this.approvedAs(run.command)) session.dispatch({ type: "verified", run: { ...run, checkpoint } });
  }
}
