import type { Notices } from "../host/notices.js";
import type { PiHost } from "../host/pi-host.js";
import { type Message, textBlocksOf } from "./messages.js";

/**
 * Holds each message from the user until Pi has stored it, which it does only after `message_end`. Our records
 * have to follow the message, or /tree and /fork to the point before it would keep what it did.
 */
export class UserMessages {
  private readonly waiting: string[] = [];

  constructor(
    private readonly host: PiHost,
    private readonly notices: Notices,
    private readonly onStored: (text: string) => void,
  ) {}

  hold(message: Message): void {
    this.waiting.push(textBlocksOf(message).join("\n"));
    setImmediate(() => this.deliver());
  }

  deliver(): void {
    for (const text of this.waiting.splice(0)) {
      if (this.host.isLive) void this.notices.attempt(() => this.onStored(text));
    }
  }
}
