import { FEEDBACK_FIELD, unfinishedComments } from "../../core/drafts.js";
import { unsentOnWork } from "../../core/implementation.js";
import { plural } from "../../core/plan-text.js";
import type { Implementation } from "../../core/state.js";
import { capitalized, stepsNamed } from "../../core/step-names.js";
import {
  type CheckedCommand,
  type CheckedFile,
  type CheckedStep,
  isLeftToDo,
  type Verdict,
} from "../verdict/verdict.js";
import { endingOf, NAMES_NONE, oneLine, STATUS_WORDS, someOf } from "./words.js";

export interface VerdictPart {
  readonly text: string;
  /** Only what we measured is ever `good`. */
  readonly tone: "good" | "warning" | "plain";
}

export interface VerdictLine {
  readonly parts: readonly VerdictPart[];
  readonly text: string;
  readonly needsAttention: boolean;
}

const LONGEST_COMMAND = 40;

/**
 * Such as "Steps 1–2 done · npm test failed · 1 file not in the plan (notes.txt)". While the work `isUnderWay`, as when
 * the model has stopped to ask, what is merely not done yet is no cause for a warning.
 */
export function verdictLine(verdict: Verdict, { isUnderWay = false } = {}): VerdictLine {
  const shown = isUnderWay ? soFar(verdict) : verdict;
  const steps = stepParts(shown.steps, isUnderWay ? "plain" : "warning");
  const [first, ...rest] = [
    ...(steps.length > 0 ? steps : changeParts(shown)),
    ...commandParts(shown),
    ...fileParts(shown),
  ];
  // A command keeps its case.
  const isCommand = steps.length === 0 && !/^(no |the )/.test(first?.text ?? "");
  const parts = first ? [isCommand ? first : { ...first, text: capitalized(first.text) }, ...rest] : [];
  return {
    parts,
    text: parts.map(({ text }) => text).join(" · "),
    needsAttention: parts.some(({ tone }) => tone === "warning"),
  };
}

/** What the person should know before they close the plan. */
export function outstanding(verdict: Verdict, work: Implementation): string[] {
  const failed = verdict.commands.filter(({ lastResult }) => lastResult === "failed");
  const unproven = verdict.commands.filter(
    (each) => each.isDue && each.lastResult !== "failed" && ["not_run", "stale"].includes(each.status),
  );
  const unclear = verdict.commands.filter(({ isDue, status }) => isDue && status === "unclear");
  const unsent = unsentOnWork(work).length;
  const unfinished = unfinishedComments(work.round);
  const parts = [...scriptParts(verdict), ...stepParts(verdict.steps), ...fileParts(verdict)];
  const warnings = parts.filter(({ tone }) => tone === "warning");
  const later = verdict.steps.filter(({ state }) => state === "not_due");
  return [
    ...failed.map(({ command, status }) => `${short(command)} failed${status === "stale" ? " when it last ran" : ""}`),
    ...unproven.map(({ command, run }) => `${short(command)} not run${run ? " since the files changed" : ""}`),
    ...unclear.map(({ command }) => `${short(command)} unclear`),
    ...warnings.map(({ text }) => text),
    ...(later.length > 0 ? [`${named(later)} not approved yet`] : []),
    ...(unsent > 0 ? [`${plural(unsent, "comment")} not sent`] : []),
    ...(unfinished > 0 ? [plural(unfinished, "unfinished comment")] : []),
    ...(work.round.drafts[FEEDBACK_FIELD] ? ["feedback not sent"] : []),
  ];
}

function soFar(verdict: Verdict): Verdict {
  return {
    ...verdict,
    files: verdict.files.filter(({ status }) => status !== "not_touched"),
    commands: verdict.commands.filter(({ status }) => status === "failed"),
    manualChecks: [],
  };
}

function stepParts(steps: readonly CheckedStep[], openTone: VerdictPart["tone"] = "warning"): VerdictPart[] {
  const group = (words: string, tone: VerdictPart["tone"], test: (step: CheckedStep) => boolean): VerdictPart[] => {
    const some = steps.filter(test);
    return some.length > 0 ? [{ text: `${named(some)} ${words}`, tone }] : [];
  };
  const isDone = ({ state, doubts }: CheckedStep): boolean => state === "done" && doubts.length === 0;
  const unchanged = [...new Set(steps.flatMap(({ doubts }) => doubts))];
  return [
    ...group("done", "plain", (step) => isDone(step) && step.source !== "files"),
    ...group("done, judging by the files", "plain", (step) => isDone(step) && step.source === "files"),
    ...group(`doubtful (${someOf(unchanged)} unchanged)`, "warning", ({ doubts }) => doubts.length > 0),
    ...group("skipped", "warning", ({ state }) => state === "skipped"),
    ...group("blocked", "warning", ({ state }) => state === "blocked"),
    // Without reports, what is left shows as files that were not touched.
    ...group("open", openTone, (step) => isLeftToDo(step) && step.source === "model"),
  ];
}

