import type { HandoffTarget } from "../../core/events.js";
import { laterSteps } from "../../core/implementation.js";
import { Refusal } from "../../core/refusal.js";
import type { Opening } from "../../review/kit/host.js";
import type { Basics } from "../host/basics.js";
import type { PlanMode } from "../mode/plan-mode.js";
import { requirePlanMode } from "../mode/ways-out.js";
import type { Review } from "../review/review.js";
import type { WorkTracker } from "../work/tracker.js";
import { toolChoices } from "./tool-choices.js";
import type { VerbHandlers } from "./verbs.js";

interface Deps extends Basics<"host" | "session" | "settings"> {
  readonly planMode: PlanMode;
  readonly review: Review;
  readonly tracker: WorkTracker;
}

/** The verbs that open a screen of the review. */
export function reviewVerbs(
  deps: Deps,
): VerbHandlers<"review" | "preview" | "show" | "diff" | "implement" | "execute-fresh" | "retry" | "exit" | "tools"> {
  const { host, session, settings, planMode, review, tracker } = deps;
  const read = (opening: Opening): Promise<void> => {
    session.requirePlan();
    return review.open(opening);
  };
  const decide = (opening: Opening): Promise<void> => {
    requirePlanMode(session);
    if (session.handedOff) throw new Refusal("There is no new plan yet. /plan show opens the approved one.");
    return read(opening);
  };
  async function approve(target: HandoffTarget, through?: number): Promise<void> {
    if (!session.work) return decide({ screen: "approval", target, through });
    if (laterSteps(session.work).length === 0) {
      throw new Refusal("The whole plan is approved already. /plan opens the check, and /plan amend changes the plan.");
    }
    return review.open({ screen: "approval", target, through, work: tracker.current && (await tracker.check()) });
  }
  /** The step that `2` or `phase 2` ends with. */
  async function lastStep(argument: string): Promise<number | undefined> {
    if (argument === "") return undefined;
    if (!settings.values.progress)
      throw new Refusal('The setting "progress" is off, so a plan is approved only as a whole.');
    if (/^\d+$/.test(argument)) return Number(argument);
    const { readSteps } = await import("../../work/scope/steps.js");
    const { steps, phases } = readSteps(session.requirePlan().revision.text);
    const isMeant = (label = ""): boolean => label.toLowerCase() === argument.toLowerCase().replace(/\s+/g, " ");
    const last = steps.findLast(({ label, phase = -1 }) => isMeant(label) || isMeant(phases[phase]?.label));
    if (!last) throw new Refusal("Give the number of the last step to build, as in /plan implement 2.");
    return last.number;
  }

  return {
    review: () => decide({ screen: "review" }),
    preview: () => read({ screen: "preview" }),
    show: () => read({ screen: "preview" }),
    diff: ({ argument }) => read({ screen: "diff", ...revisionNumbers(argument) }),
    implement: async ({ argument }) => approve("current", await lastStep(argument)),
    "execute-fresh": async ({ argument }) => approve("fresh", await lastStep(argument)),
    retry() {
      const approval = session.pendingApproval;
      if (!approval) throw new Refusal("No approval is waiting to start.");
      return approve(approval.target, approval.through);
    },
    // Going back to the approved plan loses nothing.
    exit: ({ isFlag }) =>
      isFlag || !session.isPlanning || session.handedOff ? planMode.exit() : review.open({ screen: "exit" }),
    tools: () =>
      review.open({
        screen: "tools",
        tools: toolChoices(host.pi.getAllTools(), settings.values, session.state.chosenTools),
      }),
  };
}

function revisionNumbers(argument: string): { from?: number; to?: number } {
  if (!/^(\d+(\s+\d+)?)?$/.test(argument))
    throw new Refusal("/plan --diff takes revision numbers, as in /plan --diff 1 3.");
  const [from, to] = argument.match(/\d+/g)?.map(Number) ?? [];
  return { from, to };
}
