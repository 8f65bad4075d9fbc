import type { Basics } from "../host/basics.js";
import type { Decisions } from "../review/decisions.js";
import type { Review } from "../review/review.js";
import type { WorkTracker } from "../work/tracker.js";
import type { VerbHandlers } from "./verbs.js";

interface Deps extends Basics<"host" | "session"> {
  readonly tracker: WorkTracker;
  readonly review: Review;
  readonly decisions: Decisions;
}

/** The verbs for a plan that has been approved. */
export function workVerbs(deps: Deps): VerbHandlers<"check" | "verify" | "done" | "amend"> {
  const { host, session, tracker, review, decisions } = deps;

  return {
    check: async () => review.open({ screen: "check", work: await tracker.check() }),
    verify: async () => review.open({ screen: "check", work: await tracker.check(), ask: "verify" }),
    async done({ isFlag }) {
      if (!isFlag && host.ctx.hasUI && tracker.current) {
        const { outstanding } = await import("../../work/report/verdict-line.js");
        const work = await tracker.check();
        const isClean = !session.work || outstanding(work.verdict, session.work).length === 0;
        if (!isClean) return review.open({ screen: "check", work, ask: "done" });
      }
      return decisions.carryOut({ kind: "done" });
    },
    amend: ({ argument }) => decisions.carryOut({ kind: "amend", message: argument }),
  };
}
