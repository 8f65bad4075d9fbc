import { unsentOnWork } from "../../core/implementation.js";
import { plural } from "../../core/plan-text.js";
import type { Outcome } from "../host.js";
import { type FlowContext, lines, STAY } from "./flow.js";

/** One key must not end the check for good. */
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
