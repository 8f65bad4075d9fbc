import { createMemoryStore } from "../../core/memory-store.js";
import { withUnixNewlines } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { PlanSession } from "../../core/session.js";
import { visible } from "../../text/visible.js";
import type { Proposal } from "../agents/agent.js";
import { causeFor } from "../streams/report.js";
import { ask } from "./ask.js";
import type { Call, Reply } from "./call.js";
import { follow, makeWayFor } from "./following.js";
import { markSent } from "./history.js";
import { approvalFor, feedbackFor } from "./messages.js";
import type { Verdict } from "./requests.js";
import { savePlan } from "./sequel.js";

/** Has the person review a plan, and words their verdict for the agent. */
export async function review(call: Call, given: Proposal): Promise<Reply> {
  call.remember({ decision: undefined });
  const proposal = { ...given, plan: withUnixNewlines(given.plan).replace(/^\uFEFF/, "") };
  const { plan, note, isRepeated, file, choices } = proposal;
  new PlanSession(createMemoryStore()).checkPlan(plan);
  const notice = await makeWayFor(call, plan);
  const verdict = await ask(
    call,
    { screen: "plan", plan, note, isRepeated, file, choices, notice },
    proposal.isWithdrawn,
  ).catch((error) => {
    throw notice ? new Refusal(`${causeFor(error)} ${notice}`) : error;
  });

  const undecided = (reason: string): Reply => ({
    answer: proposal.undecided(visible(`The plan was NOT approved. ${reason}`)),
    onDelivered: () => call.remember({ decision: { proposed: plan } }),
  });
  if (verdict.kind === "undecided") return undecided(verdict.reason);
  try {
    if (file) savePlan(file, verdict.plan);
    if (verdict.kind === "approved") return await approve(call, proposal, verdict);
    const message = feedbackFor(proposal, verdict);
    call.keepCopy(message);
    return { answer: proposal.feedback(message), onDelivered: () => markSent(call.memory.history, verdict) };
  } catch (error) {
    return undecided(`${causeFor(error)} Your work is kept.`);
  }
}

async function approve(call: Call, proposal: Proposal, verdict: Verdict & { kind: "approved" }): Promise<Reply> {
  const { plan, notes, mode } = verdict;
  const approval = { plan, mode, notes: proposal.carriesNotes ? "" : notes };
  call.remember({ cwd: call.event.cwd, decision: { proposed: proposal.plan, approval } });
  const problem = await follow(call, proposal.file).catch(
    (error) => `The work on this plan will not be checked. ${causeFor(error)}`,
  );
  const answer = proposal.approved({ plan, mode, notes: approvalFor(proposal, verdict) });
  return { answer: { ...answer, systemMessage: [answer.systemMessage, problem].filter(Boolean).join(" ") } };
}
