import type { Opening, Outcome, ReviewHost } from "../../review/kit/host.js";
import { type AttentionMessage, attentionSignal } from "../../text/terminal-modes.js";
import type { Basics } from "../host/basics.js";
import type { ScreenRequest } from "./screen-request.js";
import type { TypingWatch } from "./typing.js";

interface Deps extends Basics<"host" | "session" | "settings" | "notices"> {
  readonly typing: TypingWatch;
  readonly reviewHost: () => ReviewHost;
}

/** Shows one screen at a time, in the form that Pi's mode allows. Ink and React are loaded only from here. */
export class Screens {
  private current: { closer: AbortController; closed: Promise<unknown> } | undefined;

  constructor(private readonly deps: Deps) {}

  get isOpen(): boolean {
    return this.current !== undefined;
  }

  /** Whether a screen that opened now would take keys that are meant for Pi. */
  get wouldInterrupt(): boolean {
    return this.deps.typing.isTyping || this.deps.host.ctx.ui.getEditorText() !== "";
  }

  /** Loads the review while the model works, so that it opens at once. */
  warmUp(): void {
    void this.deps.notices.attempt(async () => (await import("./overlay.js")).warmUp());
  }

  /** Rings the terminal's bell or sends a notification, as the settings say. */
  callAttention(message: AttentionMessage): void {
    if (this.deps.host.mode === "tui") process.stdout.write(attentionSignal(this.deps.settings.values.notify, message));
  }

  /** Prepares for a question to the person: it waits for a pause in their typing, and closes the review. */
  async makeWay(): Promise<void> {
    this.callAttention("Plan Mode has a question");
    await this.deps.typing.paused();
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
    const { host, session } = this.deps;
    const form = host.mode === "tui" ? await import("./overlay.js") : await import("./dialogs.js");
    if (signal.aborted) return { kind: "closed" };
    const request: ScreenRequest = { session, host: this.deps.reviewHost(), opening, signal };
    return "showOverlay" in form
      ? form.showOverlay(host, this.deps.settings.values, request)
      : form.showDialogs(host.ctx, this.deps.notices, request);
  }
}
