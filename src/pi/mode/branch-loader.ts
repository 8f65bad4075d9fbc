import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { tidyPlan } from "../../core/capture.js";
import { LARGEST_PLAN_BYTES } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { lastContractDetails } from "../conversation/contracts.js";
import type { ModelContext } from "../conversation/model-context.js";
import type { Basics } from "../host/basics.js";
import { findPeerPlan, type PeerPlan } from "../session/carry-over.js";
import { recordsIn, type SessionStore } from "../session/store.js";
import { MUTEX_TAKEN, type WorkflowMutex } from "./mutex.js";
import type { ToolAndModelSwitcher } from "./switcher.js";

interface Deps extends Basics<"session" | "settings" | "notices"> {
  readonly store: SessionStore;
  readonly modelContext: ModelContext;
  readonly mutex: WorkflowMutex;
  readonly switcher: ToolAndModelSwitcher;
}

/** Loads the plan's state from Pi's active branch, with the lock and the tools that go with it. */
export class BranchLoader {
  /** The branch is in Plan Mode, but another workflow had the lock. */
  private isLockedOut = false;

  constructor(private readonly deps: Deps) {}

  /** Takes the state from the active branch alone. */
  load(): void {
    const { session, notices, store } = this.deps;
    const branch = store.branch();
    const records = recordsIn(branch);
    const peer = records.length === 0 ? findPeerPlan(branch) : undefined;
    if (records.length > 0 || peer) void notices.attempt(() => store.mend());
    session.restore(records, store.damageTo(branch));

    this.isLockedOut = (session.isGateShut || peer?.isPlanning === true) && !this.deps.mutex.acquire();
    if (this.isLockedOut) {
      session.restore([]);
      notices.tell(MUTEX_TAKEN, "warning");
    } else if (peer) {
      this.carryOver(peer);
    }
    this.deps.modelContext.restore(branch);
    this.restoreTools(branch);
    if (session.isGateShut) this.deps.settings.reportProblems();
    this.deps.mutex.unlockIfDone();
  }

  /** After `/tree`, which can cross into or out of a round while Pi keeps its model and tools. */
  async loadAfterTree(): Promise<void> {
    const { session } = this.deps;
    const left = session.isGateShut ? session.state.baseline : undefined;
    if (left) this.deps.switcher.switchTools("normal", left);
    this.load();
    if (session.isGateShut && !left) await this.deps.switcher.switchTo("planning");
    if (!session.isGateShut && left) await this.deps.switcher.switchTo("normal", left);
  }

  /** Loads a round that was blocked by another workflow's lock. Throws if that workflow still has the lock. */
  loadIfLockedOut(): void {
    if (!this.isLockedOut) return;
    if (!this.deps.mutex.acquire()) throw new Refusal(MUTEX_TAKEN);
    this.load();
  }

  private restoreTools(branch: readonly SessionEntry[]): void {
    const { isGateShut, state } = this.deps.session;
    const { tools } = state.baseline;
    if (isGateShut) this.deps.switcher.switchTools("planning", state.baseline);
    // Pi 1.10 resumes with the tools of the last request, which after an exit are still planning's.
    else if (tools && lastContractDetails(branch)?.mode === "planning")
      this.deps.switcher.changeTools(tools.removed, tools.added);
  }

  private carryOver({ isPlanning, isComplete, text = "", toolsBefore = [] }: PeerPlan): void {
    const { session, notices } = this.deps;
    const plan = tidyPlan(text);
    this.deps.switcher.changeTools(toolsBefore, []);
    session.startRound();
    // A plan that exists already is not turned away by a limit meant for new ones.
    if (plan)
      void notices.attempt(() => session.revise(plan, "model", isComplete ? "complete" : "draft", LARGEST_PLAN_BYTES));
    if (isPlanning) this.deps.switcher.takeBaseline();
    else session.dispatch({ type: "exited" });
    notices.tell(
      `Carried over the plan of an earlier extension, not approved. /plan ${isPlanning ? "opens it" : "brings it back"}.`,
    );
  }
}
