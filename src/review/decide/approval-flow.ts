import type { HandoffTarget } from "../../core/events.js";
import { shortDigest } from "../../core/plan-text.js";
import { plainOf } from "../../text/phrase.js";
import { checkRevision } from "../cited/plan-check.js";
import { fileWarnings } from "../cited/warnings.js";
import type { Outcome } from "../kit/host.js";
import type { Paragraph } from "../kit/paragraphs.js";
import { Approval, NOT_APPROVED } from "./approval.js";
import { memoryOnlyFlow } from "./exit-flow.js";
import { type FlowContext, lines, STAY } from "./flow.js";

/** The approval for a front end that has only menus. Both name the digest, and both start on Cancel. */
export async function approvalFlow(context: FlowContext, target: HandoffTarget): Promise<Outcome> {
  const { session, host, prompter } = context;
  const approval = new Approval(context, session.openApproval());
  if (!session.isDurable) return memoryOnlyFlow(context);
  const index = approval.indexOf(target);
  const { revision } = approval.ticket;
  const name = `revision ${revision.number} · ${shortDigest(revision.digest)}`;
  const warnings = fileWarnings(await checkRevision(host, session.requirePlan().round, revision));
  await prompter.preview();

  for (let goesOn = false; !goesOn; ) {
    const { label, model } = approval.destination(index);
    const choices = approval.choices();
    const answer = await prompter.choose<string>({
      title: `Step 1 of 2: approve ${name}`,
      text: lines(textOf(approval.firstStep(warnings)), `${label}, with ${model}.`),
      options: {
        cancel: "Cancel",
        continue: "Continue",
        ...Object.fromEntries(choices.map(({ command, label }) => [command, label])),
      },
    });
    if (answer === undefined || answer === "cancel") return STAY;
    const choice = choices.find(({ command }) => command === answer);
    await choice?.change();
    goesOn = !choice || choice.goesOn === true;
  }

  const destination = approval.destination(index);
  const answer = await prompter.choose({
    title: `Step 2 of 2: implement ${name}?`,
    text: textOf(approval.secondStep(destination, warnings)),
    options: { cancel: "Cancel", approve: "Approve" },
  });
  return answer === "approve" ? approval.approve(destination) : { kind: "closed", notice: NOT_APPROVED };
}

function textOf(paragraphs: readonly Paragraph[]): string {
  return lines(...paragraphs.map(({ words }) => plainOf(words)));
}
