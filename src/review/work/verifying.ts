import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { LiveWork } from "../../work/live-work.js";
import { failureMessage } from "../../work/report/for-the-model.js";
import { verificationAsText } from "../../work/report/text.js";
import type { CheckedCommand, Verdict } from "../../work/verdict/verdict.js";
import { type FlowContext, lines, STAY } from "../decide/flow.js";
import type { Outcome } from "../kit/host.js";
import type { Handler, ScreenContext } from "../kit/screen.js";

export const VERIFY_TITLE = "Run the plan's verification?";
export const VERIFY_TEXT = "These run in your project, with your permissions:";

/** Throws unless there is something to run now. */
export function dueCommands(session: PlanSession, { verdict }: LiveWork): string[] {
  if (session.isRunning) throw new Refusal("The model is still working. Verify once it has finished.");
  if (session.work && !session.work.scope) {
    throw new Refusal("This plan was approved with an earlier release, whose approvals cover no commands.");
  }
  const due = verdict.commands.filter(({ isDue }) => isDue).map(({ command }) => command);
  if (due.length === 0) throw new Refusal("The plan names no command that verifies the approved steps.");
  return due;
}

/** For a front end that has only menus. */
export async function verifyFlow(
  { session, prompter }: FlowContext,
  work: LiveWork,
  signal?: AbortSignal,
): Promise<Outcome> {
  const commands = dueCommands(session, work);
  const options = { cancel: "Cancel", run: "Run" };
  if ((await prompter.choose({ title: VERIFY_TITLE, text: lines(VERIFY_TEXT, ...commands), options })) !== "run")
    return STAY;
  await work.verify(commands, { signal });
  return { kind: "closed", notice: verificationAsText(work.verdict) };
}

export function isFailure({ status }: CheckedCommand): boolean {
  return status === "failed" || status === "unclear";
}

/** The result to look at first. */
export function worstOf(commands: readonly CheckedCommand[]): CheckedCommand | undefined {
  return commands.find(({ status }) => status === "failed") ?? commands.find(isFailure);
}

/** Says that an unclear result is what the plan expects, or takes that back. */
export function tickResult({ session }: ScreenContext, result: CheckedCommand | undefined): Handler | undefined {
  if (!result || (result.status !== "unclear" && !(result.status === "passed" && result.isTicked))) return undefined;
  return () => session.dispatch({ type: "ticked", text: result.command, isTicked: !result.isTicked });
}

/**
 * Sends all that failed to the model, with any unsent comments. Absent if nothing did.
 * An unclear result may be just right, so it goes only if it is the one that the person has `chosen`.
 */
export function sendFailures(context: ScreenContext, { commands }: Verdict, chosen?: string): Handler | undefined {
  const { session } = context;
  const { work } = session;
  const failed = commands.filter((each) => each.status === "failed" || (each.command === chosen && isFailure(each)));
  if (!work || failed.length === 0) return undefined;
  return () => {
    const text = failureMessage(failed, work);
    context.finish({ kind: "feedback", message: session.composeFeedback(text), text });
  };
}
