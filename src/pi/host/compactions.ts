import { setTimeout as delay } from "node:timers/promises";
import type { PiHost } from "./pi-host.js";
import { isBusyWhileCompacting } from "./versions.js";

/** Pi 0.73 does not tell when a compaction has failed, so one is taken to be over after this long. */
const LONGEST_MS = 120_000;
const POLL_MS = 25;

/** Knows whether Pi is compacting. A message that is sent during a compaction would be refused or lost. */
export class Compactions {
  private current: { readonly signal: AbortSignal; readonly since: number; isAwaited?: boolean } | undefined;

  constructor(private readonly host: PiHost) {}

  markStarted(signal: AbortSignal): void {
    this.current = { signal, since: performance.now() };
  }

  /** The compaction counts as ended a moment later, because Pi finishes it after our hook has returned. */
  markEnded(): void {
    const { current } = this;
    setTimeout(() => {
      if (this.current === current) this.current = undefined;
    }, POLL_MS).unref();
  }

  /**
   * On Pi 0.73 the state is `perhaps`, as it may have failed unreported. We wait only once, so that a retry goes ahead.
   */
  get state(): "over" | "perhaps" | "under way" {
    if (!this.isUnderWay) return "over";
    if (isBusyWhileCompacting(this.host.ctx)) return "under way";
    return this.current?.isAwaited ? "over" : "perhaps";
  }

  async ended(): Promise<void> {
    if (this.current) this.current.isAwaited = true;
    while (this.isUnderWay) await delay(POLL_MS);
  }

  private get isUnderWay(): boolean {
    const { current, host } = this;
    if (!current || !host.isLive) return false;
    if (isBusyWhileCompacting(host.ctx)) return !host.ctx.isIdle();
    return !current.signal.aborted && performance.now() - current.since < LONGEST_MS;
  }
}
