import type { InputEventResult } from "@mariozechner/pi-coding-agent";
import { hasReports, laterSteps, openSteps, stepCount } from "../../core/implementation.js";
import type { Basics } from "../host/basics.js";
import type { PlanMode } from "../mode/plan-mode.js";

/** `pi @shot.png "/plan task"` puts the files first, so Pi sees no command in it. */
const AFTER_FILES = /^(<file name=".*<\/file>\n)\/plan(?:\s+|$)/s;

interface Deps extends Basics<"host" | "session" | "notices" | "runs"> {
  readonly planMode: PlanMode;
}

/** Enters Plan Mode for `/plan`, and sends the task if there is one. */
export class Start {
  private hasWarnedOfImages = false;

  constructor(private readonly deps: Deps) {}

  async withoutTask(): Promise<void> {
    const { session } = this.deps;
    await this.enter({ isNewRound: false });
    const next = session.latest ? `Revision ${session.latest.number} is back: /plan opens it.` : "Describe the task.";
    const { handedOff } = session;
    const approved = handedOff && !handedOff.isClosed ? " /plan exit goes back to the approved plan." : "";
    this.deps.notices.tell(`Plan Mode is on: nothing changes until you approve a plan. ${next}${approved}`);
  }

  async withTask(task: string): Promise<void> {
    const { session, notices } = this.deps;
    const { work } = session;
    const isHalfBuilt =
      work !== undefined && laterSteps(work).length + (hasReports(work) ? openSteps(work).length : 0) > 0;
    await this.enter({ isNewRound: true });
    if (isHalfBuilt) {
      notices.tell(
        `A new plan will replace the one that is being built (${stepCount(work)}). Until then, /plan exit goes back.`,
        "warning",
      );
    }
    // Only an RPC client can attach images to a command, and Pi drops them without telling us that there were any.
    if (this.deps.host.mode === "rpc" && !this.hasWarnedOfImages) {
      this.hasWarnedOfImages = true;
      this.deps.notices.tell("Images attached to /plan do not reach the model. Send any in a message of their own.");
    }
    await this.deps.runs.sendTyped(task);
  }

  /** Treats a prompt that has `/plan` after its attached files as a task. The files and images go along. */
  async withAttachments(prompt: string): Promise<InputEventResult | undefined> {
    if (!AFTER_FILES.test(prompt)) return undefined;
    await this.deps.notices.attempt(() => this.enter({ isNewRound: true }));
    // A task that was meant for Plan Mode must not run with writes allowed.
    if (!this.deps.session.isPlanning) return { action: "handled" };
    return { action: "transform", text: prompt.replace(AFTER_FILES, "$1") };
  }

  private async enter(options: { isNewRound: boolean }): Promise<void> {
    if (this.deps.session.isPlanning) return;
    await this.deps.planMode.runEnded();
    if (!this.deps.session.isPlanning) await this.deps.planMode.enter(options);
  }
}
