import { unfinishedComments } from "../../core/drafts.js";
import { unsentOnWork } from "../../core/implementation.js";
import { plural } from "../../core/plan-text.js";
import type { Implementation } from "../../core/state.js";

/** For the status line, because a comment may be in a file that is out of sight. */
export function unsentStatus(work: Implementation): string | undefined {
  const [unsent, unfinished] = [unsentOnWork(work).length, unfinishedComments(work.round)];
  const parts = [
    unsent > 0 && `${plural(unsent, "comment")} not sent yet`,
    unfinished > 0 && plural(unfinished, "unfinished comment"),
  ];
  return parts.filter(Boolean).join(" · ") || undefined;
}
