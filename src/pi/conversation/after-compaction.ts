import type { Basics } from "../host/basics.js";
import type { SessionStore } from "../session/store.js";
import { withAddition } from "./contracts.js";
import { messagesIn } from "./messages.js";
import type { ModelContext } from "./model-context.js";

interface Deps extends Basics<"host"> {
  readonly store: SessionStore;
  readonly modelContext: ModelContext;
}

/** Stores the contract and the plan again after a compaction, as messages that then stay for good. */
export class AfterCompaction {
  private hasSteered = false;

  constructor(private readonly deps: Deps) {}

  /** `willRetry` is given only by the host that compacts within a run. */
  async compacted({ isInRun, willRetry }: { isInRun: boolean; willRetry: boolean }): Promise<void> {
    const { pi, ctx } = this.deps.host;
    const branch = this.deps.store.branch();
    this.deps.modelContext.restore(branch);
    if (!isInRun) {
      for (const message of await this.deps.modelContext.allDue()) pi.sendMessage(message);
      return;
    }
    // A steering message would start an extra turn if the run has ended. The next prompt adds the messages then.
    const goesOn = willRetry || ctx.hasPendingMessages() || messagesIn(branch).at(-1)?.role !== "assistant";
    const [first, second] = goesOn ? await this.deps.modelContext.allDue() : [];
    if (!first) return;
    // Pi delivers one steering message for each turn, so the two go as one.
    pi.sendMessage(withAddition(first, second?.content), { deliverAs: "steer" });
    this.hasSteered = true;
  }

  /** Pi drops steering messages when a run is interrupted, so this checks which ones really arrived. */
  runSettled(): void {
    if (this.hasSteered) this.deps.modelContext.restore(this.deps.store.branch());
    this.hasSteered = false;
  }
}
