import { EventEmitter, once } from "node:events";
import { Refusal } from "../../core/refusal.js";
import type { Compactions } from "./compactions.js";
import { currentModel, usableModel } from "./models.js";
import type { PiHost } from "./pi-host.js";
import { expandPromptFile, promptFileCall } from "./prompt-files.js";
import { expandingOptions } from "./versions.js";

const START_TIMEOUT_MS = 30_000;

/** Starts and aborts runs of the model, and waits for their real end. */
export class Runs {
  isRunning = false;
  private readonly events = new EventEmitter();

  constructor(
    private readonly host: PiHost,
    private readonly compactions: Compactions,
  ) {}

  markStarted(): void {
    this.isRunning = true;
    this.events.emit("started");
  }

  markSettled(): void {
    this.isRunning = false;
    if (this.host.isLive) this.events.emit("settled");
  }

  async settled(): Promise<void> {
    if (this.isRunning) await once(this.events, "settled");
  }

  /**
   * Aborts the run and any retry of it. Pi 0.73 reports itself idle while it waits to retry, so `isIdle` is not enough.
   */
  async abort(): Promise<void> {
    const { ctx } = this.host;
    if (ctx.isIdle() && !this.isRunning) return;
    const stop = (): void => ctx.abort();
    const settled = this.settled();
    this.events.on("started", stop);
    stop();
    await settled;
    this.events.off("started", stop);
  }

  /** Sends words that the person typed after a command. They may call a skill or a prompt template. */
  sendTyped(text: string): Promise<void> {
    const call = promptFileCall(this.host, text);
    if (!call) return this.send(text);
    const expanding = expandingOptions(this.host.ctx);
    return this.send(
      expanding ? `/${call.command.name} ${call.argument}` : expandPromptFile(this.host, call),
      expanding,
    );
  }

  /** Sends a message as the user. Without a UI it also waits for the run, because Pi would exit first. */
  async send(text: string, options: object = {}): Promise<void> {
    if (this.compactions.state === "under way" && !this.isRunning) await this.compactions.ended();
    const { pi, ctx } = this.host;
    usableModel(this.host, currentModel(this.host));
    if (ctx.hasUI) {
      pi.sendUserMessage(text, ctx.isIdle() ? options : { ...options, deliverAs: "followUp" });
      return;
    }

    // Pi 0.73 reports the end of the previous run a moment after it has moved on to the next prompt.
    await this.settled();
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), START_TIMEOUT_MS);
    const started = once(this.events, "started", { signal: waiting.signal }).finally(() => clearTimeout(timer));
    pi.sendUserMessage(text, options);
    await started.catch(() => {
      throw new Refusal("Pi did not start the message. Another extension may have taken it.");
    });
    await this.settled();
  }
}
