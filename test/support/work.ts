import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createMemoryStore } from "../../src/core/memory-store.js";
import { readReport } from "../../src/core/progress-report.js";
import { type ApprovalChoice, PlanSession } from "../../src/core/session.js";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { verdictLine } from "../../src/work/report/verdict-line.js";
import { readScope } from "../../src/work/scope/read-scope.js";
import { Work } from "../../src/work/work.js";
import { committedWith, folderWith } from "./workspace.js";

/** A real repository with an approved plan, and no host. Every action is taken by a new `Work`, as a hook would. */
export async function building(plan: string, files: Record<string, string>, choice: Partial<ApprovalChoice> = {}) {
  const [cwd, home, store] = [committedWith(files), folderWith({}), createMemoryStore()];
  const session = new PlanSession(store);
  session.startRound();
  session.revise(plan, "model");
  const scope = await readScope(plan, { workspace: new DiskWorkspace(cwd) });
  const fresh = () => {
    session.restore(JSON.parse(JSON.stringify(store.records)));
    return new Work({ session, cwd, home, owner: "test" });
  };
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  const job = {
    cwd,
    session,
    records: store.records,
    fresh,
    /** As a shell command would. */
    write,
    async approve(more: Partial<ApprovalChoice> = {}) {
      const handoff = session.approve(session.openApproval(), { target: "current", withNotes: true, scope, ...more });
      session.messageStarted(handoff.message);
      await fresh().begin();
      return handoff.message;
    },
    /** As the model's edit tool would. Gives the refusal, or the line that is added to the result. */
    async edit(path: string, text: string) {
      const { supervisor } = fresh();
      const refusal = supervisor.refusalOfWrite(join(cwd, path));
      if (refusal) return refusal;
      await supervisor.beforeWrite(join(cwd, path));
      write(path, text);
      supervisor.afterWrite(join(cwd, path));
      return supervisor.departureAt(join(cwd, path));
    },
    report: async (step: number, status: string, note?: string) =>
      fresh().supervisor.report(readReport({ step, status, note }, session.work)),
    async verdict() {
      const work = fresh();
      await work.refresh();
      return work.verdict;
    },
    line: async () => verdictLine(await job.verdict()).text,
    statuses: async () => Object.fromEntries((await job.verdict()).files.map(({ path, status }) => [path, status])),
  };
  return { ...job, message: await job.approve(choice) };
}
