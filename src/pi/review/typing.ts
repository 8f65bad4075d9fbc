import { setTimeout as delay } from "node:timers/promises";
import { createKeyDecoder } from "../../text/keys.js";

const QUIET_MS = 1500;
const EDITING_KEYS = ["up", "down", "left", "right", "backspace", "delete"];

/** Knows whether the person is in the middle of typing to Pi, so that no screen of ours takes their keys. */
export class TypingWatch {
  private quietAt = 0;
  private readonly decode = createKeyDecoder();

  /** Takes note of bytes from the terminal. Those that go to a screen of ours are not typing to Pi. */
  note(data: string, isForOurScreen: boolean): undefined {
    if (isForOurScreen) {
      this.quietAt = 0;
      return;
    }
    for (const input of this.decode(data)) {
      // After Enter, Esc or a shortcut the person has stopped typing. After any other key, more is likely to follow.
      const goesOn = input.type === "key" && (input.text !== undefined || EDITING_KEYS.includes(input.name));
      this.quietAt = goesOn ? performance.now() + QUIET_MS : 0;
    }
  }

  get isTyping(): boolean {
    return performance.now() < this.quietAt;
  }

  async paused(): Promise<void> {
    while (this.isTyping) await delay(50);
  }
}
