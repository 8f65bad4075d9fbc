import type { PlanEvent } from "./events.js";
import { inherit, newImplementation, updateImplementation } from "./implementation.js";
import { withTurnEnded } from "./notes.js";
import { Refusal } from "./refusal.js";
import { newRound, type RoundEvent, updateRound, withRevision } from "./round.js";
import { type Implementation, latestOf, type PlanState, type Round, type Stage } from "./state.js";

type StageEvent = Exclude<PlanEvent, { type: "tools_chosen" | "baseline_set" | "void" }>;
type ActiveStage = Exclude<Stage, { phase: "off" }>;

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
  if (implementation && isAboutFile && !latestOf(stage.round)) return withApprovedRound(stage, implementation, event);
  if (stage.phase === "off") return fromOff(stage, event);

  const next = fromActive(stage, event);
  if (!implementation || next === stage || event.type === "accepted") return next;
  if (next.round?.id !== implementation.round.id) {
    return { ...next, implementation: latestOf(next.round) ? undefined : implementation };
  }
  // Leaving an amendment goes back to the approved revision, and keeps the later ones in the round.
  if (next.phase === "off") return { phase: "off", implementation: { ...implementation, round: next.round } };
  return { ...next, implementation };
}

function fromOff(stage: Extract<Stage, { phase: "off" }>, event: Exclude<StageEvent, { type: "started" }>): Stage {
  const { round, implementation } = stage;
  switch (event.type) {
    case "resumed":
      if (!round) throw new Refusal("There is no round to restore.");
      return { ...stage, phase: latestOf(round)?.kind === "complete" ? "ready" : "planning", round };
    case "inherited":
      return { phase: "off", implementation: inherit(event) };
    case "exited":
    case "released":
      return implementation ? withWork(stage, updateImplementation(implementation, { type: "released" })) : stage;
    case "amended":
      if (!implementation) throw new Refusal(NO_APPROVED_PLAN);
      return { phase: "planning", round: implementation.round, implementation };
    case "progressed":
    case "touched":
    case "snapshot_started":
    case "closed":
      if (!implementation) throw new Refusal(NO_APPROVED_PLAN);
      return withWork(stage, updateImplementation(implementation, event));
    case "commented":
    case "comment_deleted":
      if (!implementation) throw new Refusal("Plan Mode is off.");
      return withApprovedRound(stage, implementation, event);
    case "feedback_sent": {
      if (!implementation) throw new Refusal("Plan Mode is off.");
      // The model answers a comment on its work in the conversation, so no thread stays open.
      const resolutions = event.comments.map((id) => ({ type: "resolved", id }) as const);
      return withWork(stage, {
        ...implementation,
        round: [event, ...resolutions].reduce(updateRound, implementation.round),
      });
    }
    case "drafted":
    case "typed":
      // A field that was open at the exit or the handoff still gets to keep its text.
      if (implementation) return withApprovedRound(stage, implementation, event);
      if (round) return { ...stage, round: updateRound(round, event) };
      if (event.type === "typed") throw new Refusal("the text that it changes is missing");
      return stage;
    default:
      throw new Refusal("Plan Mode is off.");
  }
}

function withWork(stage: Stage, implementation: Implementation): Stage {
  return implementation === stage.implementation ? stage : { ...stage, implementation };
}

function withApprovedRound(stage: Stage, implementation: Implementation, event: RoundEvent): Stage {
  const round = updateRound(implementation.round, event);
  return round === implementation.round ? stage : withWork(stage, { ...implementation, round });
}

function fromActive(stage: ActiveStage, event: Exclude<StageEvent, { type: "started" }>): Stage {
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
      const { session } = event;
      const implementation = newImplementation(round, stage.approval, stage.implementation);
      return { phase: "off", implementation: { ...implementation, retained: !session, session } };
    }
    case "handoff_cancelled":
      if (stage.phase !== "handoff_pending") throw new Refusal("No handoff is pending.");
      return to("ready");
    case "resumed":
    case "inherited":
    case "released":
    case "amended":
    case "progressed":
    case "touched":
    case "snapshot_started":
    case "closed":
      throw new Refusal("Plan Mode is already on.");
    default: {
      const next = updateRound(round, event);
      return next === round ? stage : { ...stage, round: next };
    }
  }
}
