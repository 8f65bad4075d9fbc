import type { Command } from "./commands.js";

export const KEY_PAUSE_MS = 300;

/** Drops input for a moment after a screen appears, because those keys were meant for the screen before. */
export class KeyPause {
  private until = 0;
  private except: readonly Command[] = [];
  private pastedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly now: () => number) {}

  /**
   * Starts the pause, which the `except` commands pass. After a paste none does, as its last bytes can look like any
   * key.
   */
  start(except: readonly Command[] = []): void {
    const now = this.now();
    this.except = now - this.pastedAt < KEY_PAUSE_MS ? [] : except;
    this.until = now + KEY_PAUSE_MS;
  }

  notePaste(): void {
    this.pastedAt = this.now();
  }

  /** Whether to drop this command now. Without a command, whether to drop any other input. */
  drops(command?: Command): boolean {
    return this.now() < this.until && !(command && this.except.includes(command));
  }
}
