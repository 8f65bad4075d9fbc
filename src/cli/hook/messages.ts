// What the model of another agent is told. It knows nothing of the review, so each message explains itself.
import type { Proposal, Sequel } from "../agents/agent.js";
import type { Approval } from "./approvals.js";
import type { Verdict } from "./requests.js";

/** Agents shorten a hook's words from about 10,000 characters, and name a file that has them all. */
const LONG = 8000;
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
  return paragraphs(
    // Agents present these words as a hook's error, so the model has to be told who is speaking.
    "The user has reviewed the plan, and writes:",
    message,
    `The plan is not approved yet. Revise it as needed, and propose it again.${howToReply}`,
    plan !== proposed && `I edited the plan${saved}.${text}`,
  );
}

/** For an agent that gives the model the approved text itself, but does not say that it was edited. */
export function approvalFor({ proposed, plan, notes }: Approval): string {
  return paragraphs(plan !== proposed && EDITED, notesFor(notes));
}

/** Empty when the agent already gives the model everything. */
export function sequelFor({ proposed, plan, notes }: Approval, { goesAhead, given = proposed, file }: Sequel): string {
  const edited = goesAhead
    ? EDITED
    : "The user has edited the plan, and has not told you to implement it yet. Go on from the edited plan.";
  const where = file ? ` It is in ${file}: read that file first.` : `\n\n${tagged(plan)}`;
  return paragraphs(given !== plan && edited + where, notesFor(notes));
}

function notesFor(notes: string): string {
  return notes && `The user's notes on the plan follow. Where they and the plan differ, the notes win.\n\n${notes}`;
}

function tagged(plan: string): string {
  return `<edited_plan>\n${plan}${plan.endsWith("\n") ? "" : "\n"}</edited_plan>`;
}

function paragraphs(...texts: (string | false)[]): string {
  const text = texts.filter(Boolean).join("\n\n");
  return text.length > LONG
    ? `If this message has been shortened, read all of it from the file that is named with it.\n\n${text}`
    : text;
}
