import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createMemoryStore } from "../../src/core/memory-store.js";
import { PlanSession } from "../../src/core/session.js";
import { Checkpoints } from "../../src/io/checkpoints/checkpoints.js";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { adoptPlan } from "../../src/work/adopt.js";
import { readScope } from "../../src/work/scope/read-scope.js";
import { Work } from "../../src/work/work.js";

/** Work on a plan in a real folder, measured from its present state. `home` is a scratch folder. */
export async function workIn(cwd: string, home: string, plan: string) {
  const store = createMemoryStore();
  const session = new PlanSession(store);
  const options = { cwd, home, owner: "test" };
  const { id } = await new Checkpoints(options).take(options);
  adoptPlan(session, plan, await readScope(plan, { workspace: new DiskWorkspace(cwd) }), id);
  const work = new Work({ ...options, session });
  return {
    cwd,
    session,
    work,
    /** Writes files as a model would, and measures them. */
    async write(files: Record<string, string | Buffer>) {
      for (const [path, contents] of Object.entries(files)) {
        mkdirSync(dirname(join(cwd, path)), { recursive: true });
        writeFileSync(join(cwd, path), contents);
      }
      await work.refresh();
    },
    /** What a new process would have: only the records and the disk. */
    async restarted() {
      const restored = new PlanSession(createMemoryStore());
      restored.restore(store.records);
      const again = new Work({ ...options, session: restored });
      await again.refresh();
      return { session: restored, work: again };
    },
  };
}
