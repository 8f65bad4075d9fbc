// The end of a turn while a plan is being built: measure the work, then open the check, say a line, or send the model back.
import { undoNews, WORK_FEEDBACK } from "../../core/work-messages.js";
import type { TurnResult } from "../../work/turn-end.js";
import type { TurnEnd } from "../agents/agent.js";
import { FROM_USER, noteFrom } from "../agents/reading.js";
import { causeFor } from "../streams/report.js";
import { commandSettings } from "../terminal/command-settings.js";
import { ask } from "./ask.js";
import { type Call, type Reply, SILENCE } from "./call.js";
import { dropAmendment, setApartOwnChanges, workOf } from "./following.js";
import { markSent, withHistory } from "./history.js";
import type { Following } from "./memory.js";
import { forModel, fromUser, furtherPart } from "./messages.js";

/** Claude Code drops the ninth message in a row, and Codex would go on for ever. */
const MOST_IN_A_ROW = 8;
const PAUSED = `The model was sent back ${MOST_IN_A_ROW} times in a row, so the check waits for your next prompt.`;
const HOW_TO_OPEN = "To see the work: plan-review check --review";
const ENDING_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;

/** How the turn goes on. `message` starts the model again; `text` is the part of it that the person typed. */
interface Step {
  readonly awaits?: Following["awaits"];
  readonly line?: string;
  readonly message?: string;
  readonly text?: string;
}

export async function endTurn(call: Call, turn: TurnEnd): Promise<Reply> {
  const { following, history } = call.memory;
  if (!following) return SILENCE;
  const { inARow = 0 } = following;
  const isPaused = inARow >= MOST_IN_A_ROW;
  const maySend = !isPaused && !turn.isAborted;
  try {
    const result = await measure(call, turn, maySend);
    if (!result) return SILENCE;
    const { awaits, line, text, ...step } = await nextStep(call, result, maySend);
    const message = step.message ?? (maySend ? onlyNews(await undoneChanges(history)) : undefined);
    const next = { ...following, awaits, inARow: message ? inARow + 1 : 0, isAtRest: !message };
    if (call.memory.following) call.remember({ following: next });
    if (!message) return { answer: { systemMessage: joined(line, isPaused && PAUSED) } };
    if (!result.repair) await setApartOwnChanges(call);
    if (message.includes(FROM_USER)) call.keepCopy(message);
    const answer = { ...turn.sendBack(message), systemMessage: line };
    return { answer, onDelivered: () => markSent(history, { message, text }) };
  } catch (error) {
    return { answer: { systemMessage: `plan-review could not check the work. ${causeFor(error)}` } };
  }
}

async function measure(call: Call, turn: TurnEnd, maySend: boolean): Promise<TurnResult | undefined> {
  const { memory } = call;
  // Esc in the agent ends the hook, and must end a verification command with it.
  const stop = new AbortController();
  const { signal } = stop;
  const abort = (): void => stop.abort();
  for (const name of ENDING_SIGNALS) process.on(name, abort);
  const result = await withHistory(memory.history, ({ session }) => {
    dropAmendment(session);
    // `plan-review check --review` can close the plan too.
    if (session.phase === "off" && !session.work) call.remember({ following: undefined });
    if (!session.work || !commandSettings().values.progress) return undefined;
    const lastWords = noteFrom(turn.said(memory.following?.awaits === "answer" ? WORK_FEEDBACK : undefined));
    session.modelSaid(lastWords);
    const isOnPlan = memory.following?.awaits !== undefined;
    return workOf(session, memory).endTurn({
      lastWords,
      isAborted: turn.isAborted,
      mayVerify: maySend,
      isOnPlan,
      signal,
      verifying: { signal },
    });
  });
  for (const name of ENDING_SIGNALS) process.off(name, abort);
  return signal.aborted ? undefined : result;
}

async function nextStep(
  call: Call,
  { summary, hasChanges, repair, ...result }: TurnResult,
  maySend: boolean,
): Promise<Step> {
  const { awaits } = call.memory.following ?? {};
  // Silence would say that nothing has changed, even if we could not look.
  if (awaits === "changes" && !hasChanges && !repair) return { awaits, line: result.verdict.limit && result.line };
  const line = joined(result.line, result.loop);
  const later = awaits && "turn";
  if (repair) return { awaits: later, line, message: forModel(repair) };
  if (!maySend) return { awaits: later, line };
  if (!awaits) return { line };
  if (!commandSettings().values.autoReview) return { line: line && joined(line, HOW_TO_OPEN) };

  const verdict = await ask(call, { screen: "check", memory: call.memory }).catch(() => undefined);
  switch (verdict?.kind) {
    case undefined:
      return { line: joined(summary.text, result.loop, HOW_TO_OPEN) };
    case "feedback":
      return { awaits: "answer", message: fromUser(verdict.message), text: verdict.text };
    case "approved":
      return { awaits: "changes", message: furtherPart(verdict.notes, await undoneChanges(call.memory.history)) };
    case "undecided":
      if (!verdict.isDone) return { line: joined(verdict.reason, HOW_TO_OPEN) };
      call.remember({ following: undefined });
      return { line: verdict.reason, message: onlyNews(verdict.news) };
  }
}

function undoneChanges(history: string): Promise<string> {
  return withHistory(history, ({ session: { work } }) => (work ? undoNews(work) : ""));
}

/** Not every agent lets a hook add to the person's next prompt, so the model hears of an undo at once. */
function onlyNews(news: string | undefined): string | undefined {
  return news ? fromUser(`${news} There is nothing else to do now.`) : undefined;
}

function joined(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
