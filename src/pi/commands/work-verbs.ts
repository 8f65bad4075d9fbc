import { visible } from "../../text/visible.js";
import type { Basics } from "../host/basics.js";
import type { Decisions } from "../review/decisions.js";
import type { Review } from "../review/review.js";
import type { WorkTracker } from "../work/tracker.js";
import type { VerbHandlers } from "./verbs.js";

const CLOSE = "Close it anyway";

interface Deps extends Basics<"host" | "session"> {
  readonly tracker: WorkTracker;
  readonly review: Review;
  readonly decisions: Decisions;
}

/** The verbs for a plan that has been approved. */
export function workVerbs(deps: Deps): VerbHandlers<"check" | "verify" | "done" | "amend"> {
  const { host, session, tracker, review, decisions } = deps;

  /** Closing gives up the checkpoints, so the person first hears what is still outstanding. */
  async function mayClose(): Promise<boolean> {
    const { verdict } = await tracker.check();
    const { outstanding } = await import("../../work/report/verdict-line.js");
    const left = session.work ? outstanding(verdict, session.work) : [];
    if (left.length === 0) return true;
    const title = ["Close the plan? Still outstanding:", ...left.map((line) => `- ${line}`)].join("\n");
    return (await host.ctx.ui.select(visible(title), ["Keep it open", CLOSE])) === CLOSE;
  }

  return {
    check: async () => review.open({ screen: "check", work: await tracker.check() }),
    verify: async () => review.open({ screen: "check", work: await tracker.check(), ask: "verify" }),
    async done({ isFlag }) {
      const asks = !isFlag && host.ctx.hasUI && tracker.current !== undefined;
      if (!asks || (await mayClose())) await decisions.carryOut({ kind: "done" });
    },
    amend: ({ argument }) => decisions.carryOut({ kind: "amend", message: argument }),
  };
}
