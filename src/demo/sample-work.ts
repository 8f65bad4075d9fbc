import type { FileChange } from "../core/file-changes.js";
import type { PlanSession } from "../core/session.js";
import { stepsOf } from "../text/plan/steps.js";
import type { WorkCheck } from "../work/check.js";

function change(path: string, before: string, after: string): FileChange {
  return { path, kind: before ? "modified" : "added", read: async () => ({ before, after }) };
}

const PACKAGE = '{\n  "name": "backup",\n  "type": "module"\n}\n';
const RETRY =
  'import retry from "p-retry";\n\nexport function withRetry(action) {\n  return retry(action, { retries: 5 });\n}\n';

/** What the check's scenes found: a dependency that the plan never asked for, and a step that was left. */
export const SAMPLE_CHECK: WorkCheck = {
  files: [
    {
      path: "package.json",
      status: "not_in_plan",
      change: change(
        "package.json",
        PACKAGE,
        PACKAGE.replace('"module"', '"module",\n  "dependencies": { "p-retry": "^6.2.0" }'),
      ),
    },
    { path: "src/upload.js", status: "not_touched", line: 10 },
    { path: "src/retry.js", status: "changed", line: 6, change: change("src/retry.js", "", RETRY) },
  ],
};

/** Takes a session through its approval, and through the work that `SAMPLE_CHECK` measured. */
export function implementSample(session: PlanSession): void {
  const ticket = session.openApproval();
  const steps = stepsOf(ticket.revision.text).map(({ number, title }) => ({ number, title }));
  const handoff = session.approve(ticket, { target: "current", withNotes: false, steps });
  session.messageStarted(handoff.message);
  session.dispatch({ type: "progressed", step: 1, status: "started" });
  for (const path of ["src/retry.js", "package.json"]) session.dispatch({ type: "touched", path });
  session.dispatch({ type: "progressed", step: 1, status: "done", note: "I used a library for the delays." });
}
