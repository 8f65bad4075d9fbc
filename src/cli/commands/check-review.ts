import { unsentOnWork } from "../../core/implementation.js";
import { formatComments, paragraphs } from "../../core/messages.js";
import type { Implementation } from "../../core/state.js";
import { undoNews } from "../../core/work-messages.js";
import type { Outcome } from "../../review/kit/host.js";
import { verdictLine } from "../../work/report/verdict-line.js";
import { awaitIn } from "../hook/following.js";
import { acceptedNotes, furtherPart } from "../hook/messages.js";
import { type Report, reportOn } from "../streams/report.js";
import { resultOf, withNotes } from "../streams/result.js";
import { showReview } from "../terminal/show-review.js";
import type { Terminal } from "../terminal/terminal.js";
import type { Subject } from "./check-subject.js";

const PRINTED = { consequence: "The approval is printed, for you to give to the agent." };

/** `plan-review check --review`. It ends as a plan's review does, and closing the plan is what approves the work. */
export async function reviewWork(terminal: Terminal, subject: Subject, json: boolean): Promise<Report> {
  const { session, work, stored } = subject;
  const { outcome, notices } = await showReview(terminal, { session, work, choices: [PRINTED] });
  const { round, revision } = session.requirePlan();
  const result = resultOf(outcome, round, revision);
  const { words, feedback } = outputOf(outcome, subject);
  if (outcome.kind === "done") {
    await work.close();
    stored?.discard();
  }
  return {
    ...reportOn({ ...result, feedback }, json ? undefined : words, notices),
    settle(isDelivered) {
      if (!session.work) return "";
      if (isDelivered && words) {
        session.messageStarted(words);
        if (stored) awaitIn(stored.subject.history, outcome.kind === "approved" ? "changes" : "answer");
      }
      return unsentOnWork(session.work).length > 0 ? (stored?.unkept() ?? "Unsent work is kept for next time.") : "";
    },
  };
}

/** `words` are for a reader, and `feedback` for the JSON. Both tell of what the person undid. */
function outputOf(outcome: Outcome, { session, work }: Subject): { words: string; feedback: string } {
  const built = session.work as Implementation;
  const undone = undoNews(built);
  switch (outcome.kind) {
    case "feedback":
      return { words: `${outcome.message}\n`, feedback: paragraphs(undone, outcome.text) };
    case "approved": {
      const message = furtherPart(acceptedNotes(session, outcome.handoff.message), undone);
      return { words: `${message}\n`, feedback: message };
    }
    case "done": {
      const notes = paragraphs(undone, formatComments(built.round, unsentOnWork(built)));
      return { words: withNotes(`${verdictLine(work.verdict).text}\n`, notes), feedback: undone };
    }
    default:
      return { words: "", feedback: "" };
  }
}
