import type { EventOf } from "./events.js";
import { isDue } from "./implementation.js";
import { wellFormed } from "./plan-text.js";
import { Refusal } from "./refusal.js";
import type { Implementation } from "./state.js";
import { capitalized, stepsNamed } from "./step-names.js";
import { STEP_STATUSES } from "./work-events.js";
import { formatSteps, stopAtPart } from "./work-messages.js";

export type ProgressReport = Omit<EventOf<"progressed">, "type">;

const LONGEST_NOTE = 1000;
/** The words of other agents' todo tools, which models use out of habit. */
const SYNONYMS = new Map([
  ["in_progress", "started"],
  ["complete", "done"],
  ["completed", "done"],
  ["cancelled", "skipped"],
]);

/** What a model's call of `plan_progress` reports. Throws a Refusal that tells the model what would be right. */
export function readReport(
  input: Record<string, unknown>,
  work: Pick<Implementation, "steps" | "through">,
): ProgressReport {
  const { steps } = work;
  if (steps.length === 0) throw new Refusal("The plan has no numbered steps, so there is nothing to report.");
  const step = steps.find(({ number }) => `${number}` === `${input.step}`.trim());
  if (!step) {
    const which = input.step === undefined ? "without a number" : input.step;
    throw new Refusal(`The plan has no step ${which}. Its steps are:\n${formatSteps(work)}`);
  }
  if (!isDue(work, step.number)) {
    throw new Refusal(`${capitalized(stepsNamed([step]))} is not approved yet. ${stopAtPart(work)}`);
  }
  const word = `${input.status}`.trim().toLowerCase().replace(/[ -]/g, "_");
  const status = STEP_STATUSES.find((each) => each === (SYNONYMS.get(word) ?? word));
  if (!status) throw new Refusal(`status must be one of: ${STEP_STATUSES.join(", ")}.`);
  const note = wellFormed(typeof input.note === "string" ? input.note : "")
    .replace(/\s+/g, " ")
    .trim();
  if (note.length > LONGEST_NOTE)
    throw new Refusal(`Nothing was stored: a note has at most ${LONGEST_NOTE} characters.`);
  return { step: step.number, status, ...(note && { note }) };
}
