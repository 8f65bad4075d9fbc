import type { PlanSession } from "../../core/session.js";
import type { Arrival } from "../conversation/plan-receiver.js";
import type { LiveSettings } from "../host/live-settings.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { Footer } from "../mode/footer.js";
import { PENDING_ADVICE, waysToOpen } from "../mode/ways-out.js";
import type { Screens } from "./screens.js";

/** Tells the person what is waiting for them, in the way that Pi's mode allows. */
export class Announcer {
  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly settings: LiveSettings,
    private readonly notices: Notices,
    private readonly footer: Footer,
    private readonly screens: Screens,
    private readonly openReview: () => Promise<void>,
  ) {}

  /** Announces a ready plan after a run. `arrival` is undefined if the run brought nothing new. */
  planIsReady(arrival: Arrival | undefined): void {
    if (arrival) this.screens.callAttention("A plan is ready for review");
    if (this.screens.isOpen) return;
    const { mode } = this.host;
    const { revision } = this.session.requirePlan();
    if (mode === "print" && arrival === "tool") printToStdout(`${revision.text}\n`);
    if (mode === "rpc" && arrival)
      this.notices.tell(
        `${arrival === "reply" ? "The model has replied. " : ""}Revision ${revision.number} is ready. /plan review shows it, and /plan implement approves it.`,
      );
    if (mode !== "tui") return;

    this.hintAtReview();
    if (arrival && this.settings.values.autoReview)
      this.notices.attemptAfterHook(() => !this.screens.wouldInterrupt && this.openReview());
  }

  /** Says what is waiting when a session or a branch is opened. It never starts anything. */
  greet(): void {
    const { stage } = this.session.state;
    const revision = `Revision ${this.session.latest?.number}`;
    if (stage.phase === "handoff_pending")
      this.notices.tell(`${revision} was approved, but its handoff is pending. ${PENDING_ADVICE}`, "warning");
    if (stage.phase === "off" && stage.implementation?.session)
      this.notices.tell(`${revision} was handed off to a fresh session: ${stage.implementation.session}`);
    if (stage.phase === "ready" && this.host.mode === "tui") this.hintAtReview();
  }

  private hintAtReview(): void {
    this.footer.hint(
      `Revision ${this.session.latest?.number} is ready: ${waysToOpen(this.settings.values)} opens the review.`,
    );
  }
}

/** Pi prints only an assistant's text, and sends whatever an extension writes to stdout on to stderr. */
function printToStdout(text: string): void {
  Object.getPrototypeOf(process.stdout).write.call(process.stdout, text);
}
