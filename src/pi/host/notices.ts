import { explainError } from "../../io/bug-log.js";
import { visible, visibleWithTabs } from "../../text/visible.js";
import type { PiHost } from "./pi-host.js";

export type Level = "info" | "warning" | "error";

const WIDGET = "plan-review-notices";

/** Gets a notice to the person in whichever mode Pi runs. */
export class Notices {
  private pinned: { text: string; level: Level }[] = [];
  private isPinning = false;

  constructor(private readonly host: PiHost) {}

  /** Does nothing once the session has ended, as there is nobody to tell. */
  tell(text: string, level: Level = "info"): void {
    if (!this.host.isLive) return;
    const { ctx } = this.host;
    const isTui = this.host.mode === "tui";
    const safe = isTui ? visible(text) : visibleWithTabs(text);
    if (isTui && this.isPinning) this.pin([...this.pinned, { text: safe, level }]);
    else if (ctx.hasUI) ctx.ui.notify(safe, level);
    else {
      process.stderr.write(`${safe}\n`);
      if (level === "error") process.exitCode = 1;
    }
  }

  /** A Refusal's own words. Any other error is logged, and called a bug. */
  explain(error: unknown): string {
    return explainError(error, this.host.sdk.getAgentDir());
  }

  /** Runs an action, and tells the person if it fails. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.tell(this.explain(error), "error");
    }
  }

  /** Pi waits for its hooks, so an action that waits for the person has to start after the hook has returned. */
  attemptAfterHook(action: () => unknown): void {
    setImmediate(() => this.host.isLive && this.attempt(action));
  }

  /**
   * Pins the notices that `arrive` sends above the composer, until `unpin`. Pi redraws its transcript some time after
   * it starts a session or changes branch, which would hide them, and no event says when.
   */
  async pinDuring(arrive: () => Promise<void>): Promise<void> {
    this.pin([]);
    this.isPinning = true;
    try {
      await arrive();
    } finally {
      this.isPinning = false;
    }
  }

  /** Moves the pinned notices into the transcript. Call it when the person acts, since Pi has redrawn by then. */
  unpin(): void {
    const { pinned } = this;
    this.pin([]);
    if (this.host.isLive) for (const { text, level } of pinned) this.host.ctx.ui.notify(text, level);
  }

  private pin(notices: Notices["pinned"]): void {
    if (!this.host.isLive || notices.length + this.pinned.length === 0) return;
    const { ui } = this.host.ctx;
    this.pinned = notices;
    const lines = notices.map(({ text, level }) => ui.theme.fg(level === "info" ? "muted" : level, text));
    ui.setWidget(WIDGET, lines.length > 0 ? lines : undefined);
  }
}
