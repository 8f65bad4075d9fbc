import type { SessionBeforeForkEvent, SessionStartEvent } from "@mariozechner/pi-coding-agent";
import { replay } from "../../core/records.js";
import { isPlanning } from "../../core/state.js";
import type { Basics } from "../host/basics.js";
import { processWide } from "../host/process-wide.js";
import { recordsIn, type SessionStore } from "../session/store.js";
import type { BranchLoader } from "./branch-loader.js";
import type { PlanMode } from "./plan-mode.js";

/** Remembers Plan Mode across a fork at the first message, which may copy none of our records. */
const forkedInPlanning = processWide<boolean>("forked-in-planning");

interface Deps extends Basics<"host" | "session"> {
  readonly store: SessionStore;
  readonly branches: BranchLoader;
  readonly planMode: PlanMode;
}

/** Starts a session in Plan Mode without a command: under `--plan`, or as the fork of one that began so. */
export class AutoStart {
  constructor(private readonly deps: Deps) {}

  beforeFork({ entryId, position }: SessionBeforeForkEvent): void {
    const branch = this.deps.store.branch();
    const first = branch.findIndex(({ type }) => type === "message");
    const isAtFirstMessage = position === "before" && branch[first]?.id === entryId;
    forkedInPlanning.value = isAtFirstMessage && isPlanning(replay(recordsIn(branch.slice(0, first))).state.stage);
  }

  async sessionStarted(reason: SessionStartEvent["reason"]): Promise<void> {
    // Pi reports the flag again after each reload, fork and new session.
    const isWanted =
      reason === "startup" ? this.deps.host.pi.getFlag("plan") === true : reason === "fork" && forkedInPlanning.value;
    if (!isWanted) return;
    this.deps.branches.loadIfLockedOut();
    if (!this.deps.session.isPlanning) await this.deps.planMode.enter({ isNewRound: false });
  }
}
