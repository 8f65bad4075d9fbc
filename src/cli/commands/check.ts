import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { createMemoryStore } from "../../core/memory-store.js";
import { PlanSession } from "../../core/session.js";
import { Checkpoints } from "../../io/checkpoints/checkpoints.js";
import { stateFolder } from "../../io/history/file-store.js";
import { DiskWorkspace } from "../../io/workspace.js";
import { visible } from "../../text/visible.js";
import { adoptPlan } from "../../work/adopt.js";
import { filesAsText } from "../../work/report/text.js";
import { readScope } from "../../work/scope/read-scope.js";
import { Work } from "../../work/work.js";
import { readInput } from "../streams/plan-input.js";
import type { Report } from "../streams/report.js";

/** `plan-review check`: compares the working tree's changes with the files that a plan names. */
export async function runCheck({
  file,
  since,
  json,
}: {
  file: string;
  since?: string;
  json: boolean;
}): Promise<Report> {
  const { text } = (await readInput({ file })).plan;
  const cwd = process.cwd();
  const own = file === "-" || file.startsWith("/dev/") ? [] : [resolve(file), realpathSync(file)];
  const options = { cwd, home: join(stateFolder(), "checkpoints"), owner: `check-${process.pid}` };
  const checkpoints = new Checkpoints(options);
  const { from } = await checkpoints.ofRevision(since, options.owner);
  try {
    const session = new PlanSession(createMemoryStore());
    const scope = await readScope(text, { workspace: new DiskWorkspace(cwd), planPath: own[0] });
    adoptPlan(session, text, scope, from);
    const work = new Work({ ...options, session, leftOut: own });
    await work.refresh();
    const { verdict } = work;

    const steps = scope.steps.map(({ number, title, line }) => ({ number, title, line: line + 1 }));
    const files = verdict.files.flatMap(({ path, status, change }) =>
      [path, ...(change?.from ? [change.from] : [])].map((each) => ({
        path: each,
        status: status === "related" ? "changed" : status,
      })),
    );
    return {
      output: `${json ? JSON.stringify({ steps, files }) : visible(filesAsText(verdict))}\n`,
      exitCode: verdict.files.some(({ status }) => status === "not_in_plan") ? 1 : 0,
    };
  } finally {
    await checkpoints.release(from, options.owner);
  }
}
