import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { titleOf } from "../../core/plan-text.js";
import { assess, pathMeant, publish } from "../../core/publication.js";
import { Refusal } from "../../core/refusal.js";
import type { DiskPlanFiles } from "../../io/plan-files.js";
import { visible } from "../../text/visible.js";
import type { Basics } from "../host/basics.js";
import { copyText } from "../host/clipboard.js";
import { typedPath } from "../host/file-paths.js";
import type { PlanMode } from "../mode/plan-mode.js";
import { requirePlanMode } from "../mode/ways-out.js";
import type { Review } from "../review/review.js";
import type { SessionStore } from "../session/store.js";
import type { VerbHandlers } from "./verbs.js";

const READ_IT = "Review it now, without a model turn";
const CHECK_IT = "Have the model check it against the code first";

interface Deps extends Basics<"host" | "session" | "notices" | "runs" | "planFiles"> {
  readonly planMode: PlanMode;
  readonly review: Review;
  readonly store: SessionStore;
}

/** The verbs that write a plan to a file or the clipboard, or read one from a file. */
export function fileVerbs(deps: Deps): VerbHandlers<"save" | "copy" | "open"> {
  const { host, session, notices, runs, planMode, review, store, planFiles } = deps;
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

    async open({ argument }) {
      const files = planFiles();
      const chosen = argument ? typedPath(host.ctx.cwd, argument) : await pick(host.ctx, files);
      if (chosen === undefined) return;

      const path = files.normalize(chosen);
      const { text, fileDigest } = await files.read(path);
      session.checkPlan(text);
      if (session.isPlanning && session.latest && host.ctx.hasUI) {
        const replace = "Open the file in its place";
        if (
          (await host.ctx.ui.select("You are working on another plan.", ["Stay with this plan", replace])) !== replace
        )
          return;
      }
      // Programs that drive Pi over RPC do not expect this question.
      const way =
        host.mode === "tui" ? await host.ctx.ui.select(`Open ${visible(path)}`, [READ_IT, CHECK_IT]) : CHECK_IT;
      if (way === undefined) return;
      await runs.settled();
      await planMode.enter({ isNewRound: true });
      const isFirst = !session.isDurable;
      store.startFile();
      // Pi lists a session by its first message, and this one has none.
      if (isFirst && !host.pi.getSessionName()) host.pi.setSessionName(visible(titleOf(text)));
      const { digest } = session.revise(text, "person");
      session.dispatch({ type: "published", path, digest, fileDigest });
      if (way === READ_IT) return review.open({ screen: "review" });
      await runs.send(
        `I opened the plan in ${JSON.stringify(path)} as revision 1. Check it against the code as it is today. If it still holds, say so briefly; if not, send a revised plan.`,
      );
    },
  };
}

async function pick(ctx: ExtensionContext, files: DiskPlanFiles): Promise<string | undefined> {
  const paths = await files.list();
  if (paths.length === 0) throw new Refusal(`There are no plans in ${files.folder}. /plan open <file> opens any file.`);
  if (!ctx.hasUI) throw new Refusal(`Without a UI, name the file with /plan --open <file>:\n${paths.join("\n")}`);
  const labels = paths.map(visible);
  return paths[labels.indexOf((await ctx.ui.select("Open a saved plan", labels)) ?? "")];
}
