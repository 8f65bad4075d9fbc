import type { InputEventResult } from "@mariozechner/pi-coding-agent";
import type { PlanSession } from "../../core/session.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { Runs } from "../host/runs.js";
import type { PlanMode } from "../mode/plan-mode.js";
import type { QuestionsAside } from "../review/questions-aside.js";
import type { Review } from "../review/review.js";

/** `pi @shot.png "/plan task"` puts the files first, so Pi sees no command in it. */
const AFTER_FILES = /^(<file name=".*<\/file>\n)\/plan(?:\s+|$)/s;

/** `/plan` without a verb: it enters Plan Mode, sends a task, or shows where the round stands. */
export class Start {
  private hasWarnedOfImages = false;

  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly notices: Notices,
    private readonly runs: Runs,
    private readonly planMode: PlanMode,
    private readonly review: Review,
    private readonly questions: QuestionsAside,
    private readonly showStatus: () => unknown,
  ) {}

  async bare(): Promise<void> {
    const { session } = this;
    if (this.questions.isWaiting) return this.questions.bringBack();
    if (session.isPlanning) {
      await (session.latest ? this.review.open({ screen: "review" }) : this.showStatus());
      return;
    }
    await this.enter({ isNewRound: false });
    const next = session.latest ? `Revision ${session.latest.number} is back: /plan opens it.` : "Describe the task.";
    const approved = session.handedOff ? " /plan --exit goes back to the approved plan." : "";
    this.notices.tell(`Plan Mode is on: nothing changes until you approve a plan. ${next}${approved}`);
  }

  async withTask(task: string): Promise<void> {
    await this.enter({ isNewRound: true });
    // Only an RPC client can attach images to a command, and Pi drops them without telling us that there were any.
    if (this.host.mode === "rpc" && !this.hasWarnedOfImages) {
      this.hasWarnedOfImages = true;
      this.notices.tell("Images attached to /plan do not reach the model. Send any in a message of their own.");
    }
    await this.runs.sendTyped(task);
  }

  /** Treats a prompt that has `/plan` after its attached files as a task. The files and images go along. */
  async withAttachments(prompt: string): Promise<InputEventResult | undefined> {
    if (!AFTER_FILES.test(prompt)) return undefined;
    await this.notices.attempt(() => this.enter({ isNewRound: true }));
    // A task that was meant for Plan Mode must not run with writes allowed.
    if (!this.session.isPlanning) return { action: "handled" };
    return { action: "transform", text: prompt.replace(AFTER_FILES, "$1") };
  }

  private async enter(options: { isNewRound: boolean }): Promise<void> {
    if (this.session.isPlanning) return;
    await this.planMode.runEnded();
    if (!this.session.isPlanning) await this.planMode.enter(options);
  }
}
