import type { FileChange } from "../../core/file-changes.js";
import { hasReports, isDue } from "../../core/implementation.js";
import { labelOfStep, type Scope } from "../../core/scope.js";
import type { Implementation } from "../../core/state.js";
import type { StepProgress } from "../../core/work-events.js";
import { changesIn, type Measurement } from "./measurement.js";
import type { CheckedFile, CheckedStep, StepFile } from "./verdict.js";

/** What changed while one step was worked on. `isSure` unless the model reported only the step's end. */
export interface StepChanges {
  readonly number: number;
  readonly files: ReadonlyMap<string, { readonly lines: FileChange["lines"]; readonly isSure: boolean }>;
}

export function changesBySteps(work: Implementation, measurement: Measurement): StepChanges[] {
  return work.steps.map(({ number, spans = [], files: edited }) => {
    const files = new Map<string, { lines: FileChange["lines"]; isSure: boolean }>();
    for (const span of spans) {
      for (const { path, lines } of changesIn(measurement, span)?.files ?? []) {
        const earlier = files.get(path);
        files.set(path, { lines: sumOf(lines, earlier?.lines), isSure: earlier?.isSure || !span.isGuessed });
      }
    }
    for (const path of edited) if (!files.has(path)) files.set(path, { lines: undefined, isSure: true });
    return { number, files };
  });
}

export function judgeSteps(
  work: Implementation,
  scope: Scope,
  files: readonly CheckedFile[],
  during: readonly StepChanges[],
): CheckedStep[] {
  const isReported = hasReports(work);
  const byPath = new Map(files.map((file) => [file.path, file]));
  const byStep = new Map<number, CheckedFile[]>(work.steps.map(({ number }) => [number, []]));
  for (const file of files) for (const step of file.steps) byStep.get(step)?.push(file);

  return work.steps.map((step, index): CheckedStep => {
    const { number, title, status, note, isTicked } = step;
    const named = byStep.get(number) ?? [];
    const changed = [...(during[index]?.files ?? [])].flatMap(
      ([path, { isSure }]) => (isSure && byPath.get(path)) || [],
    );
    const own = [...new Set([...named, ...changed.filter(({ change }) => change)])];
    const isByFiles = status === undefined && !isReported;
    const state = status ?? (!isDue(work, number) ? "not_due" : isByFiles ? stateByFiles(named) : "open");
    const isDoubted = status === "done" && !step.isBeforeBase;
    return {
      number,
      label: labelOfStep(step),
      title,
      phase: scope.steps[index]?.phase,
      isOptional: scope.steps[index]?.isOptional,
      state,
      source: isTicked ? "plan" : isByFiles ? "files" : "model",
      note,
      files: own.map((file) => stepFile(file, step, during, index)),
      doubts: named.flatMap(({ path, status, isAlarm }) =>
        isDoubted && status === "not_touched" && isAlarm ? path : [],
      ),
    };
  });
}

function stateByFiles(named: readonly CheckedFile[]): CheckedStep["state"] {
  if (!named.some(({ status }) => status === "changed")) return "open";
  return named.some(({ status, isAccepted }) => status === "unknown" || (status === "not_touched" && !isAccepted))
    ? "started"
    : "done";
}

function stepFile(file: CheckedFile, step: StepProgress, during: readonly StepChanges[], index: number): StepFile {
  const { path, steps, status, change } = file;
  const own = during[index]?.files.get(path);
  const isPlannedHere = status === "changed" && steps.includes(step.number);
  const isLeftAlone = step.status === "done" && !own;
  const isEarly =
    isPlannedHere &&
    during
      .slice(0, index)
      .some(({ number, files }) => files.get(path)?.isSure && (isLeftAlone || !steps.includes(number)));
  // With one step to account for a file, all its lines are that step's.
  const isOnlyHere =
    steps.length === 1 && !during.some(({ files }, other) => other !== index && files.get(path)?.isSure);
  return { file, lines: isOnlyHere ? change?.lines : own?.lines, isEarly };
}

function sumOf(a: FileChange["lines"], b: FileChange["lines"]): FileChange["lines"] {
  return a && b ? { added: a.added + b.added, removed: a.removed + b.removed } : a;
}
