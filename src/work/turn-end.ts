// The end of the model's turn: the verdict, and the closed loop of verifying and sending a failure back.
import { paragraphs } from "../core/messages.js";
import type { PlanSession } from "../core/session.js";
import type { Implementation } from "../core/state.js";
import { undoNews } from "../core/work-messages.js";
import type { Gauge } from "./gauge.js";
import type { Verifying } from "./live-work.js";
import { failureMessage } from "./report/for-the-model.js";
import { type VerdictLine, verdictLine } from "./report/verdict-line.js";
import type { Supervisor } from "./supervisor.js";
import { type CheckedCommand, isLeftToDo, type Verdict } from "./verdict/verdict.js";
import type { Verifier } from "./verifier.js";

/** How often a failure is sent back for one approval. */
const MOST_REPAIRS = 3;
/** A question may be followed by its options, so the mark need not be the last character. */
const QUESTION = /\S\?[*_)"”]*(\s|$)|[？؟]/;
const CLOSING_LENGTH = 600;

export interface Turn {
  /** The model's last message. */
  readonly lastWords?: string;
  /** Whether the person stopped the model, or it failed. */
  readonly isAborted?: boolean;
  /** False where no command may start, as when nobody could stop it. */
  readonly mayVerify?: boolean;
  /** Whether the host knows that the turn was about the plan. */
  readonly isOnPlan?: boolean;
  /** Ends a slow checkpoint. */
  readonly signal?: AbortSignal;
  readonly verifying?: Verifying;
}

export interface TurnResult {
  readonly verdict: Verdict;
  readonly summary: VerdictLine;
  /** The summary's text, if it is news to the person. */
  readonly line?: string;
  /** Whether files changed during this turn. */
  readonly hasChanges: boolean;
  /** Whether the host said so, a file changed that the plan speaks of, or the verification ran. */
  readonly isOnPlan: boolean;
  /** What became of a failure in the closed loop, as a sentence for the person. */
  readonly loop?: string;
  /** The message that sends a failure back to the model. */
  readonly repair?: string;
}

interface Parts {
  readonly session: PlanSession;
  readonly gauge: Gauge;
  readonly supervisor: Supervisor;
  readonly verifier: Verifier;
}

/** What a turn did, as far as it decides whether the verification runs. */
interface Ending {
  readonly found: Verdict;
  readonly hasChanges: boolean;
  /** Whether the host says so, or a file changed that the plan speaks of. */
  readonly isOnPlan: boolean;
  readonly isUnfinished: boolean;
  readonly asks: boolean;
}

export async function endTurn({ session, gauge, supervisor, verifier }: Parts, turn: Turn): Promise<TurnResult> {
  const { lastWords = "", isAborted = false, mayVerify = true } = turn;
  const found = await gauge.refresh({}, turn.signal);
  const changed = await gauge.changedThisTurn();
  supervisor.takeReasons(lastWords);

  const { work } = gauge;
  const ending: Ending = {
    found,
    hasChanges: changed.length > 0,
    isOnPlan: turn.isOnPlan || speaksOfAny(found, changed),
    // Without reports, a step that names no file can never be seen to be done.
    isUnfinished: found.steps.some((step) => isLeftToDo(step) && (step.source === "model" || step.files.length > 0)),
    asks: QUESTION.test(lastWords.slice(-CLOSING_LENGTH)),
  };
  const commands = work.verifies && mayVerify && !isAborted ? commandsToRun(ending, work) : [];
  const ranAll = commands.length > 0 && (await verifier.run(commands, turn.verifying));

  const { verdict } = gauge;
  const summary = verdictLine(verdict, { isUnderWay: ending.isUnfinished && (ending.asks || isAborted) });
  const result: TurnResult = {
    verdict,
    summary,
    line: work.isRepairing || summary.text !== work.lastTurn?.line ? summary.text : undefined,
    hasChanges: ending.hasChanges,
    isOnPlan: ending.isOnPlan || commands.length > 0,
  };
  if (!session.work) return result;
  session.dispatch({ type: "turn_ended", line: summary.text, checkpoint: verdict.to });

  const failed = verdict.commands.filter(({ isDue, status }) => isDue && status === "failed");
  if (!ranAll || failed.length === 0) return result;
  if (work.repairs >= MOST_REPAIRS) {
    return { ...result, loop: `It was sent back ${MOST_REPAIRS} times, and is now left to you.` };
  }
  session.dispatch({ type: "repair_asked" });
  return {
    ...result,
    loop: `Sent back to the model (${work.repairs + 1} of ${MOST_REPAIRS}).`,
    repair: paragraphs(undoNews(gauge.work), failureMessage(failed, gauge.work)),
  };
}

function commandsToRun(ending: Ending, work: Implementation): string[] {
  if (waitsForPerson(ending, work)) return [];
  const unproven = ending.found.commands.filter(({ isDue, status }) => isDue && status !== "passed");
  return isWorthVerifying(ending, work, unproven) ? unproven.map(({ command }) => command) : [];
}

/** A failure that is sent back would answer in the person's place. */
function waitsForPerson({ found, asks, isUnfinished, hasChanges }: Ending, { isRepairing }: Implementation): boolean {
  if (found.steps.some(({ state }) => state === "blocked")) return true;
  return asks && (isUnfinished || (isRepairing && !hasChanges));
}

function isWorthVerifying(ending: Ending, work: Implementation, unproven: readonly CheckedCommand[]): boolean {
  const { found, hasChanges, isOnPlan, isUnfinished } = ending;
  if (work.isRepairing) return true;
  // Once the plan has passed, other work in the same session does not start its commands again.
  const hasPassed = !isUnfinished && unproven.every(({ run, isTicked }) => isTicked || run?.exitCode === 0);
  if (hasChanges && (isOnPlan || !hasPassed)) return true;
  // The last step may be reported in a turn that changes nothing.
  if (isUnfinished || !isBegun(found) || unproven.every(({ run }) => run)) return false;
  return verdictLine(found).text !== work.lastTurn?.line;
}

function isBegun({ steps, files }: Verdict): boolean {
  return steps.some(({ source }) => source === "model") || files.some(({ change }) => change);
}

function speaksOfAny({ files }: Verdict, paths: readonly string[]): boolean {
  const unnamed = new Set(
    files.flatMap((file) => (file.status === "not_in_plan" && !file.isRuledOut ? file.path : [])),
  );
  return paths.some((path) => !unnamed.has(path));
}
