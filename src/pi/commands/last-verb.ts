import { readReply, salvagePlan } from "../../core/capture.js";
import { Refusal } from "../../core/refusal.js";
import { repliesOn, textBlocksOf } from "../conversation/messages.js";
import type { PlanReceiver } from "../conversation/plan-receiver.js";
import type { Basics } from "../host/basics.js";
import type { PlanMode } from "../mode/plan-mode.js";
import type { Review } from "../review/review.js";
import type { VerbHandlers } from "./verbs.js";

interface Deps extends Basics<"host" | "session" | "notices" | "runs"> {
  readonly planMode: PlanMode;
  readonly receiver: PlanReceiver;
  readonly review: Review;
}

/** `/plan last`: the person says that the model's last reply is a plan, whatever form it took. */
export function lastVerb(deps: Deps): VerbHandlers<"last"> {
  const { host, session, notices, runs, planMode, receiver, review } = deps;
  return {
    async last() {
      if (runs.isRunning) throw new Refusal("The model is still working. Take its reply once it has finished.");
      const reply = repliesOn(host.ctx).findLast((message) => textBlocksOf(message).join("").trim() !== "");
      if (!reply) throw new Refusal("The model has not replied yet.");
      const blocks = textBlocksOf(reply);
      const { plan, prose } = salvagePlan(blocks);
      session.checkPlan(plan);
      if (!session.isPlanning) await planMode.enter({ isNewRound: false });

      const isWhole = reply.stopReason === "stop" || reply.stopReason === "toolUse";
      // A plan without tags was stored as the model's note. Replace that, or the plan would be shown twice.
      const stored = readReply(blocks).prose;
      session.modelSaid(prose, stored && stored !== prose ? "replacement" : undefined);
      const { number } = receiver.receive(plan, isWhole ? "complete" : "draft", "block");
      receiver.takeArrival();

      const notice = isWhole ? undefined : "That reply was never finished, so this is a draft.";
      if (host.mode === "tui") await review.open({ screen: "review", notice });
      else notices.tell(`The last reply is now revision ${number}. ${notice ?? "/plan review shows it."}`);
    },
  };
}
