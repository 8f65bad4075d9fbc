// What the model of another agent is told. It knows nothing of the review, so each message explains itself.

import type { PlanSession } from "../../core/session.js";
import type { Implementation } from "../../core/state.js";
import { assignment, formatSteps } from "../../core/work-messages.js";
import type { Proposal, Sequel } from "../agents/agent.js";
import { FROM_USER } from "../agents/reading.js";
import type { Approval } from "./memory.js";
import type { Verdict } from "./requests.js";

/** Agents shorten a hook's words from about 10,000 characters, and name a file that has them all. */
const LONG = 8000;
const LONG_PLAN = 20_000;
const EDITED = "The user edited the plan before approving it. Implement the edited plan, not your earlier one.";

export function feedbackFor(
  { plan: proposed, file }: Proposal,
  { message, plan }: Verdict & { kind: "feedback" },
): string {
  const howToReply = /^Comment \d+, on /m.test(message)
    ? ' To reply to a comment, write a paragraph that starts like "Comment 1:" in your message, outside the plan.'
    : "";
  const saved = file ? `, and have saved it in ${file}. Read that file again before you change it` : "";
  const text = file && plan.length > LONG ? "" : ` Go on from this text:\n\n${tagged(plan)}`;
  return forModel(
    // Agents present these words as a hook's error, so the model has to be told who is speaking.
    `${FROM_USER} the plan, and writes:`,
    message,
    `The plan is not approved yet. Revise it as needed, and propose it again.${howToReply}`,
    plan !== proposed && `I edited the plan${saved}.${text}`,
  );
}

/**
 * Accepts an approval, which only the process that showed it can do, and returns what goes with it besides the plan.
 * The steps are spelt out only once the plan is built in parts.
 */
export function acceptedNotes(session: PlanSession, handoff: string): string {
  const isFurtherPart = session.work !== undefined;
  session.messageStarted(handoff);
  const work = session.work as Implementation;
  const inParts = isFurtherPart || work.through !== undefined;
  const texts = [
    inParts && `${assignment(work, false)}\n\nThe plan's steps:\n${formatSteps(work)}`,
    work.notes &&
      `The user's notes on the plan follow. Where they and the plan differ, the notes win.\n\n${work.notes}`,
  ];
  return texts.filter(Boolean).join("\n\n");
}

export function furtherPart(notes: string, undone: string): string {
  return forModel("The user has approved more of the plan.", notes, undone);
}

/** For an agent that gives the model the approved text itself, but does not say that it was edited, or may cut it. */
export function approvalFor({ plan: proposed, file }: Proposal, { plan, notes }: Approval): string {
  const mayBeCut = file !== undefined && plan.length > LONG_PLAN;
  return forModel(
    mayBeCut && `First of all, read the whole approved plan in ${file}. You may have been shown only its beginning.`,
    plan !== proposed && EDITED,
    notes,
  );
}

/** Empty when the agent already gives the model everything. */
export function sequelFor(
  proposed: string,
  { plan, notes }: Approval,
  { goesAhead, given = proposed, file }: Sequel,
): string {
  const edited = goesAhead
    ? EDITED
    : "The user has edited the plan, and has not told you to implement it yet. Go on from the edited plan.";
  const where = file ? ` It is in ${file}: read that file first.` : `\n\n${tagged(plan)}`;
  return forModel(given !== plan && edited + where, notes);
}

/** Agents present these words as a hook's, so the model has to be told who is speaking. */
export function fromUser(message: string): string {
  return forModel(`${FROM_USER} your work, and writes:`, message);
}

function tagged(plan: string): string {
  return `<edited_plan>\n${plan}${plan.endsWith("\n") ? "" : "\n"}</edited_plan>`;
}

/** Joins paragraphs. Any agent may cut a long message, so that begins with what to do then. */
export function forModel(...texts: (string | false)[]): string {
  const text = texts.filter(Boolean).join("\n\n");
  return text.length > LONG
    ? `First of all: if this message is cut short, read all of it in the file that is named with it.\n\n${text}`
    : text;
}
