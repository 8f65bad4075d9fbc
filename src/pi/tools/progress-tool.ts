import { stepCount } from "../../core/implementation.js";
import { type ProgressReport, readReport } from "../../core/progress-report.js";
import { Refusal } from "../../core/refusal.js";
import type { WorkTracker } from "../work/tracker.js";
import type { PlanTool } from "./define-tool.js";

export function progressTool(work: WorkTracker): PlanTool {
  const read = (input: Record<string, unknown>): ProgressReport => {
    if (!work.current) throw new Refusal("No approved plan is being implemented, so this tool does nothing.");
    return readReport(input, work.current);
  };
  return {
    name: "plan_progress",
    subject: ({ step, status }) => `step ${step ?? ""} ${status ?? ""}`,
    // Pi 1.10 would round step 2.1 down and so finish step 2, and Pi 0.73 would not say which states there are.
    prepare: read,
    async run(input, signal) {
      const report = read(input);
      const text = await work.report(report, signal);
      const now = work.require();
      const title = now.steps.find(({ number }) => number === report.step)?.title;
      return {
        text,
        summary: [`${stepCount(now)} · ${report.note ?? title}`, ...text.split("\n").slice(1)].join("\n"),
      };
    },
  };
}
