import type { PlanEvent } from "./events.js";
import { withTurnEnded } from "./notes.js";
import { Refusal } from "./refusal.js";
import { newRound, updateRound, withRevision } from "./round.js";
import { latestOf, type PlanState, type Round, type Stage } from "./state.js";

type StageEvent = Exclude<PlanEvent, { type: "tools_chosen" | "baseline_set" | "void" }>;
type ActiveStage = Exclude<Stage, { phase: "off" }>;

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
  if (event.type === "started") return { phase: "planning", round: newRound(event.round, event.at) };
  return stage.phase === "off" ? fromOff(stage, event) : fromActive(stage, event);
}

function fromOff(stage: Extract<Stage, { phase: "off" }>, event: StageEvent): Stage {
  const { round, implementation } = stage;
  switch (event.type) {
    case "resumed":
      if (!round) throw new Refusal("There is no round to restore.");
      return { phase: latestOf(round)?.kind === "complete" ? "ready" : "planning", round };
    case "exited":
    case "released":
      return implementation?.retained ? { ...stage, implementation: { ...implementation, retained: false } } : stage;
    case "inherited": {
      const { number, digest, text, notes, at } = event;
      const revisions = [{ number, digest, text, at, author: "model", kind: "complete" } as const];
      return {
        phase: "off",
        implementation: { round: { ...newRound(event.round, at), revisions }, notes, retained: true },
      };
    }
    case "drafted":
    case "typed":
      // A field that was open at the exit or the handoff still gets to keep its text.
      if (implementation)
        return { ...stage, implementation: { ...implementation, round: updateRound(implementation.round, event) } };
      if (round) return { ...stage, round: updateRound(round, event) };
      if (event.type === "typed") throw new Refusal("the text that it changes is missing");
      return stage;
    default:
      throw new Refusal("Plan Mode is off.");
  }
}

function fromActive(stage: ActiveStage, event: Exclude<StageEvent, { type: "started" }>): Stage {
  const { round } = stage;
  const to = (phase: "planning" | "ready", next: Round = round): Stage =>
    phase === stage.phase && next === round ? stage : { phase, round: next };

  switch (event.type) {
    case "exited":
      return { phase: "off", round: withTurnEnded(round) };
    case "revised": {
      // A checkpoint of a ready plan's own text says nothing new.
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
      return { phase: "off", implementation: { round, notes: stage.approval.notes, retained: !session, session } };
    }
    case "handoff_cancelled":
      if (stage.phase !== "handoff_pending") throw new Refusal("No handoff is pending.");
      return to("ready");
    case "resumed":
    case "inherited":
    case "released":
      throw new Refusal("Plan Mode is already on.");
    default: {
      const next = updateRound(round, event);
      return next === round ? stage : { ...stage, round: next };
    }
  }
}
