// How the approval presents a scope, and the part of it that is to be built.
import { plural } from "../../core/plan-text.js";
import { labelOfStep, type Scope, type ScopeStep, shellLineOf } from "../../core/scope.js";
import { truncate } from "../../text/cells.js";
import { oneLine } from "../../work/report/words.js";

/** A choice fits one row at 80 columns. The plan beside it has the rest. */
const LONGEST_ENDING = 72;

/** Such as "4 steps · 7 files · 2 commands". */
export function scopeCount({ steps, files, commands }: Scope): string {
  const counts = [
    steps.length > 0 && plural(steps.length, "step"),
    files.length > 0 ? plural(files.length, "file") : "no files named",
    commands.length > 0 && plural(commands.length, "command"),
  ];
  return counts.filter(Boolean).join(" · ");
}

/** Each step with its files and commands, and then what belongs to the plan as a whole. */
export function scopeList({ steps, files, commands, manualChecks, ruledOut }: Scope): [string, string[]][] {
  const linesOf = (step: number | undefined): string[] => {
    const belongs = (entry: { steps: readonly number[] }): boolean =>
      step === undefined ? entry.steps.length === 0 : entry.steps.includes(step);
    return [
      ...files.filter(belongs).map((file) => pathOf(file) + (file.isNew ? " (new)" : "")),
      ...commands.filter(belongs).map((command) => `$ ${shellLineOf(command)}`),
      ...manualChecks.filter(belongs).map(({ text }) => `By hand: ${text}`),
    ].map(oneLine);
  };
  const rest: [string, string[]][] = [
    ["The plan as a whole", linesOf(undefined)],
    ["Must not change", ruledOut.map(pathOf)],
  ];
  return [
    ...steps.map((step): [string, string[]] => [
      nameOf(step) + (step.isOptional ? " (optional)" : ""),
      linesOf(step.number),
    ]),
    ...rest.filter(([, lines]) => lines.length > 0),
  ];
}

/** Where a part can end, by the number of its last step. */
export function endings({ phases }: Scope, left: readonly ScopeStep[]): [number, string][] {
  return left.slice(0, -1).map((step, index) => {
    const phase = step.phase !== left[index + 1]?.phase && step.phase !== undefined && phases[step.phase];
    const name = phase
      ? `${labelOfStep(step)}, the end of ${[phase.label, titleOfStep(phase)].filter(Boolean).join(": ")}`
      : nameOf(step);
    return [step.number, truncate(`Through ${name}`, LONGEST_ENDING)];
  });
}

/** A title that led into a code block or was a whole sentence loses its last mark. */
export function titleOfStep({ title }: Pick<ScopeStep, "title">): string {
  return title.replace(/[.:]$/, "");
}

export function nameOf(step: Pick<ScopeStep, "number" | "label" | "title">): string {
  return `${labelOfStep(step)}: ${titleOfStep(step)}`;
}

function pathOf({ path, kind }: Scope["ruledOut"][number]): string {
  return kind === "folder" ? `${path}/` : path;
}
