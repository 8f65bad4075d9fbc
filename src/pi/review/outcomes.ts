import { Refusal } from "../../core/refusal.js";
import type { Opening, Outcome } from "../../review/host.js";
import type { Parts } from "../parts.js";

const FINALIZE =
  "Finish the plan now, and send all of it as one <proposed_plan> block. Note any open point as an assumption.";

/** Shows a screen, and carries out what the person decided there. */
export async function review(parts: Parts, opening: Opening): Promise<void> {
  parts.footer.clearHint();
  const outcome = await parts.reviewer.show(opening);
  if (parts.planner.isLive) await carryOut(parts, outcome);
}

export async function carryOut(parts: Parts, outcome: Outcome): Promise<void> {
  const { planner, runs, reviewer } = parts;
  switch (outcome.kind) {
    case "closed":
      if (outcome.notice) planner.tell(outcome.notice);
      return;
    case "exit":
      return exit(parts, outcome.notice);
    case "approved":
      if (outcome.handoff.target === "current") return parts.handoff.send(outcome.handoff);
      if (reviewer.commandContext) await parts.fresh.depart(outcome.handoff, reviewer.commandContext);
      return;
    case "deferred":
      if (planner.ctx.ui.getEditorText() === "") planner.ctx.ui.setEditorText("/plan execute-fresh");
      planner.tell("Pi opens a fresh session only from a command: run /plan execute-fresh to approve it there.");
      return;
    case "feedback":
      return runs.send(outcome.message);
    case "finalize":
      return runs.send(FINALIZE);
    case "finalize-and-publish":
      return parts.finalization.start(outcome.step, outcome.thenExit);
    case "tools":
      planner.session.dispatch({ type: "tools_chosen", names: outcome.names });
      planner.tell(`Allowed while planning in this session: ${outcome.names.join(", ") || "no further tools"}.`);
      return;
    case "answered":
      return;
  }
}

async function exit({ planner, runs, lifecycle }: Parts, notice?: string): Promise<void> {
  const { session } = planner;
  const { stage } = session.state;
  const wasShut = session.isGateShut;
  // A run that began as planning must not go on with the gate open.
  if (wasShut) await runs.abort();
  if (wasShut && planner.ctx.hasPendingMessages()) {
    throw new Refusal(
      "A planning message is still queued, and would run with writes allowed. Take it back with Alt+Up, or let it run with your next message, and then exit.",
    );
  }
  await lifecycle.exit();

  const kept =
    session.state.stage.round && session.latest ? ` /plan brings revision ${session.latest.number} back.` : "";
  const wasRetained = stage.phase === "off" && stage.implementation?.retained;
  const result = wasShut
    ? `Plan Mode is off, and nothing was implemented.${kept}`
    : wasRetained
      ? "The approved plan is no longer retained."
      : "Plan Mode is off.";
  planner.tell(notice ? `${notice} ${result}` : result);
}
