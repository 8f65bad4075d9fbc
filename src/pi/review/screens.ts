import type { PlanSession } from "../../core/session.js";
import type { Opening, Outcome, ReviewHost } from "../../review/kit/host.js";
import { type AttentionMessage, attentionSignal } from "../../text/terminal-modes.js";
import type { LiveSettings } from "../host/live-settings.js";
import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import type { ScreenRequest } from "./screen-request.js";
import type { TypingWatch } from "./typing.js";

/** Shows one screen at a time, in the form that Pi's mode allows. Ink and React are loaded only from here. */
export class Screens {
  private current: { closer: AbortController; closed: Promise<unknown> } | undefined;

  constructor(
    private readonly host: PiHost,
    private readonly session: PlanSession,
    private readonly settings: LiveSettings,
    private readonly notices: Notices,
    private readonly typing: TypingWatch,
    private readonly reviewHost: () => ReviewHost,
  ) {}

  get isOpen(): boolean {
    return this.current !== undefined;
  }

  /** Whether a screen that opened now would take keys that are meant for Pi. */
  get wouldInterrupt(): boolean {
    return this.typing.isTyping || this.host.ctx.ui.getEditorText() !== "";
  }

  /** Loads the review while the model works, so that it opens at once. */
  warmUp(): void {
    void this.notices.attempt(async () => (await import("./overlay.js")).warmUp());
  }

  /** Rings the terminal's bell or sends a notification, as the settings say. */
  callAttention(message: AttentionMessage): void {
    if (this.host.mode === "tui") process.stdout.write(attentionSignal(this.settings.values.notify, message));
  }

  /** Prepares for a question to the person: it waits for a pause in their typing, and closes the review. */
  async makeWay(): Promise<void> {
    this.callAttention("Plan Mode has a question");
    await this.typing.paused();
    await this.close();
  }

  async show(opening: Opening, signal?: AbortSignal): Promise<Outcome> {
    const closer = new AbortController();
    if (signal?.aborted) closer.abort();
    signal?.addEventListener("abort", () => closer.abort(), { once: true });
    const outcome = this.close().then(() => this.present(opening, closer.signal));
    const entry = { closer, closed: outcome.catch(() => {}) };
    this.current = entry;
    try {
      return await outcome;
    } finally {
      if (this.current === entry) this.current = undefined;
    }
  }

  /** Drafts are stored before this returns its promise. */
  async close(): Promise<void> {
    const { current } = this;
    current?.closer.abort();
    await current?.closed;
  }

  private async present(opening: Opening, signal: AbortSignal): Promise<Outcome> {
    const { host, session } = this;
    const form = host.mode === "tui" ? await import("./overlay.js") : await import("./dialogs.js");
    if (signal.aborted) return { kind: "closed" };
    const request: ScreenRequest = { session, host: this.reviewHost(), opening, signal };
    return "showOverlay" in form
      ? form.showOverlay(host, this.settings.values, request)
      : form.showDialogs(host.ctx, this.notices, request);
  }
}
