import type { Parts } from "./parts.js";
import { carryOut, review } from "./review/outcomes.js";

/** What follows a run: the plan is ready again, a finalization turn ends, or the review opens. */
export function afterRun(parts: Parts, runAsCommand: (input: string) => Promise<void>): void {
  const { planner, conversation, finalization, reviewer } = parts;
  const { session, settings } = planner;
  const arrival = conversation.takeArrival();
  const grant = finalization.end();
  // Pi waits for this hook, so whatever waits for the person runs apart from it.
  const later = (action: () => unknown): void => void setImmediate(() => planner.isLive && planner.attempt(action));

  planner.secureRecords();
  session.runSettled();
  if (session.phase === "off") {
    if (settings.retention !== "keep") session.dispatch({ type: "released" });
    return;
  }
  if (grant) {
    const { notice, step, thenExit } = grant;
    later(() =>
      notice
        ? carryOut(parts, { kind: thenExit ? "exit" : "closed", notice })
        : review(parts, { screen: "publish", path: step.path, thenExit }),
    );
    return;
  }
  if (session.phase !== "ready" || reviewer.isOpen) return;

  const { revision } = session.requirePlan();
  if (planner.mode === "print" && arrival === "tool") printToStdout(`${revision.text}\n`);
  if (planner.mode === "rpc" && arrival)
    planner.tell(`Revision ${revision.number} is ready. /plan review shows it, and /plan implement approves it.`);
  if (planner.mode !== "tui") return;

  hintAtReview(parts);
  if (arrival && settings.autoReview) later(() => !reviewer.wouldInterrupt && runAsCommand("review"));
}

export function hintAtReview({ planner, footer }: Parts): void {
  const { shortcut } = planner.settings;
  const key = shortcut === "none" ? "" : ` or ${shortcut.replace(/\b\w/g, (letter) => letter.toUpperCase())}`;
  footer.hint(`Revision ${planner.session.latest?.number} is ready: /plan${key} opens the review.`);
}

/** Pi prints only an assistant's text, and sends whatever an extension writes to stdout on to stderr. */
function printToStdout(text: string): void {
  Object.getPrototypeOf(process.stdout).write.call(process.stdout, text);
}
