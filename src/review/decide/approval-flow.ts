import { shortDigest } from "../../core/plan-text.js";
import { plainOf } from "../../text/phrase.js";
import { checkRevision } from "../cited/plan-check.js";
import { fileWarnings } from "../cited/warnings.js";
import type { ApprovalRequest, Outcome } from "../kit/host.js";
import type { Paragraph } from "../kit/paragraphs.js";
import { Approval, NOT_APPROVED } from "./approval.js";
import { workWarnings } from "./approval-warnings.js";
import { memoryOnlyFlow } from "./exit-flow.js";
import { type FlowContext, lines, STAY } from "./flow.js";

/** The approval for a front end that has only menus. Both name the digest, and both start on Cancel. */
export async function approvalFlow(context: FlowContext, { target, through, work }: ApprovalRequest): Promise<Outcome> {
  const { session, prompter } = context;
  const approval = new Approval(context, session.openApproval(), through);
  if (!session.isDurable) return memoryOnlyFlow(context);
  const index = approval.indexOf(target);
  const { revision } = approval.ticket;
  const name = `revision ${revision.number} · ${shortDigest(revision.digest)}`;
  const warnings = session.work ? workWarnings(work) : fileWarnings(await checkRevision(context, revision));
  await approval.reading;
  await prompter.preview();

  for (;;) {
    const { label, model } = approval.destination(index);
    const choices = approval.choices();
    const answer = await prompter.choose<string>({
      title: `Step 1 of 2: approve ${name}`,
      text: lines(
        textOf(approval.summary(warnings)),
        ...choices.map(({ state }) => state),
        textOf(approval.enclosures()),
        `${label}, with ${model}.`,
      ),
      options: {
        cancel: "Cancel",
        continue: "Continue",
        ...Object.fromEntries(choices.map(({ command, label }) => [command, label])),
      },
    });
    if (answer === undefined || answer === "cancel") return STAY;
    if (answer === "continue") break;
    await choices.find(({ command }) => command === answer)?.change();
  }

  const destination = approval.destination(index);
  approval.settle();
  await approval.reading;
  const answer = await prompter.choose({
    title: `Step 2 of 2: implement ${name}?`,
    text: [textOf(approval.secondStep(destination)), ...approval.commandsToRun.map((command) => `$ ${command}`)].join(
      "\n",
    ),
    options: { cancel: "Cancel", approve: "Approve" },
  });
  return answer === "approve" ? approval.approve(destination) : { kind: "closed", notice: NOT_APPROVED };
}

function textOf(paragraphs: readonly Paragraph[]): string {
  return lines(...paragraphs.map(({ words }) => plainOf(words)));
}
