import { unsentOnWork } from "../../core/implementation.js";
import type { Destination } from "../../review/kit/host.js";
import { visibleWithTabs } from "../../text/visible.js";
import { verdictLine } from "../../work/report/verdict-line.js";
import type { Report } from "../streams/report.js";
import { EXIT_CODES, resultOf } from "../streams/result.js";
import { showReview } from "../terminal/show-review.js";
import type { Terminal } from "../terminal/terminal.js";
import type { Subject } from "./check-subject.js";

const PRINTED: Destination = {
  target: "current",
  label: "Go on to step 2",
  consequence: "The approval is printed, for you to give to the agent.",
};

/** `plan-review check --review`. It ends as a plan's review does, and closing the plan is what approves the work. */
export async function reviewWork(terminal: Terminal, subject: Subject, json: boolean): Promise<Report> {
  const { session, work, stored } = subject;
  const { outcome, notices } = await showReview(terminal, { session, work, destinations: [PRINTED] });
  const { round, revision } = session.requirePlan();
  const asPlan = resultOf(outcome, round, revision);
  const decision = outcome.kind === "done" ? "approved" : asPlan.decision;
  const message =
    outcome.kind === "approved" ? outcome.handoff.message : outcome.kind === "feedback" && outcome.message;
  const words = outcome.kind === "done" ? verdictLine(work.verdict).text : message;
  const output = json ? `${JSON.stringify({ ...asPlan, decision })}\n` : words ? `${words}\n` : "";
  if (outcome.kind === "done") {
    await work.close();
    stored?.discard();
  }
  return {
    // A program gets the exact bytes, but a terminal must not get a file's escapes.
    output: process.stdout.isTTY ? visibleWithTabs(output) : output,
    exitCode: EXIT_CODES[decision],
    notices: decision === "cancelled" ? [...notices, "Cancelled."] : notices,
    settle(isDelivered) {
      if (isDelivered && message) session.messageStarted(message);
      const hasUnsent = session.work !== undefined && unsentOnWork(session.work).length > 0;
      return hasUnsent ? (stored?.unkept() ?? "Unsent work is kept for next time.") : "";
    },
  };
}
