import { STEP_STATUSES } from "../../core/events.js";
import { openSteps, stepCount } from "../../core/implementation.js";
import { formatSteps } from "../../core/messages.js";
import { wellFormed } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { WorkTracker } from "../work/tracker.js";
import type { PlanTool } from "./define-tool.js";

const LONGEST_NOTE = 1000;

export function progressTool(session: PlanSession, work: WorkTracker): PlanTool {
  return {
    name: "plan_progress",
    subject: ({ step, status }) => `step ${step ?? ""} ${status ?? ""}`,
    run(input) {
      const steps = work.current?.steps;
      if (!steps) throw new Refusal("No approved plan is being implemented, so this tool does nothing.");
      if (steps.length === 0) throw new Refusal("The plan has no numbered steps, so there is nothing to report.");
      const step = steps.find(({ number }) => number === input.step);
      if (!step) throw new Refusal(`The plan has no step ${input.step}. Its steps are:\n${formatSteps(steps)}`);
      const status = STEP_STATUSES.find((each) => each === input.status);
      if (!status) throw new Refusal(`status must be one of: ${STEP_STATUSES.join(", ")}.`);
      const note = wellFormed(typeof input.note === "string" ? input.note : "")
        .replace(/\s+/g, " ")
        .trim();
      if (note.length > LONGEST_NOTE)
        throw new Refusal(`Nothing was stored: a note has at most ${LONGEST_NOTE} characters.`);

      session.dispatch({ type: "progressed", step: step.number, status, ...(note && { note }) });
      work.runIsOnPlan();
      const now = work.require();
      const open = openSteps(now).map(({ number }) => number);
      const left =
        open.length > 0 ? `Open steps: ${open.join(", ")}.` : "No step is open: run the plan's verification.";
      return {
        text: `Step ${step.number} is ${status}. ${left}`,
        summary: [stepCount(now), note || step.title].join(" · "),
      };
    },
  };
}
