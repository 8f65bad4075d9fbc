import { assess, pathMeant, publish } from "../../core/publication.js";
import { Refusal } from "../../core/refusal.js";
import type { Basics } from "../host/basics.js";
import { copyText } from "../host/clipboard.js";
import { typedPath } from "../host/file-paths.js";
import { requirePlanMode } from "../mode/ways-out.js";
import type { Review } from "../review/review.js";
import type { VerbHandlers } from "./verbs.js";

interface Deps extends Basics<"host" | "session" | "notices" | "planFiles"> {
  readonly review: Review;
}

/** The verbs that write a plan to a file or the clipboard. */
export function fileVerbs(deps: Deps): VerbHandlers<"save" | "copy"> {
  const { host, session, notices, review, planFiles } = deps;
  return {
    /** With a path it saves without a dialog, but it never replaces a file that we did not write. */
    async save({ argument }) {
      session.requirePlan();
      if (!argument) {
        if (!session.handedOff) requirePlanMode(session);
        return review.open({ screen: "publish" });
      }

      const files = planFiles();
      const found = await assess(session, files, await pathMeant(session, files, typedPath(host.ctx.cwd, argument)));
      if (!("reason" in found)) return notices.tell(await publish(session, files, found));
      if (host.ctx.hasUI && (session.isPlanning || session.handedOff))
        return review.open({ screen: "publish", path: found.path });
      throw new Refusal(`${found.reason} It was not overwritten: choose another path.`);
    },

    async copy() {
      const { number, text } = session.requirePlan().revision;
      // Over RPC or in print mode we cannot reach the person's clipboard, so the text is sent as a notice.
      if (host.mode !== "tui") return notices.tell(text);
      await copyText(host.sdk, text);
      notices.tell(`Copied revision ${number} as Markdown.`);
    },
  };
}
