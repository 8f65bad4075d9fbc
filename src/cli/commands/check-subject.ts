// Which work `plan-review check` looks at, and against which plan.
import { randomUUID } from "node:crypto";
import { existsSync, realpathSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createMemoryStore } from "../../core/memory-store.js";
import { Refusal } from "../../core/refusal.js";
import { PlanSession } from "../../core/session.js";
import { Checkpoints } from "../../io/checkpoints/checkpoints.js";
import { historyNamed } from "../../io/history/histories.js";
import { stateFolder } from "../../io/history/state-folder.js";
import { DiskWorkspace } from "../../io/workspace.js";
import { adoptPlan } from "../../work/adopt.js";
import { readScope } from "../../work/scope/read-scope.js";
import { Work } from "../../work/work.js";
import { lastApprovedIn, workOf } from "../hook/following.js";
import { historyOf } from "../hook/history.js";
import { readPlan } from "../streams/plan-input.js";
import { StoredReview } from "../terminal/stored-review.js";

export interface SubjectArguments {
  /** Without one, the plan that was last approved for this folder is checked. */
  readonly file?: string;
  readonly since?: string;
  readonly verify: boolean;
  readonly review: boolean;
}

export interface Subject {
  readonly session: PlanSession;
  readonly work: Work;
  /** Missing if nothing is kept after this run. */
  readonly stored?: StoredReview;
  close(): Promise<void>;
}

export async function subjectOf(asked: SubjectArguments): Promise<Subject> {
  return asked.file === undefined ? approvedPlan(asked) : planInFile(asked.file, asked);
}

function approvedPlan({ since }: SubjectArguments): Subject {
  if (since !== undefined) throw new Refusal("--since goes with a plan's file: plan-review check FILE --since REF");
  const memory = lastApprovedIn(process.cwd());
  const stored = memory && historyOf(memory.history);
  if (!memory || !stored?.session.work) {
    throw new Refusal(
      "No plan is being built in this folder. Approve one in an agent (see plan-review setup), or run plan-review check FILE.",
    );
  }
  process.chdir(memory.cwd);
  const { session } = stored;
  return { session, stored, work: workOf(session, memory), close: async () => stored.close() };
}

/** A plan that nobody approved here is checked against a commit. Only a review has something to keep for next time. */
async function planInFile(file: string, { since, verify, review }: SubjectArguments): Promise<Subject> {
  const { text } = await readPlan(file);
  const cwd = process.cwd();
  // In CI or a sandbox, only the temporary folder may be writable, or only the project. So this is made on first use.
  const home = review ? join(stateFolder(), "checkpoints") : join(tmpdir(), `plan-review-${randomUUID()}`);
  if (!review) process.once("exit", () => existsSync(home) && rmSync(home, { recursive: true }));
  const [planPath, ...others] = file === "-" || file.startsWith("/dev/") ? [] : [resolve(file), realpathSync(file)];
  const owner = review ? historyNamed("check", `${cwd}\0${planPath ?? text}`) : randomUUID();
  const stored = review ? new StoredReview({ history: owner, name: "This work" }) : undefined;
  const session = stored?.session ?? new PlanSession(createMemoryStore());

  const checkpoints = new Checkpoints({ cwd, home });
  await checkpoints.sweep();
  const { from, to, gone } = await checkpoints.ofRevision(since, owner, session.work?.base);
  const close = async (): Promise<void> => (stored ? stored.close() : checkpoints.release(from, owner));
  // The copies of the dirty files must not outlast a Ctrl+C. A review handles signals itself.
  for (const signal of review ? [] : (["SIGINT", "SIGTERM", "SIGHUP"] as const))
    process.once(signal, () => close().then(() => process.exit(128 + constants.signals[signal])));
  if (to && verify) {
    await close();
    throw new Refusal(`--verify runs in the working tree, and "${since}" does not end there.`);
  }
  adoptPlan(session, text, await readScope(text, { workspace: new DiskWorkspace(cwd), planPath, gone }), from);
  const baseName = since?.split("..")[0] || "the starting commit";
  const leftOut = planPath ? [planPath, ...others] : [];
  return { session, stored, close, work: new Work({ session, cwd, home, owner, leftOut, until: to, baseName }) };
}
