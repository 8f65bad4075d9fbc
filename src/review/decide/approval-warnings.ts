import { FEEDBACK_FIELD, NOTE_FIELD } from "../../core/drafts.js";
import { plural } from "../../core/plan-text.js";
import type { Revision, Round } from "../../core/state.js";
import type { LiveWork } from "../../work/live-work.js";
import { verdictLine } from "../../work/report/verdict-line.js";
import { placeComments } from "../comments/placing.js";

/** Only what could change the decision to approve this revision. */
export function warningsOn(round: Round, revision: Revision): string[] {
  const unfinished = Object.keys(round.drafts).filter((field) => field !== NOTE_FIELD);
  const ignored = placeComments(round, revision).flatMap(({ thread, state, status = "same" }) => {
    if (!thread || state !== "sent" || thread.isResolved || thread.isOnWork) return [];
    const isAnswered = thread.replies.at(-1)?.author === "model";
    return isAnswered || status !== "same" ? [] : `#${thread.number}`;
  });
  const warnings = [
    revision.kind === "draft" && "This is a draft: the model has not called it complete.",
    ignored.length > 0 && `${plural(ignored.length, "comment")} got no reply and no change: ${ignored.join(", ")}`,
    unfinished.includes(FEEDBACK_FIELD) && "Your unsent feedback text is not included.",
    unfinished.some((field) => field !== FEEDBACK_FIELD) && "Your unsaved edit or comment is not included.",
  ];
  return warnings.filter((each) => each !== false);
}

/** What is wrong with the part that is built, for one who is about to approve more. */
export function workWarnings(work: LiveWork | undefined): string[] {
  const parts = work ? verdictLine(work.verdict).parts.filter(({ tone }) => tone === "warning") : [];
  return parts.length > 0 ? [`So far: ${parts.map(({ text }) => text).join(" · ")}`] : [];
}
