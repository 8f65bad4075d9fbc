import { titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { isPlanning, latestOf } from "../../core/state.js";
import { TOOL_NAMES } from "../conversation/tool-definitions.js";
import type { Basics } from "../host/basics.js";
import { MUTEX_TAKEN, type WorkflowMutex } from "./mutex.js";
import type { ToolAndModelSwitcher } from "./switcher.js";

interface Deps extends Basics<"host" | "session" | "settings" | "notices" | "runs"> {
  readonly mutex: WorkflowMutex;
  readonly switcher: ToolAndModelSwitcher;
}

/** Enters and leaves Plan Mode, each time with the lock, tools and model that go with it. */
export class PlanMode {
  constructor(private readonly deps: Deps) {}

  /** Restores the round that was left, unless there is none or a new one is wanted. */
  async enter({ isNewRound }: { isNewRound: boolean }): Promise<void> {
    const { session } = this.deps;
    const { round } = session.state.stage;
    await this.shutGate(() => {
      const left = isNewRound && latestOf(round);
      if (left)
        this.deps.notices.tell(
          `This is a new plan. The earlier one, "${titleOf(left.text)}", can be reached through /tree.`,
        );
      if (isNewRound || !round) session.startRound();
      else session.dispatch({ type: "resumed" });
    });
  }

  /** Goes back to planning in the approved plan's own round. */
  async amend(): Promise<void> {
    await this.runEnded();
    await this.shutGate(() => this.deps.session.dispatch({ type: "amended" }));
  }

  /** Waits for the current run, so that Plan Mode never starts in the middle of one. */
  async runEnded(): Promise<void> {
    if (this.deps.runs.isRunning) this.deps.notices.tell("Plan Mode starts when this run ends. Esc ends it now.");
    await this.deps.runs.settled();
  }

  private async shutGate(changePhase: () => void): Promise<void> {
    const { session } = this.deps;
    const { pi } = this.deps.host;
    const { stage, damage } = session.state;
    if (damage) throw new Refusal(session.problem);
    if (!this.deps.mutex.acquire()) throw new Refusal(MUTEX_TAKEN);

    this.deps.settings.reload();
    changePhase();
    if (!isPlanning(stage)) this.deps.switcher.takeBaseline();
    this.deps.settings.reportProblems();
    if (!TOOL_NAMES.every((name) => name === "plan_progress" || pi.getActiveTools().includes(name))) {
      this.deps.notices.tell(
        "Plan Mode's tools are not active here, as under --tools. A plan can still arrive as a <proposed_plan> block.",
        "warning",
      );
    }
    await this.deps.notices.attempt(() => this.deps.switcher.switchTo("planning"));
  }

  /** Leaves without implementing anything, and keeps the round. `notice` goes before what the person is told. */
  async exit(notice?: string): Promise<void> {
    const { session } = this.deps;
    const { stage } = session.state;
    const wasShut = session.isGateShut;
    if (wasShut) await this.stopPlanningRun();
    session.dispatch({ type: "exited" });
    if (wasShut) await this.deps.notices.attempt(() => this.deps.switcher.switchTo("normal"));
    this.deps.mutex.unlockIfDone();

    const { latest, round, implementation } = session;
    const newest = latestOf(round)?.number;
    const amendment = newest === latest?.number ? "" : ` /plan amend brings revision ${newest} back.`;
    const kept = implementation
      ? `Plan Mode is off, and the approved revision ${implementation.revision} stands.${amendment}`
      : `Plan Mode is off, and nothing was implemented.${latest ? ` /plan brings revision ${latest.number} back.` : ""}`;
    const wasRetained = stage.phase === "implementing" && stage.implementation.retained;
    const result = wasShut
      ? kept
      : wasRetained
        ? "The model will not be reminded of the approved plan again. /plan done closes it."
        : "Plan Mode is off.";
    this.deps.notices.tell(notice ? `${notice} ${result}` : result);
  }

  /** A run that began as planning must not go on with the gate open. */
  private async stopPlanningRun(): Promise<void> {
    await this.deps.runs.abort();
    if (!this.deps.host.ctx.hasPendingMessages()) return;
    throw new Refusal(
      "A planning message is still queued, and would run with writes allowed. Take it back with Alt+Up, or let it run with your next message, and then exit.",
    );
  }
}
