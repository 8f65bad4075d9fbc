import type { Basics } from "../host/basics.js";
import { type Message, textBlocksOf } from "./messages.js";

interface Deps extends Basics<"host" | "notices"> {
  readonly onStored: (text: string) => void;
}

/**
 * Holds each message from the user until Pi has stored it, which it does only after `message_end`. Our records
 * have to follow the message, or /tree and /fork to the point before it would keep what it did.
 */
export class UserMessages {
  private readonly waiting: string[] = [];

  constructor(private readonly deps: Deps) {}

  hold(message: Message): void {
    this.waiting.push(textBlocksOf(message).join("\n"));
    setImmediate(() => this.deliver());
  }

  deliver(): void {
    for (const text of this.waiting.splice(0)) {
      if (this.deps.host.isLive) void this.deps.notices.attempt(() => this.deps.onStored(text));
    }
  }
}
