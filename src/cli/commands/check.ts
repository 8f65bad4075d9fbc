import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { createMemoryStore } from "../../core/memory-store.js";
import { paragraphs } from "../../core/messages.js";
import { Refusal } from "../../core/refusal.js";
import { PlanSession } from "../../core/session.js";
import { Checkpoints } from "../../io/checkpoints/checkpoints.js";
import { stateFolder } from "../../io/history/file-store.js";
import { DiskWorkspace } from "../../io/workspace.js";
import { visible } from "../../text/visible.js";
import { adoptPlan } from "../../work/adopt.js";
import { filesAsText, verificationAsText } from "../../work/report/text.js";
import { readScope } from "../../work/scope/read-scope.js";
import type { Verdict } from "../../work/verdict/verdict.js";
import { Work } from "../../work/work.js";
import { lastApprovedIn, workOf } from "../hook/following.js";
import { historyOf } from "../hook/history.js";
import { readPlan } from "../streams/plan-input.js";
import type { Report } from "../streams/report.js";
import { checkAsJson } from "./check-json.js";

export interface CheckArguments {
  /** Without one, the plan that was last approved for this folder is checked. */
  readonly file?: string;
  readonly since?: string;
  readonly json: boolean;
  readonly strict: boolean;
  readonly verify: boolean;
}

/** The work to check, and what to do when the check is over. */
interface Subject {
  readonly session: PlanSession;
  readonly work: Work;
  close(): Promise<void>;
}

/** `plan-review check`: holds the changes in the working tree against a plan. */
export async function runCheck(asked: CheckArguments): Promise<Report> {
  const { session, work, close } = asked.file === undefined ? approvedPlan(asked) : await planInFile(asked.file, asked);
  try {
    await work.refresh();
    // An exit code of 0 would say that nothing is wrong.
    if (work.verdict.limit) throw new Refusal(work.verdict.limit);
    if (asked.verify) await verify(work);
    const { verdict } = work;
    const text = asked.json
      ? checkAsJson(verdict, session.work?.scope)
      : visible(paragraphs(filesAsText(verdict), verificationAsText(verdict), asked.verify ? failuresOf(verdict) : ""));
    return { output: `${text}\n`, exitCode: fails(verdict, asked) ? 1 : 0 };
  } finally {
    await close();
  }
}

function approvedPlan({ since }: CheckArguments): Subject {
  if (since !== undefined) throw new Refusal("--since goes with a plan's file: plan-review check FILE --since REF");
  const memory = lastApprovedIn(process.cwd());
  const stored = memory && historyOf(memory.history);
  if (!memory || !stored?.session.work) {
    throw new Refusal(
      "No plan is being built in this folder. Approve one in an agent (see plan-review setup), or run plan-review check FILE.",
    );
  }
  process.chdir(memory.cwd);
  return { session: stored.session, work: workOf(stored.session, memory), close: async () => stored.close() };
}

/** A plan that nobody approved here is checked against a commit. */
async function planInFile(file: string, { since, verify }: CheckArguments): Promise<Subject> {
  const { text } = await readPlan(file);
  const [cwd, home, owner] = [process.cwd(), join(stateFolder(), "checkpoints"), randomUUID()];
  const leftOut = file === "-" || file.startsWith("/dev/") ? [] : [resolve(file), realpathSync(file)];
  const checkpoints = new Checkpoints({ cwd, home });
  const { from, to, gone } = await checkpoints.ofRevision(since, owner);
  if (to && verify) {
    await checkpoints.release(from, owner);
    throw new Refusal(`--verify runs in the working tree, and "${since}" does not end there.`);
  }
  const scope = await readScope(text, { workspace: new DiskWorkspace(cwd), planPath: leftOut[0], gone });
  const session = new PlanSession(createMemoryStore());
  adoptPlan(session, text, scope, from);
  const work = new Work({ session, cwd, home, owner, leftOut, until: to });
  return { session, work, close: () => checkpoints.release(from, owner) };
}

async function verify(work: Work): Promise<void> {
  await work.verify(work.verdict.commands.flatMap(({ command, isDue }) => (isDue ? command : [])));
}

function failuresOf({ commands }: Verdict): string {
  const failed = commands.filter(({ status }) => status === "failed" || status === "unclear");
  return paragraphs(...failed.map(({ command, run }) => `$ ${command}\n${run?.output.trimEnd()}`));
}

function fails({ files, commands }: Verdict, { strict, verify }: CheckArguments): boolean {
  if (files.some(({ status, isAccepted }) => status === "not_in_plan" && !isAccepted)) return true;
  if (strict && files.some(({ status, isAccepted }) => status === "not_touched" && !isAccepted)) return true;
  return verify && commands.some(({ status }) => status === "failed");
}
