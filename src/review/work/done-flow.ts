import { outstanding } from "../../work/report/verdict-line.js";
import type { Verdict } from "../../work/verdict/verdict.js";
import { type FlowContext, lines, STAY } from "../decide/flow.js";
import type { Outcome } from "../kit/host.js";

/** Asks before closing the plan, because closing deletes its checkpoints and cannot be undone. */
export async function doneFlow({ session, prompter }: FlowContext, verdict: Verdict): Promise<Outcome> {
  const left = [
    ...(session.isRunning ? ["the model is still working"] : []),
    ...(session.work ? outstanding(verdict, session.work) : []),
  ];
  const choice = await prompter.choose({
    title: "Close the plan?",
    text: lines(
      left.length > 0 && "Still outstanding:",
      ...left.map((each) => `  ${each}`),
      "Closing ends the check, and changes can no longer be undone from it.",
    ),
    options: { stay: "Keep it open", close: left.length > 0 ? "Close it anyway" : "Close the plan" },
    startOn: left.length > 0 ? "stay" : "close",
  });
  return choice === "close" ? { kind: "done" } : STAY;
}
