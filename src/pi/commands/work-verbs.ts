import type { Decisions } from "../review/decisions.js";
import type { Review } from "../review/review.js";
import type { WorkTracker } from "../work/tracker.js";
import type { VerbHandlers } from "./verbs.js";

/** The verbs for a plan that has been approved. */
export function workVerbs(
  work: WorkTracker,
  review: Review,
  decisions: Decisions,
): VerbHandlers<"check" | "done" | "amend"> {
  return {
    check: async () => review.open({ screen: "check", work: await work.check() }),
    done: () => decisions.carryOut({ kind: "done" }),
    amend: ({ argument }) => decisions.carryOut({ kind: "amend", message: argument }),
  };
}
