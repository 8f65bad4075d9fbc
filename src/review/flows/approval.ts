import type { HandoffTarget } from "../../core/events.js";
import { shortDigest } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { approvalFacts, NOT_APPROVED } from "../approval-facts.js";
import { checkRevision } from "../files/check.js";
import { fileWarnings } from "../files/report.js";
import type { Outcome } from "../host.js";
import { memoryOnlyFlow } from "./exit.js";
import { type FlowContext, STAY } from "./flow.js";

/** Approval for a front end that has only menus. Both name the digest, and both start on Cancel. */
export async function approvalFlow(
  context: FlowContext,
  target: HandoffTarget,
  show: (text: string) => void,
): Promise<Outcome> {
  const { session, host, prompter } = context;
  const ticket = session.openApproval();
  if (!session.isDurable) return memoryOnlyFlow(context);
  const destination = host.destinations().find((each) => each.target === target);
  if (!destination || destination.problem) throw new Refusal(destination?.problem);

  const { revision } = ticket;
  const { round } = session.requirePlan();
  const { identity, warnings, notes, drops } = approvalFacts(round, revision);
  const check = await checkRevision(host, round, revision);
  const extras = [drops, notes?.text].filter(Boolean).join("\n\n");
  show(extras ? `${revision.text}\n\nNotes:\n\n${extras}` : revision.text);
  const where = `${destination.label}, with ${destination.model}.`;
  const first = await prompter.choose({
    title: `Step 1 of 2: approve ${identity}`,
    text: [...warnings, ...fileWarnings(check), where].join("\n"),
    options: {
      cancel: "Cancel",
      withNotes: "Continue",
      withoutNotes: notes !== undefined && "Continue without the notes",
    },
  });
  if (first === undefined || first === "cancel") return STAY;

  const second = await prompter.choose({
    title: `Step 2 of 2: implement revision ${revision.number} · ${shortDigest(revision.digest)}?`,
    text: `${where} It may then change your files.`,
    options: { cancel: "Cancel", approve: "Approve" },
  });
  if (second !== "approve") return { kind: "closed", notice: NOT_APPROVED };
  return { kind: "approved", handoff: session.approve(ticket, { target, withNotes: first === "withNotes" }) };
}
