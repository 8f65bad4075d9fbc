import type { TurnResult } from "../../work/turn-end.js";
import { type AssistantMessage, textBlocksOf } from "../conversation/messages.js";
import type { Basics } from "../host/basics.js";
import type { Patience } from "./patience.js";
import { MEASURING, type WorkTracker } from "./tracker.js";

const LIVE_ROWS = 5;
const LIVE_COLUMNS = 200;

interface Deps extends Basics<"host" | "session" | "notices" | "runs"> {
  readonly tracker: WorkTracker;
  readonly patience: Patience;
}

/** Gives the verdict when a run ends, and sends a failed verification back if the approval says so. */
export class RunEnd {
  private last: AssistantMessage | undefined;

  constructor(private readonly deps: Deps) {}

  modelSaid(message: AssistantMessage): void {
    this.last = message;
  }

  runStarted(): void {
    this.last = undefined;
  }

  runSettled(): void {
    const { host, session, runs, tracker, patience } = this.deps;
    const { current, isOnPlan, isRunOnPlan } = tracker;
    const { last } = this;
    tracker.isRunOnPlan = false;
    // An approval from before there were checkpoints was never followed.
    if (!current?.base && !current?.scope) return;

    tracker.inTurn(async (work) => {
      if (!tracker.current) return;
      const result = await patience.waitFor(MEASURING, ({ signal, show }) =>
        work.endTurn({
          lastWords: last ? textBlocksOf(last).join("\n") : "",
          isAborted: !last || ["aborted", "error"].includes(last.stopReason),
          mayVerify: host.ctx.hasUI && !session.isRunning,
          isOnPlan,
          signal,
          verifying: { signal, onOutput: (command, output) => show(this.live(command, output)) },
        }),
      );
      if (!host.isLive || !tracker.current) return;
      if (isRunOnPlan || (result.line && result.isOnPlan)) this.tell(result);
      if (!result.repair) return;
      tracker.isRunOnPlan = true;
      await runs.send(result.repair);
    });
  }

  private tell({ summary, loop, repair }: TurnResult): void {
    const text = [`${summary.text}.`, loop, !repair && "See /plan check."].filter(Boolean).join(" ");
    this.deps.notices.tell(text, summary.needsAttention ? "warning" : "info");
  }

  /** Each change of these lines would be an event for an RPC client, so only a terminal gets the output. */
  private live(command: string, output: string): string[] {
    const rows = this.deps.host.mode === "tui" ? output.trimEnd().split("\n").slice(-LIVE_ROWS) : [];
    return [
      `Running ${command.replaceAll("\n", " ")} · Esc stops it`,
      ...rows.map((row) => `  ${row.slice(0, LIVE_COLUMNS)}`),
    ];
  }
}
