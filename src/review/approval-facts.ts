import { formatComments } from "../core/messages.js";
import { plural, shortDigest, sizeOf } from "../core/plan-text.js";
import { FEEDBACK_FIELD } from "../core/session.js";
import { type Revision, type Round, unsentComments } from "../core/state.js";

/** What a person should know before approving, in the same words on screen and over RPC. */
export interface ApprovalFacts {
  readonly identity: string;
  readonly warnings: readonly string[];
  /** Such as "2 comments", with the text that the model would get. Missing when there are none. */
  readonly notes?: { readonly count: string; readonly text: string };
}

export function approvalFacts(round: Round, revision: Revision): ApprovalFacts {
  const comments = unsentComments(round);
  const unfinished = Object.keys(round.drafts);
  const warnings = [
    revision.kind === "draft" && "This is a draft: the model has not called it complete.",
    round.movedOn && "The conversation has moved on since this revision.",
    unfinished.includes(FEEDBACK_FIELD) && "Your unsent feedback text is not included.",
    unfinished.some((field) => field !== FEEDBACK_FIELD) && "Your unsaved edit or comment is not included.",
  ];
  return {
    identity: `revision ${revision.number} · ${shortDigest(revision.digest)} · ${sizeOf(revision.text)}`,
    warnings: warnings.filter((warning) => warning !== false),
    notes:
      comments.length > 0
        ? { count: plural(comments.length, "comment"), text: formatComments(round, comments) }
        : undefined,
  };
}
