// The check where there is no screen.
import { approvedRevision } from "../../core/implementation.js";
import { paragraphs } from "../../core/messages.js";
import { titleOf } from "../../core/plan-text.js";
import type { Implementation } from "../../core/state.js";
import type { CheckedCommand, CheckedFile, CheckedStep, StepFile, Verdict } from "../verdict/verdict.js";
import { verdictLine } from "./verdict-line.js";
import { endingOf, kindOf, oneLine, STATUS_WORDS, sourcesOf, stateOf } from "./words.js";

const COLUMN = 17;

export function checkAsText(work: Implementation, verdict: Verdict): string {
  const { number, text } = approvedRevision(work);
  const isReported = verdict.steps.some(({ source }) => source === "model");
  return paragraphs(
    `${titleOf(text)} · revision ${number}\n${verdictLine(verdict).text}`,
    section("Verification, as measured:", verificationAsText(verdict)),
    section(
      `Steps, ${isReported ? "as the model reports" : "judging by their files"}:`,
      verdict.steps.flatMap(stepLines).join("\n"),
    ),
    section("Files, as measured since the approval:", filesAsText(verdict)),
  );
}

export function filesAsText({ files, limit }: Verdict): string {
  const column = files.reduce((widest, { status }) => Math.max(widest, STATUS_WORDS[status].length + 2), COLUMN);
  return (
    [...files.flatMap((file) => fileLines(file, column)), ...(limit ? [limit] : [])].join("\n") ||
    "No file has changed."
  );
}

/** Empty if the plan has no verification. */
export function verificationAsText({ commands, manualChecks }: Verdict): string {
  const manual = manualChecks.map(({ text, isDue, isTicked }) =>
    row(isTicked ? "ticked" : isDue ? "by hand" : "not due", text),
  );
  return [...commands.flatMap(commandLines), ...manual].join("\n");
}

function commandLines(entry: CheckedCommand): string[] {
  const { command, status, isDue, expects, run, changedScripts } = entry;
  const ending = run && ` (${[endingOf(entry), ...sourcesOf(entry)].join(", ")})`;
  return [
    row(isDue || run ? status.replace("_", " ") : "not due", command + (ending ?? "")),
    ...detail("the plan expects", expects),
    ...detail("script changed", changedScripts.join(", ")),
  ];
}

function stepLines(step: CheckedStep): string[] {
  const edited = step.files.filter(({ file }) => file.change).map(stepFileText);
  return [
    row(stateOf(step), `${step.number}. ${step.title}${step.source === "plan" ? " (ticked in the plan)" : ""}`),
    ...detail("note", step.note),
    ...detail("unchanged", step.doubts.join(", ")),
    ...detail("edited", edited.join(", ")),
  ];
}

function stepFileText({ file, lines, isEarly }: StepFile): string {
  return `${file.path}${lines ? ` +${lines.added} −${lines.removed}` : ""}${isEarly ? " (changed before its step)" : ""}`;
}

function fileLines(file: CheckedFile, column: number): string[] {
  const place = file.line === undefined ? "" : `line ${file.line + 1} of the plan`;
  const about = [file.change ? kindOf(file) : place, file.reason, file.isAccepted && "accepted"].filter(Boolean);
  return [
    row(STATUS_WORDS[file.status], `${file.path} (${about.join("; ")})`, column),
    ...detail("the model says", file.claim, column),
  ];
}

function row(state: string, text: string, column = COLUMN): string {
  return `${state.padEnd(column)}${oneLine(text)}`;
}

function detail(name: string, text: string | undefined, column = COLUMN): string[] {
  return text ? [row("", `   ${name}: ${text}`, column)] : [];
}

function section(heading: string, body: string): string {
  return body && `${heading}\n${body}`;
}
