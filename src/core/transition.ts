import type { PlanEvent } from "./events.js";
import { accepted, updateImplementation } from "./implementation.js";
import { inherit } from "./inheritance.js";
import { withTurnEnded } from "./notes.js";
import { Refusal } from "./refusal.js";
import { newRound, updateRound, withCarried, withRevision } from "./round.js";
import {
  type Implementation,
  isPlanning,
  latestOf,
  type PlanningStage,
  type PlanState,
  type RestingStage,
  type Round,
  type Stage,
} from "./state.js";
import { isWorkEvent } from "./work-events.js";

type StageEvent = Exclude<PlanEvent, { type: "tools_chosen" | "baseline_set" | "void" }>;

export const NO_APPROVED_PLAN = "There is no approved plan.";

/**
 * The one place where plan state changes, both live and when records are replayed.
 * Returns the same state when the event changes nothing, and throws a Refusal when it does not apply.
 */
export function transition(state: PlanState, event: PlanEvent): PlanState {
  if (event.type === "void") return state;
  if (event.type === "tools_chosen") return { ...state, chosenTools: event.names };
  if (event.type === "baseline_set") return { ...state, baseline: event.baseline };

  const stage = nextStage(state.stage, event);
  const damage = event.type === "exited" ? undefined : state.damage;
  return stage === state.stage && damage === state.damage ? state : { ...state, stage, damage };
}

function nextStage(stage: Stage, event: StageEvent): Stage {
  const { implementation } = stage;
  if (event.type === "started") {
    return { phase: "planning", round: newRound(event.round, event.at), ...(implementation && { implementation }) };
  }
  // The approved plan can be saved for as long as it can be read.
  const isAboutFile = event.type === "published" || event.type === "path_chosen";
  if (implementation && isAboutFile && !latestOf(stage.round)) {
    const next = updateImplementation(implementation, event);
    return next === implementation ? stage : { ...stage, implementation: next };
  }
  if (!isPlanning(stage)) return fromResting(stage, event);

  const next = fromPlanning(stage, event);
  if (!implementation || next === stage || event.type === "accepted") return next;
  if (next.round?.id !== implementation.round.id) {
    if (latestOf(next.round)) return { ...next, implementation: undefined } as Stage;
    return isPlanning(next) ? { ...next, implementation } : resting(implementation, next.round);
  }
  // Leaving an amendment goes back to the approved revision, and keeps the later ones in the round.
  return isPlanning(next) ? { ...next, implementation } : resting({ ...implementation, round: next.round });
}

function resting(implementation: Implementation, round?: Round): RestingStage {
  const isOver = implementation.isClosed || implementation.session !== undefined;
  return { phase: isOver ? "off" : "implementing", implementation, ...(round && { round }) };
}

function fromResting(stage: RestingStage, event: Exclude<StageEvent, { type: "started" }>): Stage {
  const { round, implementation } = stage;
  if (event.type === "inherited") return resting(inherit(event));
  if (event.type === "resumed") {
    if (!round) throw new Refusal("There is no plan to bring back.");
    return { ...stage, phase: latestOf(round)?.kind === "complete" ? "ready" : "planning", round };
  }
  if (implementation) {
    if (event.type === "amended") return { phase: "planning", round: implementation.round, implementation };
    const next = updateImplementation(implementation, event);
    return next === implementation ? stage : resting(next, round);
  }
  if (event.type === "exited" || event.type === "released") return stage;
  if (isWorkEvent(event)) throw new Refusal(NO_APPROVED_PLAN);
  if (event.type !== "drafted" && event.type !== "typed") throw new Refusal("Plan Mode is off.");
  // A field that was open at the exit still gets to keep its text.
  if (round) return { ...stage, round: updateRound(round, event) };
  if (event.type === "typed") throw new Refusal("the text that it changes is missing");
  return stage;
}

function fromPlanning(stage: PlanningStage, event: Exclude<StageEvent, { type: "started" }>): Stage {
  const { round } = stage;
  const to = (phase: "planning" | "ready", next: Round = round): Stage =>
    phase === stage.phase && next === round ? stage : { phase, round: next };

  switch (event.type) {
    case "exited":
      return { phase: "off", round: withTurnEnded(round) };
    case "revised": {
      // Saving the same text as a draft must not make a ready plan unfinished again.
      const isRepeated = event.kind === "draft" && latestOf(round)?.digest === event.digest;
      if (isRepeated && stage.phase === "ready") return stage;
      return to(event.kind === "complete" ? "ready" : "planning", withRevision(round, event));
    }
    case "messaged":
      return to("planning", withTurnEnded(round.movedOn || !latestOf(round) ? round : { ...round, movedOn: true }));
    case "continued":
      return to("planning");
    case "readied":
      if (!latestOf(round)) throw new Refusal("There is no plan yet.");
      return to("ready");
    case "approved":
      if (stage.phase !== "ready" || latestOf(round)?.digest !== event.approval.digest) {
        throw new Refusal("Only the latest revision of a ready plan can be approved.");
      }
      return { phase: "handoff_pending", round, approval: event.approval };
    case "accepted": {
      if (stage.phase !== "handoff_pending" || stage.approval.token !== event.token) {
        throw new Refusal("That handoff was not approved.");
      }
      return resting(accepted(round, stage.approval, stage.implementation, event.session));
    }
    case "handoff_cancelled":
      if (stage.phase !== "handoff_pending") throw new Refusal("No approval is waiting to start.");
      return to("ready");
    case "carried":
      return { ...stage, round: withCarried(round, event) };
    case "resumed":
    case "inherited":
      throw new Refusal("Plan Mode is already on.");
    default: {
      if (isWorkEvent(event)) throw new Refusal("Plan Mode is already on.");
      const next = updateRound(round, event);
      return next === round ? stage : { ...stage, round: next };
    }
  }
}
