import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { visible, visibleWithTabs } from "../text/visible.js";
import { modeOf } from "./hosts.js";

export type Level = "info" | "warning" | "error";

const WIDGET = "plan-review-notices";

/** Gets a notice to the person in whichever mode Pi runs. */
export class Notices {
  private pinned: { text: string; level: Level }[] = [];
  private isPinning = false;

  /** There is no context once the session has ended, and nobody to tell. */
  constructor(private readonly context: () => ExtensionContext | undefined) {}

  tell(text: string, level: Level): void {
    const ctx = this.context();
    if (!ctx) return;
    const isTui = modeOf(ctx) === "tui";
    const safe = isTui ? visible(text) : visibleWithTabs(text);
    if (isTui && this.isPinning) this.pin([...this.pinned, { text: safe, level }]);
    else if (ctx.hasUI) ctx.ui.notify(safe, level);
    else {
      process.stderr.write(`${safe}\n`);
      if (level === "error") process.exitCode = 1;
    }
  }

  /**
   * Pi redraws its transcript some time after it starts a session or changes branch, which wipes or buries a notice,
   * and no event says when. So whatever `arrive` tells stands above the composer until `unpin`.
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

  /** Moves the pinned notices into the transcript, for when the person has acted and so the redraw is over. */
  unpin(): void {
    const { pinned } = this;
    this.pin([]);
    for (const { text, level } of pinned) this.context()?.ui.notify(text, level);
  }

  private pin(notices: Notices["pinned"]): void {
    const ui = this.context()?.ui;
    if (!ui || notices.length + this.pinned.length === 0) return;
    this.pinned = notices;
    const lines = notices.map(({ text, level }) => ui.theme.fg(level === "info" ? "muted" : level, text));
    ui.setWidget(WIDGET, lines.length > 0 ? lines : undefined);
  }
}
