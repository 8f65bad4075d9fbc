import type { Arrival } from "../conversation/plan-receiver.js";
import type { Basics } from "../host/basics.js";
import type { Footer } from "../mode/footer.js";
import { pendingAdvice, waysToOpen } from "../mode/ways-out.js";
import type { Screens } from "./screens.js";

interface Deps extends Basics<"host" | "session" | "settings" | "notices"> {
  readonly footer: Footer;
  readonly screens: Screens;
  readonly openReview: () => Promise<void>;
}

/** Tells the person what is waiting for them, in the way that Pi's mode allows. */
export class Announcer {
  constructor(private readonly deps: Deps) {}

  /** Announces a ready plan after a run. `arrival` is undefined if the run brought nothing new. */
  planIsReady(arrival: Arrival | undefined): void {
    if (arrival) this.deps.screens.callAttention("A plan is ready for review");
    if (this.deps.screens.isOpen) return;
    const { mode } = this.deps.host;
    const { revision } = this.deps.session.requirePlan();
    if (mode === "print" && arrival === "tool") printToStdout(`${revision.text}\n`);
    if (mode === "rpc" && arrival)
      this.deps.notices.tell(
        `${arrival === "reply" ? "The model has replied. " : ""}Revision ${revision.number} is ready. /plan review shows it, and /plan implement approves it.`,
      );
    if (mode !== "tui") return;

    this.hintAtReview();
    if (arrival && this.deps.settings.values.autoReview)
      this.deps.notices.attemptAfterHook(() => !this.deps.screens.wouldInterrupt && this.deps.openReview());
  }

  /** Says what is waiting when a session or a branch is opened. It never starts anything. */
  greet(): void {
    const { stage } = this.deps.session.state;
    const revision = `Revision ${this.deps.session.latest?.number}`;
    const approved = this.deps.session.work ? "A further part" : revision;
    if (this.deps.session.pendingApproval)
      this.deps.notices.tell(
        `${approved} was approved, but the work has not started. ${pendingAdvice(this.deps.session)}`,
        "warning",
      );
    if (stage.phase === "off" && stage.implementation?.session)
      this.deps.notices.tell(`${revision} is being built in a fresh session: ${stage.implementation.session}`);
    if (stage.phase === "ready" && this.deps.host.mode === "tui") this.hintAtReview();
  }

  private hintAtReview(): void {
    this.deps.footer.hint(
      `Revision ${this.deps.session.latest?.number} is ready: ${waysToOpen(this.deps.settings.values)} opens the review.`,
    );
  }
}

/** Pi prints only an assistant's text, and sends whatever an extension writes to stdout on to stderr. */
function printToStdout(text: string): void {
  Object.getPrototypeOf(process.stdout).write.call(process.stdout, text);
}
