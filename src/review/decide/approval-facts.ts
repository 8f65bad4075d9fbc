import { FEEDBACK_FIELD, NOTE_FIELD } from "../../core/drafts.js";
import { formatComments, formatDrops } from "../../core/messages.js";
import { plural, shortDigest, sizeOf } from "../../core/plan-text.js";
import { type Revision, type Round, unsentComments } from "../../core/state.js";
import { hasNewReply, openThreads } from "../../core/threads.js";

/** What a person should know before approving, in the same words on screen and over RPC. */
export interface ApprovalFacts {
  readonly identity: string;
  readonly warnings: readonly string[];
  /** Such as "2 comments", with the text that the model would get. Missing when there are none. */
  readonly notes?: { readonly count: string; readonly text: string };
  /** What the model is told about dropped steps, with or without the notes. Empty when there are none. */
  readonly drops: string;
}

export const NOT_APPROVED = "Nothing was approved.";
export const MOVED_ON = "The conversation has moved on since this revision.";

/** How a revision is named wherever a person agrees to something about it. */
export function identityOf({ number, digest, text }: Revision): string {
  return `revision ${number} · ${shortDigest(digest)} · ${sizeOf(text)}`;
}

export function approvalFacts(round: Round, revision: Revision): ApprovalFacts {
  const comments = unsentComments(round);
  const unfinished = Object.keys(round.drafts).filter((field) => field !== NOTE_FIELD);
  const open = openThreads(round);
  const unread = open.filter(hasNewReply).length;
  const warnings = [
    revision.kind === "draft" && "This is a draft: the model has not called it complete.",
    round.movedOn && MOVED_ON,
    open.length > 0 &&
      `${plural(open.length, "thread")} ${open.length === 1 ? "is" : "are"} open${unread > 0 ? `, ${unread} with a reply that you have not visited` : ""}.`,
    unfinished.includes(FEEDBACK_FIELD) && "Your unsent feedback text is not included.",
    unfinished.some((field) => field !== FEEDBACK_FIELD) && "Your unsaved edit or comment is not included.",
  ];
  return {
    identity: identityOf(revision),
    warnings: warnings.filter((warning) => warning !== false),
    drops: formatDrops(round),
    notes:
      comments.length > 0
        ? { count: plural(comments.length, "comment"), text: formatComments(round, comments) }
        : undefined,
  };
}
