// The end of the model's turn: the verdict, and the closed loop of verifying and sending a failure back.
import { paragraphs } from "../core/messages.js";
import type { PlanSession } from "../core/session.js";
import { undoNews } from "../core/work-messages.js";
import type { Gauge } from "./gauge.js";
import type { Verifying } from "./live-work.js";
import { failureMessage } from "./report/for-the-model.js";
import { type VerdictLine, verdictLine } from "./report/verdict-line.js";
import type { Supervisor } from "./supervisor.js";
import type { CheckedStep, Verdict } from "./verdict/verdict.js";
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
  /** Whether any of them is one that the plan speaks of, or the verification ran. */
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

export async function endTurn({ session, gauge, supervisor, verifier }: Parts, turn: Turn): Promise<TurnResult> {
  const { lastWords = "", isAborted = false, mayVerify = true } = turn;
  const found = await gauge.refresh({}, turn.signal);
  const changed = await gauge.changedThisTurn();
  supervisor.takeReasons(lastWords);

  const { lastTurn, verifies, isRepairing, repairs } = gauge.work;
  const hasChanges = changed.length > 0;
  const changesPlan = speaksOfAny(found, changed);
  const isUnfinished = found.steps.some(isOpen);
  const asks = QUESTION.test(lastWords.slice(-CLOSING_LENGTH));
  const isUnderWay = isUnfinished && (asks || isAborted);
  // A failure that is sent back would answer in the person's place.
  const needsPerson =
    isUnderWay || (asks && isRepairing && !hasChanges) || found.steps.some(({ state }) => state === "blocked");

  const unproven = found.commands.filter(({ isDue, status }) => isDue && status !== "passed");
  const hasPassed = !isUnfinished && unproven.every(({ run }) => run?.exitCode === 0);
  const isNewWork = hasChanges && (turn.isOnPlan || changesPlan || !hasPassed);
  const isNewlyFinished =
    !isUnfinished && isBegun(found) && unproven.some(({ run }) => !run) && verdictLine(found).text !== lastTurn?.line;
  const mayLoop = verifies && mayVerify && !isAborted && !needsPerson && unproven.length > 0;
  const isLooping = mayLoop && (isNewWork || isRepairing || isNewlyFinished);
  const commands = unproven.map(({ command }) => command);
  const ranAll = isLooping && (await verifier.run(commands, turn.verifying));

  const { verdict } = gauge;
  const summary = verdictLine(verdict, { isUnderWay });
  const line = isRepairing || summary.text !== lastTurn?.line ? summary.text : undefined;
  const result: TurnResult = { verdict, summary, line, hasChanges, isOnPlan: isLooping || changesPlan };
  if (!session.work) return result;
  session.dispatch({ type: "turn_ended", line: summary.text, checkpoint: verdict.to });

  const failed = verdict.commands.filter(({ isDue, status }) => isDue && status === "failed");
  if (!ranAll || failed.length === 0) return result;
  if (repairs >= MOST_REPAIRS) {
    return { ...result, loop: `It was sent back ${MOST_REPAIRS} times, and is now left to you.` };
  }
  session.dispatch({ type: "repair_asked" });
  return {
    ...result,
    loop: `Sent back to the model (${repairs + 1} of ${MOST_REPAIRS}).`,
    repair: paragraphs(undoNews(gauge.work), failureMessage(failed, gauge.work)),
  };
}

/** Without reports, a step that names no file can never be seen to be done. */
function isOpen({ state, source, files, isOptional }: CheckedStep): boolean {
  return (state === "open" || state === "started") && !isOptional && (source === "model" || files.length > 0);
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
