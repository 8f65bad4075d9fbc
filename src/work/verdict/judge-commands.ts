import { areAllLater, isDue } from "../../core/implementation.js";
import { type ScopeCommand, shellLineOf } from "../../core/scope.js";
import type { Implementation } from "../../core/state.js";
import type { Run } from "../../core/work-events.js";
import { changesIn, type Measurement, verificationWrites } from "./measurement.js";
import type { CheckedCommand, CommandStatus } from "./verdict.js";

/** What a shell gives for a program that is missing. */
const NOT_FOUND = 127;

export function judgeCommands(work: Implementation, measurement: Measurement): CheckedCommand[] {
  const { scope, to, changedScripts } = measurement;
  const isByVerification = verificationWrites(measurement, work.verifying);
  const laterFiles = scope.files.filter(({ steps }) => areAllLater(work, steps));

  /** A result is current only if we can see that nothing has changed since. */
  const isCurrent = ({ checkpoint }: Run): boolean => {
    const since = checkpoint === undefined ? undefined : changesIn(measurement, { from: checkpoint, to });
    return since !== undefined && since.fromOtherCommits.length === 0 && since.files.every(isByVerification);
  };
  /** Only the approval decides this, so the model cannot be rid of a command by skipping its step. */
  const isWanted = ({ command, steps }: ScopeCommand): boolean => {
    if (steps.length > 0) return steps.some((step) => isDue(work, step));
    return !laterFiles.some(({ path }) => command.includes(path));
  };

  return scope.commands.map((entry) => {
    const { steps, expects } = entry;
    const command = shellLineOf(entry);
    const run = work.runs.find((each) => each.command === command);
    const measured = run ? resultOf(run, entry) : "not_run";
    const isTicked = measured === "unclear" && work.ticked.includes(command);
    const result = isTicked ? "passed" : measured;
    return {
      command,
      status: run && !isCurrent(run) ? "stale" : result,
      lastResult: result,
      steps,
      isDue: isWanted(entry),
      expects,
      run,
      isTicked,
      changedScripts: changedScripts.get(command) ?? [],
    };
  });
}

function resultOf({ exitCode }: Run, { expects, expectsOutput }: ScopeCommand): CommandStatus {
  if (exitCode === undefined || exitCode === NOT_FOUND || (expectsOutput && exitCode !== 0)) return "failed";
  if (expects !== undefined) return "unclear";
  return exitCode === 0 ? "passed" : "failed";
}
