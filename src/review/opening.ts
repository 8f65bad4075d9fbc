import { messageOf, Refusal } from "../core/refusal.js";
import { exitFlow } from "./flows/exit.js";
import { publishFlow } from "./flows/publish.js";
import type { Opening } from "./host.js";
import { revisionsToCompare } from "./revision-pair.js";
import type { Handler, ScreenContext } from "./screen.js";
import { openApproval } from "./screens/approval.js";
import { DiffScreen } from "./screens/diff/diff.js";
import { flowContext } from "./screens/prompter.js";
import { QuestionsScreen } from "./screens/questions.js";
import { ToolsScreen } from "./screens/tools.js";
import { ReviewScreen } from "./screens/viewer/review.js";
import { ViewerScreen } from "./screens/viewer/viewer.js";

/** Puts the first screen on the stack, and returns what is left to do once the review runs. */
export function openScreens(context: ScreenContext, opening: Opening): Handler | undefined {
  const { session } = context;
  switch (opening.screen) {
    case "review":
    case "approval":
      if (session.phase === "off") throw new Refusal("Plan Mode is off.");
      context.push(new ReviewScreen(context));
      if (opening.screen === "review" && opening.notice) context.say("warning", opening.notice);
      return opening.screen === "approval" ? () => openApproval(context, opening.target) : undefined;
    case "preview":
      context.push(new ViewerScreen(context, session.requirePlan().revision));
      return undefined;
    case "diff":
      context.push(new DiffScreen(context, ...revisionsToCompare(session, opening), session.phase !== "off"));
      return undefined;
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

function showPlanBehind(context: ScreenContext): void {
  const { latest, phase } = context.session;
  if (latest && phase !== "off") context.setBackdrop(new ViewerScreen(context, latest));
}
