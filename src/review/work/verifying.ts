import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { LiveWork } from "../../work/live-work.js";
import { failureMessage } from "../../work/report/for-the-model.js";
import { verificationAsText } from "../../work/report/text.js";
import type { CheckedCommand } from "../../work/verdict/verdict.js";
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

/** Sends these results to the model, with any unsent comments. Absent if there are none. */
export function sendFailures(context: ScreenContext, failed: readonly CheckedCommand[]): Handler | undefined {
  const { session } = context;
  const { work } = session;
  if (!work || failed.length === 0) return undefined;
  return () => {
    const text = failureMessage(failed, work);
    context.finish({ kind: "feedback", message: session.composeFeedback(text), text });
  };
}
