import { isDue } from "../../core/implementation.js";
import type { Implementation } from "../../core/state.js";
import { judgeCommands } from "./judge-commands.js";
import { judgeFiles } from "./judge-files.js";
import { changesBySteps, judgeSteps } from "./judge-steps.js";
import { changesIn, type Measurement } from "./measurement.js";
import type { Verdict } from "./verdict.js";

/** Holds a measurement against the scope and the records. It reads nothing else. */
export function judge(work: Implementation, measurement: Measurement, isModelWorking = false): Verdict {
  const { from, to, scope, changes, placement } = measurement;
  const during = changesBySteps(work, measurement);
  const files = judgeFiles(work, measurement, during, isModelWorking);
  return {
    from,
    to,
    lastLook: work.looks.find((look) => changesIn(measurement, { from: look, to })?.files.length),
    steps: judgeSteps(work, scope, files, during),
    files,
    commands: judgeCommands(work, measurement),
    manualChecks: scope.manualChecks.map(({ text, steps }) => ({
      text,
      steps,
      isDue: steps.length === 0 || steps.some((step) => isDue(work, step)),
      isTicked: work.ticked.includes(text),
    })),
    namesNone: placement.namesNone && files.some(({ status }) => status === "not_in_plan"),
    limit: changes.limit,
    worktree: changes.worktree,
  };
}
