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

/** Runs the approved commands, and records those that the model runs, each between two checkpoints. */
export class Verifier {
  constructor(
    private readonly deps: Pick<WorkOptions, "session" | "cwd" | "commandPrefix"> & { readonly gauge: Gauge },
  ) {}

  isApproved(command: string): boolean {
    return this.deps.session.work?.scope?.commands.some((each) => shellLineOf(each) === command.trim()) === true;
  }

  /** Whether every command got a result. None goes on under a model that is at work again, or into Plan Mode. */
  async run(commands: readonly string[], { signal: given, onOutput }: Verifying = {}): Promise<boolean> {
    const { session, gauge, commandPrefix } = this.deps;
    if (gauge.isVerifying) throw new Refusal("A verification command is still running.");
    const unknown = commands.find((command) => !this.isApproved(command));
    if (unknown !== undefined) throw new Refusal(`The approval does not cover this command: ${unknown}`);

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
        const { ending, exitCode, output } = await runCommand(
          commandPrefix ? `${commandPrefix}\n${command}` : command,
          {
            cwd,
            signal,
            onOutput: (text) => onOutput?.(command, text),
          },
        );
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
    const run: Run = { command: command.trim(), exitCode, output: output.slice(-LONGEST_MODEL_OUTPUT), by: "model" };
    if (isAlone) return this.record(exitCode === undefined ? undefined : run, signal);
    // Nobody knows which of the other calls' changes it saw, so it speaks only for the files as they were before.
    if (exitCode !== undefined) session.dispatch({ type: "verified", run: { ...run, checkpoint: gauge.work.last } });
  }

  private async record(run: Run | undefined, signal?: AbortSignal): Promise<void> {
    const { session, gauge } = this.deps;
    const checkpoint = await gauge.mark({ by: "verification" }, signal);
    if (run && this.isApproved(run.command)) session.dispatch({ type: "verified", run: { ...run, checkpoint } });
  }
}
