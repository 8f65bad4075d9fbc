// The result of holding the work against its plan. Every host and every output presents this one value.
import type { FileChange } from "../../core/file-changes.js";
import type { Run, StepStatus } from "../../core/work-events.js";

/** In the order in which files are listed. */
export const FILE_STATUSES = [
  "not_in_plan",
  /** It changed, and only steps that are not approved yet name it. */
  "ahead",
  "not_touched",
  /** It is promised, or was written, and could not be measured. */
  "unknown",
  "changed",
  /** It follows from planned work, or a verification command wrote it. */
  "related",
  "other_commits",
  /** Only steps that are not approved yet promise it. */
  "not_due",
] as const;

export type FileStatus = (typeof FILE_STATUSES)[number];

export interface CheckedFile {
  readonly path: string;
  readonly status: FileStatus;
  /** Missing unless it changed. */
  readonly change?: FileChange;
  /** The steps that name it, or else those during which it changed. */
  readonly steps: readonly number[];
  /** The source line of the plan that names it, from 0. */
  readonly line?: number;
  /** Our own words on why it is related, ruled out or unknown. */
  readonly reason?: string;
  readonly isRuledOut?: boolean;
  /** The model's reason for a departure. */
  readonly claim?: string;
  readonly isAccepted?: boolean;
  /** Whether the person should be warned of it. */
  readonly isAlarm: boolean;
}

export interface StepFile {
  readonly file: CheckedFile;
  /** What changed during this step alone. Missing if that is not known, or if nothing did. */
  readonly lines?: FileChange["lines"];
  /** The step promises it, and it changed before the step began but not during it. */
  readonly isEarly?: boolean;
}

export interface CheckedStep {
  readonly number: number;
  /** Such as "Step 2" or "Phase 2". */
  readonly label: string;
  readonly title: string;
  /** An index into the scope's phases. */
  readonly phase?: number;
  readonly isOptional?: boolean;
  readonly state: StepStatus | "open" | "not_due";
  /** Where `state` comes from: the model's report, a tick in the plan's file, or the measured files. */
  readonly source: "model" | "plan" | "files";
  /** The model's words. */
  readonly note?: string;
  readonly files: readonly StepFile[];
  /** The promised files that did not change, although the step is said to be done. Any makes it doubtful. */
  readonly doubts: readonly string[];
}

export function isLeftToDo({ state, isOptional }: CheckedStep): boolean {
  return (state === "open" || state === "started") && !isOptional;
}

export type CommandStatus = "passed" | "failed" | "unclear" | "stale" | "not_run";

export interface CheckedCommand {
  readonly command: string;
  readonly status: CommandStatus;
  /** None means the plan as a whole. */
  readonly steps: readonly number[];
  /** False if it belongs to steps that are not approved yet. */
  readonly isDue: boolean;
  /** What its last run gave, even if that is stale now. */
  readonly lastResult: CommandStatus;
  /** The plan's words, where it expects something other than exit code 0. */
  readonly expects?: string;
  readonly run?: Run;
  /** Its result was unclear, and counts as passed on the person's word. */
  readonly isTicked: boolean;
  /** What the work changed of the scripts that it runs, such as `"test" in package.json`. */
  readonly changedScripts: readonly string[];
}

export interface ManualCheck {
  readonly text: string;
  readonly steps: readonly number[];
  readonly isDue: boolean;
  readonly isTicked: boolean;
}

export interface Verdict {
  /** The checkpoints that were compared: that of the first approval, and the present. */
  readonly from: string;
  readonly to: string;
  /** The checkpoint of the person's last look at the diff, if the files have changed since. */
  readonly lastLook?: string;
  readonly steps: readonly CheckedStep[];
  readonly files: readonly CheckedFile[];
  readonly commands: readonly CheckedCommand[];
  readonly manualChecks: readonly ManualCheck[];
  /** Files changed, and the plan names none of them. That is said once, and they raise no alarm each. */
  readonly namesNone: boolean;
  /** What could not be measured and why, as a sentence. */
  readonly limit?: string;
  /** The linked worktree that was checked in place of the working folder. */
  readonly worktree?: string;
}
