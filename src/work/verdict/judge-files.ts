import type { FileChange } from "../../core/file-changes.js";
import { areAllLater, hasReports, laterSteps, openSteps } from "../../core/implementation.js";
import type { Implementation } from "../../core/state.js";
import type { StepChanges } from "./judge-steps.js";
import { type Measurement, verificationWrites } from "./measurement.js";
import { type CheckedFile, FILE_STATUSES } from "./verdict.js";

type Placed = Measurement["placement"]["placed"][number];
type Untouched = Measurement["placement"]["untouched"][number];

/** Every file that changed or was promised, with those that need attention first. */
export function judgeFiles(
  work: Implementation,
  measurement: Measurement,
  during: readonly StepChanges[],
  isModelWorking: boolean,
): CheckedFile[] {
  const { changes, placement } = measurement;
  const isByVerification = verificationWrites(measurement, work.verifying);
  const touched = new Set(work.touched);

  const changed = changes.files.map((change, index): CheckedFile => {
    const file = judgeChange(work, change, placement.placed[index] as Placed, placement.namesNone);
    const steps =
      file.steps.length > 0
        ? file.steps
        : during.flatMap(({ number, files }) => (files.has(change.path) ? number : []));
    const isExcused = file.status !== "changed" && !touched.has(change.path) && isByVerification(change);
    if (!isExcused) return { ...file, steps };
    return {
      path: change.path,
      change,
      steps: [],
      status: "related",
      reason: "written by a verification command",
      isAlarm: false,
    };
  });
  const promised = placement.untouched.flatMap(
    (promise) => judgePromise(work, measurement, promise, isModelWorking) ?? [],
  );

  const listed = new Set([...changed, ...promised].map(({ path }) => path));
  // A file that the plan only mentions is nothing to report, even if it could not be measured.
  const cited = new Set(measurement.scope.files.map(({ path }) => path));
  const others = [
    ...changes.unknown
      .filter(({ path }) => !cited.has(path))
      .map(({ path, cause }): CheckedFile => ({ path, status: "unknown", reason: cause, steps: [], isAlarm: true })),
    ...changes.fromOtherCommits.map(
      (change): CheckedFile => ({ path: change.path, status: "other_commits", change, steps: [], isAlarm: false }),
    ),
  ].filter(({ path }) => !listed.has(path));

  const claims = new Map(work.reasons.map(({ path, text }) => [path, text]));
  const accepted = new Set(work.accepted);
  const files = [...changed, ...promised, ...others].map((file): CheckedFile => {
    if (!isDeparture(file)) return file;
    const isAccepted = accepted.has(file.path);
    return { ...file, claim: claims.get(file.path), isAccepted, isAlarm: file.isAlarm && !isAccepted };
  });
  const rank = ({ status, isRuledOut }: CheckedFile): number => (isRuledOut ? -1 : FILE_STATUSES.indexOf(status));
  return files.sort((a, b) => rank(a) - rank(b));
}

/** Whether the model can give a reason for it, and the person can accept it. */
export function isDeparture({ status }: CheckedFile): boolean {
  return status === "not_in_plan" || status === "ahead" || status === "not_touched";
}

function judgeChange(work: Implementation, change: FileChange, placed: Placed, namesNone: boolean): CheckedFile {
  const file = { path: change.path, change, steps: placed.steps, line: placed.line };
  switch (placed.place) {
    case "ruled_out":
      return { ...file, status: "not_in_plan", reason: placed.reason, isRuledOut: true, isAlarm: true };
    case "not_in_plan":
      return { ...file, status: "not_in_plan", isAlarm: !namesNone };
    case "related":
      return { ...file, status: "related", reason: placed.reason, isAlarm: false };
    case "planned": {
      const isAhead = areAllLater(work, placed.steps);
      return { ...file, status: isAhead ? "ahead" : "changed", isAlarm: isAhead };
    }
  }
}

function judgePromise(
  work: Implementation,
  { changes }: Measurement,
  { path, steps, line }: Untouched,
  isModelWorking: boolean,
): CheckedFile | undefined {
  const file = { path, steps, line };
  const isForWholePlan = steps.length === 0;
  const promisers = isForWholePlan ? work.steps : work.steps.filter(({ number }) => steps.includes(number));
  // What was finished before the first checkpoint cannot show up as a change.
  const stillOwing = promisers.filter(({ isBeforeBase }) => !isBeforeBase);
  if (isForWholePlan ? stillOwing.length < promisers.length : stillOwing.length === 0) return undefined;

  const isLater = isForWholePlan
    ? laterSteps(work).length > 0
    : areAllLater(
        work,
        stillOwing.map(({ number }) => number),
      );
  if (isLater) return { ...file, status: "not_due", isAlarm: false };
  if (changes.limit !== undefined) return { ...file, status: "unknown", isAlarm: false };
  const unknown = changes.unknown.find((each) => `${path}/`.startsWith(`${each.path}/`));
  if (unknown) return { ...file, status: "unknown", reason: unknown.cause, isAlarm: true };

  // A step that is open or skipped is reported as such, which says all there is to say about its files.
  const areAllFinished = work.steps.length > 0 && openSteps(work).length === 0;
  const isSaidDone = isForWholePlan ? areAllFinished : stillOwing.some(({ status }) => status === "done");
  // A model that reports nothing says that it is done by stopping.
  return { ...file, status: "not_touched", isAlarm: isSaidDone || (!hasReports(work) && !isModelWorking) };
}
