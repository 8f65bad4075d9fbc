import { createKeyDecoder } from "../../text/keys.js";
import { visible } from "../../text/visible.js";
import type { Basics } from "../host/basics.js";

const WIDGET = "plan-review-wait";
/** A shorter wait is over before anyone could read of it. */
const UNSEEN_MS = 700;

interface Deps extends Basics<"host"> {
  readonly isScreenOpen: () => boolean;
}

export interface Wait {
  readonly signal: AbortSignal;
  /** Replaces the lines above the composer. */
  show(lines: readonly string[]): void;
}

/** Makes a slow task visible above Pi's composer, and lets Esc end it. */
export class Patience {
  private readonly waits = new Set<AbortController>();

  constructor(private readonly deps: Deps) {}

  async waitFor<Result>(label: string, task: (wait: Wait) => Promise<Result>): Promise<Result> {
    const { host, isScreenOpen } = this.deps;
    const stop = new AbortController();
    let lines: readonly string[] = [label];
    let stopListening: (() => void) | undefined;

    const draw = (): void => {
      if (!host.isLive || !host.ctx.hasUI) return;
      const { ui } = host.ctx;
      const decode = createKeyDecoder();
      stopListening ??= ui.onTerminalInput((data) => {
        if (isScreenOpen() || !decode(data).some((input) => input.type === "key" && input.name === "escape")) return;
        this.stop();
        return { consume: true };
      });
      const safe = lines.map(visible);
      ui.setWidget(WIDGET, host.mode === "tui" ? safe.map((line) => ui.theme.fg("muted", line)) : safe);
    };
    const show = (next: readonly string[]): void => {
      const isSame = next.join() === lines.join();
      lines = next;
      if (!isSame) draw();
    };

    const timer = setTimeout(draw, UNSEEN_MS);
    this.waits.add(stop);
    try {
      return await task({ signal: stop.signal, show });
    } finally {
      clearTimeout(timer);
      this.waits.delete(stop);
      stopListening?.();
      if (stopListening && host.isLive) host.ctx.ui.setWidget(WIDGET, undefined);
    }
  }

  /** Ends every wait. */
  stop(): void {
    for (const wait of this.waits) wait.abort();
  }
}
