// Ties the work on an approved plan to an agent's session, from the approval until the plan is closed or replaced.
import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { approvedRevision, unsentOnWork } from "../../core/implementation.js";
import { formatComments } from "../../core/messages.js";
import type { PlanSession } from "../../core/session.js";
import type { Implementation } from "../../core/state.js";
import { Checkpoints } from "../../io/checkpoints/checkpoints.js";
import { stateFolder } from "../../io/history/state-folder.js";
import { isWithin } from "../../io/paths.js";
import { Work } from "../../work/work.js";
import { commandSettings } from "../terminal/command-settings.js";
import type { StoredReview } from "../terminal/stored-review.js";
import type { Call } from "./call.js";
import { withHistory } from "./history.js";
import { type Following, forgetSilentSessions, type Memory, recallAll, remember } from "./memory.js";

const checkpointsHome = (): string => join(stateFolder(), "checkpoints");

export function workOf(session: PlanSession, { history, cwd, following }: Memory): Work {
  const leftOut = following?.planFile ? [following.planFile] : [];
  return new Work({ session, cwd, home: checkpointsHome(), owner: history, leftOut });
}

/** Takes the first checkpoint, before the agent hears of the approval. */
export async function follow(call: Call, planFile: string | undefined): Promise<undefined> {
  const following = { approvedAt: Date.now(), planFile, awaits: "changes" } as const;
  await withHistory(call.memory.history, async (stored) => {
    if (!commandSettings().values.progress) return stopFollowing(call, stored);
    await workOf(stored.session, { ...call.memory, following }).begin();
    call.remember({ following });
  });
  await new Checkpoints({ cwd: call.event.cwd, home: checkpointsHome() }).sweep();
  forgetSilentSessions();
}

/** What changed since the model stopped is the person's. A failure holds up no prompt: the turn's end reports it. */
export async function setApartOwnChanges({ memory }: Call): Promise<void> {
  await withHistory(memory.history, ({ session }) => session.work && workOf(session, memory).begin()).catch(() => {});
}

async function stopFollowing(call: Call, stored: StoredReview): Promise<void> {
  await workOf(stored.session, call.memory).close();
  stored.discard();
  call.remember({ following: undefined });
}

/**
 * Agents do not say whether a plan amends the one that is being built. If it does, the work so far stays with it.
 * Any other plan ends that work. Returns what the person should know of that.
 */
export async function makeWayFor(call: Call, plan: string): Promise<string | undefined> {
  const { memory } = call;
  return withHistory(memory.history, async (stored) => {
    const { session } = stored;
    const { work } = session;
    if (!work) return undefined;
    const isAmendment = amends(plan, work);
    if (!isAmendment) {
      // The agent's own dialog may approve this plan without us, and the earlier one's commands must not run for it.
      call.remember({ following: undefined });
      // No turn's end has measured the work after Esc, or with the hooks of an earlier release.
      await workOf(session, memory).begin();
    }
    if (isAmendment || session.work?.last === work.base) return void session.dispatch({ type: "amended" });
    const notice = saveUnsent(work, memory);
    await stopFollowing(call, stored);
    return notice;
  });
}

/** An amendment that is not approved leaves the approved plan in force. */
export function dropAmendment(session: PlanSession): void {
  if (session.isPlanning && session.implementation) session.dispatch({ type: "exited" });
}

/** For what the person takes to the agent by hand: the check then opens by itself, as if a hook had sent it. */
export function awaitIn(history: string, awaits: Following["awaits"]): void {
  for (const { key, memory } of recallAll()) {
    const { following } = memory;
    if (following && memory.history === history) remember(key, { ...memory, following: { ...following, awaits } });
  }
}

/** The session with the latest approval for this folder, or for one that holds it. */
export function lastApprovedIn(folder: string): Memory | undefined {
  const approvedAt = ({ following }: Memory): number => following?.approvedAt ?? 0;
  return recallAll()
    .map(({ memory }) => memory)
    .filter(({ following, cwd }) => following && existsSync(cwd) && isWithin(folder, realpathSync(cwd)))
    .sort((a, b) => approvedAt(b) - approvedAt(a))[0];
}

/** Whether at least half of the approved plan's lines are still there. */
function amends(plan: string, work: Implementation): boolean {
  const linesOf = (text: string): string[] => text.match(/\p{L}.*\S/gu) ?? [];
  const [earlier, now] = [linesOf(approvedRevision(work).text), new Set(linesOf(plan))];
  return earlier.filter((line) => now.has(line)).length >= earlier.length / 2;
}

function saveUnsent(work: Implementation, { history }: Memory): string | undefined {
  const drafts = Object.values(work.round.drafts).map(({ text }) => text);
  const unsent = [formatComments(work.round, unsentOnWork(work)), ...drafts].filter(Boolean);
  if (unsent.length === 0) return undefined;
  const path = join(stateFolder(), `unsent-${Date.now()}-${history.slice(-6)}.md`);
  writeFileSync(path, `${unsent.join("\n\n")}\n`, { mode: 0o600 });
  return `What you had not sent on the earlier plan's work is in ${path}`;
}
