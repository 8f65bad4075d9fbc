import { numbersOf, openSteps, stepCount } from "../../core/implementation.js";
import { type ProgressReport, readReport } from "../../core/progress-report.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { WorkTracker } from "../work/tracker.js";
import type { PlanTool } from "./define-tool.js";

export function progressTool(session: PlanSession, work: WorkTracker): PlanTool {
  const read = (input: Record<string, unknown>): ProgressReport => {
    if (!work.current) throw new Refusal("No approved plan is being implemented, so this tool does nothing.");
    return readReport(input, work.current.steps);
  };
  return {
    name: "plan_progress",
    subject: ({ step, status }) => `step ${step ?? ""} ${status ?? ""}`,
    // Pi 1.10 would round step 2.1 down and so finish step 2, and Pi 0.73 would not say which states there are.
    prepare: read,
    run(input) {
      const report = read(input);
      session.dispatch({ type: "progressed", ...report });
      work.runIsOnPlan();
      const now = work.require();
      const open = openSteps(now);
      const left =
        open.length > 0 ? `Open steps: ${numbersOf(open)}.` : "No step is open: run the plan's verification.";
      const title = now.steps.find(({ number }) => number === report.step)?.title;
      return {
        text: `Step ${report.step} is ${report.status}. ${left}`,
        summary: `${stepCount(now)} · ${report.note ?? title}`,
      };
    },
  };
}
