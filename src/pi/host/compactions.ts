import { setTimeout as delay } from "node:timers/promises";
import type { PiHost } from "./pi-host.js";
import { isBusyWhileCompacting } from "./versions.js";

/** The early host does not tell when a compaction has failed, so one is taken to be over after this long. */
const LONGEST_MS = 120_000;
const POLL_MS = 25;

/** Knows whether Pi is compacting. A message that is sent meanwhile is refused by one host, and mislaid by the other. */
export class Compactions {
  private current: { readonly signal: AbortSignal; readonly since: number; isAwaited?: boolean } | undefined;

  constructor(private readonly host: PiHost) {}

  markStarted(signal: AbortSignal): void {
    this.current = { signal, since: performance.now() };
  }

  /** Pi tidies up after its hook has returned. */
  markEnded(): void {
    const { current } = this;
    setTimeout(() => {
      if (this.current === current) this.current = undefined;
    }, POLL_MS).unref();
  }

  /** `perhaps` on the early host, where it may have failed. It is waited for once there, so trying again gets through. */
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
