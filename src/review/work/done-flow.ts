import { unsentOnWork } from "../../core/implementation.js";
import { plural } from "../../core/plan-text.js";
import { type FlowContext, lines, STAY } from "../decide/flow.js";
import type { Outcome } from "../kit/host.js";

/** Asks before closing the plan, because closing deletes the snapshot and cannot be undone. */
export async function doneFlow({ session, prompter }: FlowContext): Promise<Outcome> {
  const unsent = session.handedOff ? unsentOnWork(session.handedOff).length : 0;
  const choice = await prompter.choose({
    title: "Close the plan?",
    text: lines(
      "The work is then no longer followed or checked. /plan show still opens the plan.",
      unsent > 0 && `${plural(unsent, "comment")} will not be sent.`,
    ),
    options: { close: "Close the plan", stay: "Back to the check" },
  });
  return choice === "close" ? { kind: "done" } : STAY;
}
