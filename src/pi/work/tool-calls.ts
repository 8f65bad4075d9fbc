import type { ToolCallEvent, ToolCallEventResult, ToolResultEvent } from "@mariozechner/pi-coding-agent";
import type { Work } from "../../work/work.js";
import type { Basics } from "../host/basics.js";
import { fileChangedBy } from "../host/file-paths.js";
import type { Patience } from "./patience.js";
import { either, MEASURING, type WorkTracker } from "./tracker.js";

const READING_TOOLS = ["read", "grep", "find", "ls", "plan_progress"];

interface Deps extends Basics<"host" | "notices"> {
  readonly tracker: WorkTracker;
  readonly patience: Patience;
}

/** Follows the model's edits and commands while it builds an approved plan. */
export class WorkCalls {
  /** Pi announces all calls that run together before it gives the first result. */
  private batch = { isOpen: false, mayChangeFiles: false };

  constructor(private readonly deps: Deps) {}

  /** No tool runs while a checkpoint is being taken. */
  async before(call: ToolCallEvent): Promise<ToolCallEventResult | undefined> {
    const { host, tracker } = this.deps;
    if (!tracker.current) return undefined;
    let reason: string | undefined;
    await this.patiently(async (work, signal) => {
      const command = verificationIn(call, work);
      const path = await fileChangedBy(host.sdk, host.ctx, call);
      reason = path && work.supervisor.refusalOfWrite(path);
      // A refused call has no result, which would close its batch.
      if (reason) return;
      const mayChangeFiles = !command && !READING_TOOLS.includes(call.toolName);
      this.batch = { isOpen: true, mayChangeFiles: mayChangeFiles || (this.batch.isOpen && this.batch.mayChangeFiles) };
      if (command) return work.verifier.modelWillRun(signal);
      if (path) await work.supervisor.beforeWrite(path);
    });
    return reason ? { block: true, reason } : undefined;
  }

  async after(result: ToolResultEvent): Promise<{ content: ToolResultEvent["content"] } | undefined> {
    const { host, tracker } = this.deps;
    if (!tracker.current) return undefined;
    this.batch.isOpen = false;
    let line: string | undefined;
    await this.patiently(async (work, signal) => {
      const command = verificationIn(result, work);
      if (command) {
        tracker.isRunOnPlan = true;
        const output = result.content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
        const run = { command, output, exitCode: exitCodeOf(result, output), isAlone: !this.batch.mayChangeFiles };
        await work.verifier.modelRan(run, signal);
      }
      const path = !result.isError && (await fileChangedBy(host.sdk, host.ctx, result));
      if (path) work.supervisor.afterWrite(path);
      if (path && tracker.isOnPlan) line = await work.supervisor.departureAt(path, signal);
      if (work.isWatched && !READING_TOOLS.includes(result.toolName)) await work.refresh(signal);
    });
    // Pi 1.10 drops a result's structured content unless it is handed back too.
    return line ? { ...result, content: [...result.content, { type: "text", text: line }] } : undefined;
  }

  /** A failure of ours is shown to the person, and never stops the model's call. */
  private patiently(task: (work: Work, signal: AbortSignal) => Promise<void>): Promise<void> {
    const { host, notices, tracker, patience } = this.deps;
    const run = host.ctx.signal;
    const giveUp = (): void => patience.stop();
    run?.addEventListener("abort", giveUp);
    return notices
      .attempt(async () => {
        const work = await tracker.ready();
        if (host.isLive && tracker.current)
          await patience.waitFor(MEASURING, ({ signal }) => task(work, either(signal, run)));
      })
      .finally(() => run?.removeEventListener("abort", giveUp));
  }
}

/** The command of a shell call, if it is exactly one that the approval covers. */
function verificationIn({ toolName, input }: ToolCallEvent | ToolResultEvent, work: Work): string | undefined {
  const { command } = input as { command?: unknown };
  return toolName === "bash" && typeof command === "string" && work.verifier.approvedAs(command) ? command : undefined;
}

/** Pi gives the code of a failed command only in its text. A command that was interrupted has none. */
function exitCodeOf({ isError }: ToolResultEvent, output: string): number | undefined {
  if (!isError) return 0;
  const code = /Command exited with code (\d+)\s*$/.exec(output)?.[1];
  return code === undefined ? undefined : Number(code);
}
