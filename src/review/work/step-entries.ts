import type { Scope } from "../../core/scope.js";
import { phrase, span } from "../../text/phrase.js";
import { STATUS_WORDS, stateOf } from "../../work/report/words.js";
import type { CheckedFile, CheckedStep, StepFile } from "../../work/verdict/verdict.js";
import { titleOfStep } from "../decide/scope-words.js";
import { columns, type Entry, type Look, NOT_DUE, quiet, type Style, signOf, sizeOf } from "./entry.js";

/** Green is kept for what we measured, so a step that is said to be done has none. */
const STEP_LOOKS: Record<CheckedStep["state"], Look> = {
  done: ["✓", "accent"],
  started: ["▸", "accent"],
  skipped: ["–", "warning"],
  blocked: ["✗", "removed"],
  open: ["○", "quiet"],
  not_due: NOT_DUE,
};

/** Each step with its files, under the name of its phase. */
export function stepEntries(steps: readonly CheckedStep[], phases: Scope["phases"], style: Style): Entry[] {
  const headCells = steps.reduce((most, step) => Math.max(most, headOf(step).length), 0);
  return steps.flatMap((step, index) => {
    const entries = entriesOfStep(step, headCells, style);
    const isFirstOfPhase = step.phase !== steps[index - 1]?.phase;
    if (!isFirstOfPhase) return entries;
    const phase = phases[step.phase ?? -1];
    const name = phase ? [phase.label, titleOfStep(phase)].filter(Boolean).join(": ") : "Further steps";
    return [{ key: `phase:${step.number}`, heading: "phase", words: phrase(name) }, ...entries];
  });
}

/** Such as "Step 2 done". */
function headOf(step: CheckedStep): string {
  const isTicked = step.source === "plan" && step.doubts.length === 0;
  return `${step.label} ${isTicked ? "ticked in the plan" : stateOf(step)}`;
}

function entriesOfStep(step: CheckedStep, headCells: number, style: Style): Entry[] {
  const { number, state, note, doubts, files } = step;
  const title = titleOfStep(step);
  const look: Look = doubts.length > 0 ? ["!", "warning"] : STEP_LOOKS[state];
  const entry: Entry = {
    key: `step:${number}`,
    step,
    needsAttention: state === "blocked",
    lead: signOf(look),
    head: span(look[1], `${headOf(step).padEnd(headCells)}  `),
    words: phrase(state === "not_due" ? quiet(title) : title),
    details: [style.claimed(note)],
  };
  const own = files.filter(({ file }) => !isListedAbove(file));
  return [entry, ...own.map((file) => fileEntry(file, entry.key, 4, style))];
}

/** A file that is not touched is above too, but stays with its step, since it is why that is doubtful. */
function isListedAbove({ status, isAlarm, isAccepted }: CheckedFile): boolean {
  return status === "unknown" || ((status === "not_in_plan" || status === "ahead") && (isAlarm || isAccepted === true));
}

export function fileEntry({ file, lines, isEarly }: StepFile, within: string, indent: number, style: Style): Entry {
  const { path, status, reason, isAlarm } = file;
  const name = style.named(path, indent);
  const state =
    status === "related" ? `related: ${reason}` : status !== "changed" && status !== "not_due" && STATUS_WORDS[status];
  return {
    key: `${within}:${path}`,
    file,
    lead: " ".repeat(indent),
    words: columns(
      file.change && status !== "related" ? name : quiet(name),
      sizeOf(file, lines, style),
      state && span(isAlarm ? "warning" : "quiet", state),
      isEarly && span("warning", "changed before its step"),
    ),
  };
}
