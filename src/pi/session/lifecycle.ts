import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { tidyPlan } from "../../core/capture.js";
import { LARGEST_PLAN_BYTES, titleOf } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { latestOf } from "../../core/state.js";
import { lastContractOn } from "../context/contracts.js";
import type { ModelContext } from "../context/model-context.js";
import type { Planner } from "../planner.js";
import { TOOL_NAMES } from "../tools/definitions.js";
import { findPeerPlan, type PeerPlan } from "./carry-over.js";
import { WorkflowMutex } from "./mutex.js";
import { recordsIn } from "./store.js";
import { Workbench } from "./workbench.js";

const TAKEN = "Another workflow is active in this session, so Plan Mode stays off. Finish that one, then run /plan.";

/** The ways into and out of Plan Mode, each with the lock, tools and model that go with it. */
export class Lifecycle {
  readonly workbench: Workbench;
  private readonly mutex: WorkflowMutex;
  /** The branch is in Plan Mode, but another workflow had the lock. */
  private isDormant = false;

  constructor(
    private readonly planner: Planner,
    private readonly modelContext: ModelContext,
  ) {
    this.workbench = new Workbench(planner);
    this.mutex = new WorkflowMutex(planner);
  }

  /** Takes the state from the active branch alone. */
  restore(): void {
    const { planner } = this;
    const { session, store } = planner;
    const branch = store.branch();
    const records = recordsIn(branch);
    const peer = records.length === 0 ? findPeerPlan(branch) : undefined;
    if (records.length > 0 || peer) void planner.attempt(() => store.mend());
    session.restore(records, store.damageTo(branch));

    this.isDormant = (session.isGateShut || peer?.isPlanning === true) && !this.mutex.acquire();
    if (this.isDormant) {
      session.restore([]);
      planner.tell(TAKEN, "warning");
    } else if (peer) {
      this.carryOver(peer);
    }
    this.modelContext.restore(branch);
    this.restoreTools(branch);
    if (session.isGateShut) this.reportSettings();
    this.release();
  }

  /** After `/tree`, which can cross into or out of a round while Pi keeps its model and tools. */
  async followBranch(): Promise<void> {
    const { session } = this.planner;
    const left = session.isGateShut ? session.state.baseline : undefined;
    if (left) this.workbench.arrangeTools("normal", left);
    this.restore();
    if (session.isGateShut && !left) await this.workbench.arrange("planning");
    if (!session.isGateShut && left) await this.workbench.arrange("normal", left);
  }

  /** Throws while another workflow keeps a stored round from being restored. */
  wake(): void {
    if (!this.isDormant) return;
    if (!this.mutex.acquire()) throw new Refusal(TAKEN);
    this.restore();
  }

  /** Restores the round that was left, unless there is none or a new one is wanted. */
  async enter({ isNewRound }: { isNewRound: boolean }): Promise<void> {
    const { session, pi } = this.planner;
    const { stage, damage } = session.state;
    if (damage) throw new Refusal(session.problem);
    if (!this.mutex.acquire()) throw new Refusal(TAKEN);

    this.planner.reloadSettings();
    const left = isNewRound && latestOf(stage.round);
    if (left)
      this.planner.tell(
        `This is a new round. The earlier plan, "${titleOf(left.text)}", can be reached through /tree.`,
      );
    if (isNewRound || !stage.round) session.startRound();
    else session.dispatch({ type: "resumed" });
    if (stage.phase === "off") this.workbench.takeBaseline();
    this.reportSettings();
    if (!TOOL_NAMES.every((name) => pi.getActiveTools().includes(name))) {
      this.planner.tell(
        "Plan Mode's tools are not active here, as under --tools. A plan can still arrive as a <proposed_plan> block.",
        "warning",
      );
    }
    await this.planner.attempt(() => this.workbench.arrange("planning"));
  }

  /** Leaves without running anything, and keeps the round. */
  async exit(): Promise<void> {
    const { session } = this.planner;
    const wasShut = session.isGateShut;
    session.dispatch({ type: "exited" });
    if (wasShut) await this.planner.attempt(() => this.workbench.arrange("normal"));
    this.release();
  }

  release(): void {
    if (!this.planner.isLive || !this.planner.session.isGateShut) this.mutex.release();
  }

  private restoreTools(branch: readonly SessionEntry[]): void {
    const { isGateShut, state } = this.planner.session;
    const { tools } = state.baseline;
    if (isGateShut) this.workbench.arrangeTools("planning", state.baseline);
    // The later host resumes with the tools of the last request, which after an exit are still planning's.
    else if (tools && lastContractOn(branch) === "planning") this.workbench.changeTools(tools.removed, tools.added);
  }

  private carryOver({ isPlanning, isComplete, text = "", toolsBefore = [] }: PeerPlan): void {
    const { planner } = this;
    const { session } = planner;
    const plan = tidyPlan(text);
    this.workbench.changeTools(toolsBefore, []);
    session.startRound();
    // A plan that exists already is not turned away by a limit meant for new ones.
    if (plan)
      void planner.attempt(() => session.revise(plan, "model", isComplete ? "complete" : "draft", LARGEST_PLAN_BYTES));
    if (isPlanning) this.workbench.takeBaseline();
    else session.dispatch({ type: "exited" });
    planner.tell(
      `Carried over the plan of an earlier extension, not approved. /plan ${isPlanning ? "opens it" : "brings it back"}.`,
    );
  }

  private reportSettings(): void {
    const { problems } = this.planner.settingsFile;
    if (problems.length > 0) this.planner.tell(problems.join("\n"), "warning");
  }
}
