import { messageOf, Refusal } from "../core/refusal.js";
import { openApproval } from "./decide/approval-screen.js";
import { exitFlow } from "./decide/exit-flow.js";
import { flowContext } from "./decide/prompter.js";
import { publishFlow } from "./decide/publish-flow.js";
import { QuestionsScreen } from "./decide/questions-screen.js";
import { ReviewScreen } from "./decide/review-screen.js";
import { ToolsScreen } from "./decide/tools-screen.js";
import { RevisionDiffScreen } from "./diff/revision-diff-screen.js";
import { revisionsToCompare } from "./diff/revision-pair.js";
import type { Opening } from "./kit/host.js";
import type { Handler, ScreenContext } from "./kit/screen.js";
import { PreviewScreen } from "./plan/preview-screen.js";
import { ViewerScreen } from "./plan/viewer-screen.js";
import { CheckScreen } from "./work/check-screen.js";

/** Puts the first screen on the stack, and returns what is left to do once the review runs. */
export function openScreens(context: ScreenContext, opening: Opening): Handler | undefined {
  const { session } = context;
  switch (opening.screen) {
    case "review":
    case "approval":
      if (opening.screen === "approval" && session.work) {
        const { revision } = session.requirePlan();
        context.push(opening.work ? new CheckScreen(context, opening.work) : new PreviewScreen(context, revision));
        return () => openApproval(context, opening);
      }
      if (!session.isPlanning) throw new Refusal("Plan Mode is off.");
      context.push(new ReviewScreen(context));
      if (opening.screen === "review" && opening.notice) context.say("warning", opening.notice);
      return opening.screen === "approval" ? () => openApproval(context, opening) : undefined;
    case "preview":
      context.push(new PreviewScreen(context, session.requirePlan().revision));
      return undefined;
    case "diff":
      context.push(
        new RevisionDiffScreen(
          context,
          ...revisionsToCompare(session, opening),
          session.isPlanning && !session.handedOff,
        ),
      );
      return undefined;
    case "check": {
      const check = new CheckScreen(context, opening.work);
      context.push(check);
      if (opening.ask === "done") return () => check.done();
      return opening.ask && (() => check.verify());
    }
    case "questions":
      showPlanBehind(context);
      context.push(new QuestionsScreen(context, opening));
      return undefined;
    case "tools":
      showPlanBehind(context);
      context.push(new ToolsScreen(context, opening.tools));
      return undefined;
    case "publish":
    case "exit": {
      // Stands under the flow's dialogs, so that the review does not close between two of them.
      context.push({ place: "dialog", handlers: () => ({}), view: () => ({ title: "", content: { kind: "blank" } }) });
      showPlanBehind(context);
      const flow = flowContext(context);
      const outcome = opening.screen === "publish" ? publishFlow(flow, opening) : exitFlow(flow);
      return async () => context.finish(await outcome.catch((error) => ({ kind: "closed", notice: messageOf(error) })));
    }
  }
}

export async function tellOfAbandonedEdits(context: ScreenContext): Promise<void> {
  const paths = (await context.host.abandonedEdits?.()) ?? [];
  if (paths.length > 0) context.say("warning", `Your editor was cut off. Its text is kept in ${paths.join(" and ")}`);
}

function showPlanBehind(context: ScreenContext): void {
  const { latest, isPlanning } = context.session;
  if (latest && isPlanning) context.setBackdrop(new ViewerScreen(context, latest));
}
