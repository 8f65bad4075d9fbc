import type { CheckedCommand, CheckedFile, CheckedStep, FileStatus } from "../verdict/verdict.js";

export const STATUS_WORDS: Record<FileStatus, string> = {
  not_in_plan: "not in the plan",
  ahead: "ahead of the approval",
  not_touched: "not touched",
  unknown: "unknown",
  changed: "changed",
  related: "related",
  other_commits: "came with other commits",
  not_due: "not due",
};

export const NAMES_NONE = "the plan names none of the changed files";

/** A file's name may hold a line break, which must not pass for a second file. */
export function oneLine(text: string): string {
  return text.replaceAll("\n", "␊");
}

export function kindOf({ change }: CheckedFile): string {
  return change?.from ? `renamed from ${oneLine(change.from)}` : (change?.kind ?? "");
}

export function stateOf({ state, doubts }: CheckedStep): string {
  return doubts.length > 0 ? "doubtful" : state.replace("_", " ");
}

/** Such as "exit code 1". Empty if it was not run. */
export function endingOf({ run }: CheckedCommand): string {
  if (!run) return "";
  return run.exitCode === undefined ? "ended at the time limit" : `exit code ${run.exitCode}`;
}

/** On whose word a result rests, where that is not only our own run. */
export function sourcesOf({ run, isTicked }: CheckedCommand): string[] {
  return [...(run?.by === "model" ? ["run by the model"] : []), ...(isTicked ? ["ticked by you"] : [])];
}

/** The first two, and a sign that there are more. */
export function someOf(names: readonly string[]): string {
  return [...names.slice(0, 2).map(oneLine), ...(names.length > 2 ? ["…"] : [])].join(", ");
}