function changeParts({ files, limit }: Verdict): VerdictPart[] {
  const count = files.filter(({ change, status }) => change && status !== "other_commits").length;
  if (count === 0 && limit !== undefined) return [];
  return [{ text: count === 0 ? "no file changed" : `${plural(count, "file")} changed`, tone: "plain" }];
}

function commandParts(verdict: Verdict): VerdictPart[] {
  const { commands, manualChecks } = verdict;
  const due = commands.filter(({ isDue }) => isDue);
  const group = (status: CheckedCommand["status"], words: string, tone: VerdictPart["tone"]): VerdictPart[] => {
    const some = due.filter((each) => each.status === status);
    const [first] = some;
    if (!first) return [];
    const ending = status === "unclear" && some.length === 1 ? ` (${endingOf(first)})` : "";
    return [
      { text: `${some.length === 1 ? short(first.command) : plural(some.length, "command")} ${words}${ending}`, tone },
    ];
  };
  const hasEvidence = due.some(({ status }) => status !== "not_run" && status !== "stale");
  const hadFailed = due.some((each) => each.status === "stale" && each.lastResult === "failed");
  const scripts = scriptParts(verdict);
  const isMeasured = scripts.length === 0 && !due.some(({ isTicked }) => isTicked);
  const unticked = manualChecks.filter(({ isDue, isTicked }) => isDue && !isTicked).length;
  return [
    ...group("failed", "failed", "warning"),
    ...group("passed", "passed", isMeasured ? "good" : "plain"),
    ...group("unclear", "unclear", "warning"),
    ...group("stale", `stale (${hadFailed ? "failed, and " : ""}files changed since)`, "warning"),
    ...group("not_run", hasEvidence ? "not run" : "not run, so no evidence that it works", "warning"),
    ...scripts,
    ...part(unticked > 0 && `${plural(unticked, "manual check")} left`, "plain"),
    ...part(due.length === 0 && unticked === 0 && "not verified", "plain"),
  ];
}

function scriptParts({ commands }: Verdict): VerdictPart[] {
  const scripts = [...new Set(commands.flatMap(({ isDue, changedScripts }) => (isDue ? changedScripts : [])))];
  return part(scripts.length > 0 && `script changed: ${someOf(scripts)}`, "warning");
}

function fileParts({ files, steps, namesNone, limit, worktree }: Verdict): VerdictPart[] {
  const doubted = new Set(steps.flatMap(({ doubts }) => doubts));
  const alarms = files.filter(({ isAlarm, path }) => isAlarm && !doubted.has(path));
  const wordsOf = ({ status, isRuledOut }: CheckedFile): string => {
    if (isRuledOut) return "ruled out by the plan";
    return status === "unknown" ? "not measured" : STATUS_WORDS[status];
  };
  const groups = [...new Set(alarms.map(wordsOf))].flatMap((words) => {
    const some = alarms.filter((file) => wordsOf(file) === words);
    const cause = some[0]?.status === "unknown" ? `: ${some[0].reason}` : "";
    return part(`${plural(some.length, "file")} ${words} (${someOf(some.map(({ path }) => path))}${cause})`, "warning");
  });
  const hasUnaccepted = files.some(({ status, isAccepted }) => status === "not_in_plan" && !isAccepted);
  return [
    ...groups,
    ...part(namesNone && hasUnaccepted && NAMES_NONE, "warning"),
    ...part(limit?.replace(/\.$/, ""), "warning"),
    ...part(worktree && `checked in the worktree ${oneLine(worktree)}`, "plain"),
  ];
}

function part(text: string | false | undefined, tone: VerdictPart["tone"]): VerdictPart[] {
  return text ? [{ text, tone }] : [];
}

function named(steps: readonly CheckedStep[]): string {
  return stepsNamed(steps, "–");
}

function short(command: string): string {
  const letters = [...oneLine(command)];
  return letters.length > LONGEST_COMMAND ? `${letters.slice(0, LONGEST_COMMAND - 1).join("")}…` : letters.join("");
}
