import type { HandoffTarget } from "../../core/events.js";
import { shortDigest } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { checkRevision } from "../cited/plan-check.js";
import { fileWarnings } from "../cited/warnings.js";
import type { Destination, Outcome } from "../kit/host.js";
import { approve, chooseModel, finishedSteps, keepNote, modelChoices, noteOf } from "./approval-choice.js";
import { approvalFacts, NOT_APPROVED } from "./approval-facts.js";
import { memoryOnlyFlow } from "./exit-flow.js";
import { type FlowContext, lines, STAY } from "./flow.js";

/** Approval for a front end that has only menus. Both name the digest, and both start on Cancel. */
export async function approvalFlow(
  context: FlowContext,
  target: HandoffTarget,
  show: (text: string) => void,
): Promise<Outcome> {
  const { session, host, prompter } = context;
  const ticket = session.openApproval();
  if (!session.isDurable) return memoryOnlyFlow(context);
  const destinationWith = (model?: string): Destination => {
    const found = host.destinations(model).find((each) => each.target === target);
    if (!found || found.problem) throw new Refusal(found?.problem);
    return found;
  };
  let destination = destinationWith();

  const { revision } = ticket;
  const { round } = session.requirePlan();
  const { identity, warnings, notes, drops } = approvalFacts(round, revision);
  const check = await checkRevision(host, round, revision);
  const extras = [drops, notes?.text].filter(Boolean).join("\n\n");
  show(extras ? `${revision.text}\n\nNotes:\n\n${extras}` : revision.text);
  const where = (): string => `${destination.label}, with ${destination.model}.`;
  let note = noteOf(context).trim();
  let model: string | undefined;
  let first: string | undefined;
  do {
    first = await prompter.choose({
      title: `Step 1 of 2: approve ${identity}`,
      text: lines(
        ...warnings,
        ...fileWarnings(check),
        finishedSteps(context, revision),
        where(),
        note && `Your note: ${note}`,
      ),
      options: {
        cancel: "Cancel",
        withNotes: "Continue",
        withoutNotes: notes !== undefined && "Continue without the notes",
        note: prompter.askNote !== undefined && (note ? "Edit your note" : "Add a note"),
        model: modelChoices(context).length > 0 && "Choose another model",
      },
    });
    if (first === "note") {
      note = (await prompter.askNote?.(note))?.trim() ?? note;
      if (session.isCurrent(ticket)) keepNote(context, revision, note);
    } else if (first === "model") {
      model = (await chooseModel(context, destination.model)) ?? model;
      destination = destinationWith(model);
    }
  } while (first === "note" || first === "model");
  if (first === undefined || first === "cancel") return STAY;

  const second = await prompter.choose({
    title: `Step 2 of 2: implement revision ${revision.number} · ${shortDigest(revision.digest)}?`,
    text: lines(`${where()} It may then change your files.`, note && `Your note: ${note}`),
    options: { cancel: "Cancel", approve: "Approve" },
  });
  if (second !== "approve") return { kind: "closed", notice: NOT_APPROVED };
  return {
    kind: "approved",
    handoff: approve(context, ticket, { target, withNotes: first === "withNotes", note, model }),
  };
}
