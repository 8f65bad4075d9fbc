// Steps are named to the person and to the model with the plan's own word and number.
import type { ScopeStep } from "./scope.js";

type Named = Pick<ScopeStep, "number" | "label">;
type Dash = "-" | "–";

const REGULAR_WORD = /^(step|phase|task|stage|part|milestone|commit|sprint)$/i;

/** Such as "1, 2, 4-9". With a dash of the person's, two steps are a range too: "1–2". */
export function numbersOf(steps: readonly Named[], dash: Dash = "-"): string {
  return ranges(steps, dash, ({ number }) => `${number}`);
}

/** Such as "step 2", "phases 1–3" or "T004–T009". */
export function stepsNamed(steps: readonly Named[], dash: Dash = "-"): string {
  const labelOf = ({ label, number }: Named): string => label ?? `step ${number}`;
  const words = new Set(
    steps.map((step) =>
      labelOf(step)
        .replace(RegExp(` ${step.number}$`), "")
        .toLowerCase(),
    ),
  );
  const [word = "step"] = words;
  if (words.size > 1 || !REGULAR_WORD.test(word)) return ranges(steps, dash, labelOf);
  return `${word}${steps.length === 1 ? "" : "s"} ${numbersOf(steps, dash)}`;
}

/** The same for steps that are known by their numbers. */
export function nameOfSteps({ steps }: { steps: readonly Named[] }, ...numbers: (number | undefined)[]): string {
  return stepsNamed(steps.filter(({ number }) => numbers.includes(number)));
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function ranges(steps: readonly Named[], dash: Dash, nameOf: (step: Named) => string): string {
  const runs: string[][] = [];
  for (const [index, step] of steps.entries()) {
    if (steps[index - 1]?.number === step.number - 1) runs.at(-1)?.push(nameOf(step));
    else runs.push([nameOf(step)]);
  }
  const shortest = dash === "-" ? 3 : 2;
  return runs.map((run) => (run.length >= shortest ? `${run[0]}${dash}${run.at(-1)}` : run.join(", "))).join(", ");
}
