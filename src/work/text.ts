import { approvedRevision, hasReports, numbersOf, openSteps, stepCount } from "../core/implementation.js";
import { plural, titleOf } from "../core/plan-text.js";
import type { Implementation } from "../core/state.js";
import type { WorkCheck } from "./check.js";
import type { CheckedFile, FileStatus } from "./files.js";

export const STATUS_WORDS: Record<FileStatus, string> = {
  not_in_plan: "not in the plan",
  not_touched: "not touched",
  changed: "changed",
};

/** A file's name may hold a line break, which must not pass for a second file. */
export function oneLine(path: string): string {
  return path.replaceAll("\n", "␊");
}

export function kindOf({ change }: CheckedFile): string {
  return change?.from ? `renamed from ${oneLine(change.from)}` : (change?.kind ?? "");
}

export function filesAsText(files: readonly CheckedFile[]): string {
  const lines = files.map((file) => {
    const about = file.change ? kindOf(file) : `line ${(file.line ?? 0) + 1} of the plan`;
    return `${STATUS_WORDS[file.status].padEnd(17)}${oneLine(file.path)} (${about})`;
  });
  return lines.join("\n") || "No file has changed.";
}

export const NO_REPORTS = "The model has not reported on any step.";

export function checkAsText(implementation: Implementation, { files, limit }: WorkCheck): string {
  const { number, text } = approvedRevision(implementation);
  const { steps } = implementation;
  const stepLines = steps.flatMap(({ number, title, status, note, files }) => [
    `${(status ?? "not reported").padEnd(17)}${number}. ${title}`,
    ...[note && `note: ${note}`, files.length > 0 && `edited: ${files.map(oneLine).join(", ")}`].flatMap((line) =>
      line ? " ".repeat(20) + line : [],
    ),
  ]);
  const reported = hasReports(implementation) ? `${stepCount(implementation)}, as the model reports:` : NO_REPORTS;
  return [
    `${titleOf(text)} · revision ${number}`,
    steps.length > 0 && [reported, ...stepLines].join("\n"),
    ["Files, as measured since the handoff:", filesAsText(files), ...(limit ? [limit] : [])].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** One line on open steps and unplanned files. If the model has reported on no step, none is called open. */
export function leftOverLine(implementation: Implementation, { files }: WorkCheck): string | undefined {
  const open = hasReports(implementation) ? openSteps(implementation) : [];
  const strays = files.filter(({ status }) => status === "not_in_plan");
  const names = [...strays.slice(0, 2).map(({ path }) => oneLine(path)), ...(strays.length > 2 ? ["…"] : [])];
  const blocked = open.filter(({ status }) => status === "blocked");
  const waiting = open.filter(({ status }) => status !== "blocked");
  const stepNames = [blocked.length > 0 && `${numbersOf(blocked)} blocked`, numbersOf(waiting)].filter(Boolean);
  const parts = [
    open.length > 0 && `${plural(open.length, "step")} open (${stepNames.join("; ")})`,
    strays.length > 0 && `${plural(strays.length, "file")} not in the plan (${names.join(", ")})`,
  ].filter(Boolean);
  return parts.length > 0 ? `${parts.join(", ")}.` : undefined;
}
