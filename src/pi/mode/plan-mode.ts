import { titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import { isPlanning, latestOf } from "../../core/state.js";
import { TOOL_NAMES } from "../conversation/tool-definitions.js";
import type { LiveSettings } from "../host/live-settings.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { Runs } from "../host/runs.js";
import { MUTEX_TAKEN, type WorkflowMutex } from "./mutex.js";
import type { ToolAndModelSwitcher } from "./switcher.js";

/** Enters and leaves Plan Mode, each time with the lock, tools and model that go with it. */
export class PlanMode {
  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly settings: LiveSettings,
    private readonly notices: Notices,
    private readonly runs: Runs,
    private readonly mutex: WorkflowMutex,
    private readonly switcher: ToolAndModelSwitcher,
  ) {}

  /** Restores the round that was left, unless there is none or a new one is wanted. */
  async enter({ isNewRound }: { isNewRound: boolean }): Promise<void> {
    const { session } = this;
    const { round } = session.state.stage;
    await this.shutGate(() => {
      const left = isNewRound && latestOf(round);
      if (left)
        this.notices.tell(
          `This is a new round. The earlier plan, "${titleOf(left.text)}", can be reached through /tree.`,
        );
      if (isNewRound || !round) session.startRound();
      else session.dispatch({ type: "resumed" });
    });
  }

  /** Goes back to planning in the approved plan's own round. */
  async amend(): Promise<void> {
    await this.runEnded();
    await this.shutGate(() => this.session.dispatch({ type: "amended" }));
  }

  /** Waits for the current run, so that Plan Mode never starts in the middle of one. */
  async runEnded(): Promise<void> {
    if (this.runs.isRunning) this.notices.tell("Plan Mode starts when this run ends. Esc ends it now.");
    await this.runs.settled();
  }

  private async shutGate(changePhase: () => void): Promise<void> {
    const { session } = this;
    const { pi } = this.host;
    const { stage, damage } = session.state;
    if (damage) throw new Refusal(session.problem);
    if (!this.mutex.acquire()) throw new Refusal(MUTEX_TAKEN);

    this.settings.reload();
    changePhase();
    if (!isPlanning(stage)) this.switcher.takeBaseline();
    this.settings.reportProblems();
    if (!TOOL_NAMES.every((name) => name === "plan_progress" || pi.getActiveTools().includes(name))) {
      this.notices.tell(
        "Plan Mode's tools are not active here, as under --tools. A plan can still arrive as a <proposed_plan> block.",
        "warning",
      );
    }
    await this.notices.attempt(() => this.switcher.switchTo("planning"));
  }

  /** Leaves without implementing anything, and keeps the round. `notice` goes before what the person is told. */
  async exit(notice?: string): Promise<void> {
    const { session } = this;
    const { stage } = session.state;
    const wasShut = session.isGateShut;
    if (wasShut) await this.stopPlanningRun();
    session.dispatch({ type: "exited" });
    if (wasShut) await this.notices.attempt(() => this.switcher.switchTo("normal"));
    this.mutex.unlockIfDone();

    const { latest, round, implementation } = session;
    const newest = latestOf(round)?.number;
    const amendment = newest === latest?.number ? "" : ` /plan amend brings revision ${newest} back.`;
    const kept = implementation
      ? `Plan Mode is off, and the approved revision ${implementation.revision} stands.${amendment}`
      : `Plan Mode is off, and nothing was implemented.${latest ? ` /plan brings revision ${latest.number} back.` : ""}`;
    const wasRetained = stage.phase === "implementing" && stage.implementation.retained;
    const result = wasShut ? kept : wasRetained ? "The approved plan is no longer retained." : "Plan Mode is off.";
    this.notices.tell(notice ? `${notice} ${result}` : result);
  }

  /** A run that began as planning must not go on with the gate open. */
  private async stopPlanningRun(): Promise<void> {
    await this.runs.abort();
    if (!this.host.ctx.hasPendingMessages()) return;
    throw new Refusal(
      "A planning message is still queued, and would run with writes allowed. Take it back with Alt+Up, or let it run with your next message, and then exit.",
    );
  }
}
