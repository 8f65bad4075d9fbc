import type { SessionStartEvent } from "@mariozechner/pi-coding-agent";
import { replay } from "../../core/records.js";
import { hintAtReview } from "../after-run.js";
import { CONTRACT_TYPE, PLAN_TYPE } from "../context/contracts.js";
import { PENDING_ADVICE } from "../handoff.js";
import type { Parts } from "../parts.js";
import { processWide } from "../process-wide.js";
import { type BranchEnd, branchEnd, pointBackTo } from "./left-behind.js";
import { recordsIn } from "./store.js";

/** A fork at the first message may keep no entry at all, and must not drop out of Plan Mode for that. */
const forkedInPlanning = processWide<boolean>("forked-in-planning");

/** Follows Pi from session to session and from branch to branch. */
export function registerSessionHooks(parts: Parts): void {
  const { planner, lifecycle, reviewer } = parts;
  const { pi } = planner;
  let left: BranchEnd | undefined;

  /** Stores the drafts of an open review, and whatever else is only in memory, while their branch is still active. */
  const leaveBranch = (): Promise<void> => {
    const closed = reviewer.close();
    planner.secureRecords();
    return closed;
  };

  pi.on("session_start", ({ reason }, ctx) => {
    planner.attach(ctx);
    return planner.notices.pinDuring(() => startSession(parts, reason));
  });

  pi.on("input", () => planner.notices.unpin());

  pi.on("session_before_tree", async ({ preparation }, ctx) => {
    const target = ctx.sessionManager.getEntry(preparation.targetId);
    if (target?.type === "custom_message" && [CONTRACT_TYPE, PLAN_TYPE].includes(target.customType)) {
      planner.tell("That is a hidden Plan Mode message. Choose one of your own or the model's.", "warning");
      return { cancel: true };
    }
    await leaveBranch();
    left = branchEnd(planner);
    return undefined;
  });

  pi.on("session_tree", () =>
    planner.notices.pinDuring(async () => {
      await planner.attempt(() => lifecycle.followBranch());
      await planner.attempt(() => left && pointBackTo(planner, left));
      greet(parts);
    }),
  );

  pi.on("session_compact", () => parts.modelContext.forgetInsertions());

  pi.on("session_before_fork", ({ entryId, position }) => {
    const branch = planner.store.branch();
    const first = branch.findIndex(({ type }) => type === "message");
    const isAtFirstMessage = position === "before" && branch[first]?.id === entryId;
    forkedInPlanning.value = isAtFirstMessage && replay(recordsIn(branch.slice(0, first))).state.stage.phase !== "off";
    return leaveBranch();
  });
  pi.on("session_shutdown", () => {
    void leaveBranch();
    planner.attach(undefined);
    lifecycle.release();
  });
}

async function startSession(parts: Parts, reason: SessionStartEvent["reason"]): Promise<void> {
  const { planner, lifecycle, fresh } = parts;
  const { pi, session } = planner;
  lifecycle.restore();
  if (reason === "new") await fresh.arrive();
  if (reason === "resume") fresh.explainReturn();
  // Pi reports the flag again after each reload, fork and new session.
  const startsPlanning =
    reason === "startup" ? pi.getFlag("plan") === true : reason === "fork" && forkedInPlanning.value;
  if (startsPlanning && session.phase === "off") {
    await planner.attempt(() => {
      lifecycle.wake();
      return session.phase === "off" && lifecycle.enter({ isNewRound: false });
    });
  }
  greet(parts);
}

/** Says what is waiting for the person on this branch. Nothing resumes by itself. */
function greet(parts: Parts): void {
  const { planner } = parts;
  const { stage } = planner.session.state;
  const revision = `Revision ${planner.session.latest?.number}`;
  if (stage.phase === "handoff_pending")
    planner.tell(`${revision} was approved, but its handoff is pending. ${PENDING_ADVICE}`, "warning");
  if (stage.phase === "off" && stage.implementation?.session) {
    planner.tell(`${revision} was handed off to a fresh session: ${stage.implementation.session}`);
  }
  if (stage.phase === "ready" && planner.mode === "tui") hintAtReview(parts);
}
