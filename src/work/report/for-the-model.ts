// What the model is told of our measurements.
import { laterSteps, openSteps } from "../../core/implementation.js";
import { paragraphs } from "../../core/messages.js";
import { wellFormed } from "../../core/plan-text.js";
import type { ProgressReport } from "../../core/progress-report.js";
import type { Implementation } from "../../core/state.js";
import { capitalized, nameOfSteps, numbersOf, stepsNamed } from "../../core/step-names.js";
import { notApproved, stopAtPart } from "../../core/work-messages.js";
import type { CheckedCommand, CheckedFile, Verdict } from "../verdict/verdict.js";
import { endingOf, oneLine } from "./words.js";

/** A failure is usually explained at the end of the output, and its first error at the start. */
const OUTPUT_START = 1500;
const OUTPUT_END = 4500;
const MOST_NAMED = 5;

export function failureMessage(failed: readonly CheckedCommand[], work: Implementation): string {
  const results = failed.map((entry) => {
    const expects = entry.expects ? ` The plan expects: ${entry.expects}` : "";
    const scripts =
      entry.changedScripts.length > 0 ? ` Changed since the approval: ${entry.changedScripts.join(", ")}.` : "";
    const result =
      entry.lastResult === "unclear" ? "Verification did not show what is expected" : "Verification failed";
    return `${result}: \`${entry.command}\` (${endingOf(entry)}).${expects}${scripts}\n${fenced(entry.run?.output ?? "")}`;
  });
  const request =
    "Fix the cause. Do not weaken the tests or the script to make it pass. If it cannot be fixed within the plan, say why.";
  return paragraphs(...results, `${request} ${notApproved(work)}`.trimEnd());
}

/** The result of a report on a step. */
export function reportReply({ step, status }: ProgressReport, work: Implementation, verdict: Verdict): string {
  const open = openSteps(work);
  const next = open.length > 0 ? `Open steps: ${numbersOf(open)}.` : lastRequest(work, verdict);
  return `${capitalized(nameOfSteps(work, step))} is ${status}. ${next}`;
}

/** A command that has passed is not asked for again. The plan may describe checks that we could not read as commands. */
function lastRequest(work: Implementation, { commands }: Verdict): string {
  const due = commands.filter(({ isDue }) => isDue);
  const left = due.flatMap(({ command, status }) => (status === "passed" ? [] : `\`${command}\``));
  const hasPassed = due.length > 0 && left.length === 0;
  const which = left.length > 0 ? ` (${left.join(", ")})` : "";
  if (laterSteps(work).length === 0) {
    return hasPassed
      ? "No step is open, and the verification passed."
      : `No step is open: run the plan's verification${which}.`;
  }
  const request = hasPassed ? "stop" : `run its verification${which}, and stop`;
  return `The approved part is finished: ${request}. ${notApproved(work)}`;
}

/** One line that asks for a reason or a correction. */
export function departureLine(files: readonly CheckedFile[], work: Implementation): string {
  const facts = [...new Set(files.map((file) => factOf(file, work)))].map((fact) => {
    const paths = files.filter((file) => factOf(file, work) === fact).map(({ path }) => oneLine(path));
    const more = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "";
    return `${paths.slice(0, MOST_NAMED).join(", ")}${more} ${paths.length === 1 ? "is" : "are"} ${fact}.`;
  });
  const where = openSteps(work).length > 0 ? "in the note of your next plan_progress" : "in your reply";
  return `Plan check: ${facts.join(" ")} Correct that, or name the file and give your reason ${where}.`;
}

export function laterFileRefusal(path: string, steps: readonly number[], work: Implementation): string {
  return `Nothing was changed: ${oneLine(path)} belongs to ${nameOfSteps(work, steps[0])}, which is not approved yet. ${stopAtPart(work)}`;
}

function factOf({ status, isRuledOut, steps }: CheckedFile, work: Implementation): string {
  if (status === "ahead") return `for ${nameOfSteps(work, steps[0])}, which is not approved yet`;
  if (status === "not_in_plan") return isRuledOut ? "ruled out by the plan" : "not in the plan";
  const done = work.steps.filter(({ number, status }) => status === "done" && steps.includes(number));
  return `unchanged, although named by ${done.length > 0 ? stepsNamed(done) : "the plan"}`;
}

function fenced(output: string): string {
  const isLong = output.length > OUTPUT_START + OUTPUT_END;
  const kept = isLong ? `${output.slice(0, OUTPUT_START)}\n[…]\n${output.slice(-OUTPUT_END)}` : output;
  const longest = (kept.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${wellFormed(kept.trimEnd()) || "(no output)"}\n${fence}`;
}
