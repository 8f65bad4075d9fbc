import type { ExtensionCommandContext } from "@mariozechner/pi-coding-agent";
import { messageOf } from "../../core/refusal.js";
import { reportBug } from "../../io/bug-log.js";
import type { Destination, Opening, Outcome, ReviewHost } from "../../review/host.js";
import type { Planner } from "../planner.js";
import { planFiles } from "../publishing.js";
import { implementationModel, usableModel } from "../session/models.js";
import { TypingWatch } from "./typing.js";

/** Shows one screen at a time, in the form that Pi's mode allows. Ink and React are loaded only from here. */
export class Reviewer {
  /** Only a command's context can open a new session. It stays good for as long as the session does. */
  commandContext: ExtensionCommandContext | undefined;
  private current: { closer: AbortController; closed: Promise<unknown> } | undefined;
  private isPrepared = false;
  private readonly typing = new TypingWatch();

  constructor(private readonly planner: Planner) {}

  get isOpen(): boolean {
    return this.current !== undefined;
  }

  /** Whether a screen that opened now would take keys that are meant for Pi. */
  get wouldInterrupt(): boolean {
    return this.typing.isTyping || this.planner.ctx.ui.getEditorText() !== "";
  }

  /** Called when planning starts. */
  prepare(): void {
    if (this.isPrepared || this.planner.mode !== "tui") return;
    this.isPrepared = true;
    this.typing.start(this.planner, () => this.isOpen);
    void this.planner.attempt(async () => (await import("./overlay.js")).warmUp());
  }

  /** Clears the way for a question that cannot be put off: it waits for a pause in typing, and closes the review. */
  async makeWay(): Promise<void> {
    await this.typing.paused();
    await this.close();
  }

  async show(opening: Opening, signal?: AbortSignal): Promise<Outcome> {
    const closer = new AbortController();
    if (signal?.aborted) closer.abort();
    signal?.addEventListener("abort", () => closer.abort(), { once: true });
    const outcome = this.close().then(async (): Promise<Outcome> => {
      const show =
        this.planner.mode === "tui"
          ? (await import("./overlay.js")).showOverlay
          : (await import("./dialogs.js")).showDialogs;
      return closer.signal.aborted ? { kind: "closed" } : show(this.planner, this.host(), opening, closer.signal);
    });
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

  private host(): ReviewHost {
    return {
      hasModel: true,
      files: planFiles(this.planner),
      destinations: () => this.destinations(),
      reportBug: (error) => reportBug(error, this.planner.sdk.getAgentDir()),
    };
  }

  private destinations(): Destination[] {
    const model = implementationModel(this.planner);
    let problem: string | undefined;
    try {
      usableModel(this.planner, model);
    } catch (error) {
      problem = messageOf(error);
    }
    return [
      { target: "current", label: "In this session", model, problem },
      { target: "fresh", label: "In a fresh session", model, problem, isDeferred: !this.commandContext },
    ];
  }
}
