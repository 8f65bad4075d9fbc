import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { Refusal } from "../../core/refusal.js";
import type { PiSdk } from "./sdk.js";
import { type Mode, modeOf } from "./versions.js";

/** Pi's API without the means to register anything, because `extension.ts` alone does that. */
type PiActions = Omit<ExtensionAPI, "on" | "events" | `register${string}`> & {
  readonly events: Pick<ExtensionAPI["events"], "emit">;
};

/** The running Pi, as one session sees it. */
export class PiHost {
  /** Only a command's context can open a new session. It stays good for as long as the session does. */
  commandContext: ExtensionCommandContext | undefined;
  private context: ExtensionContext | undefined;

  constructor(
    readonly pi: PiActions,
    readonly sdk: PiSdk,
  ) {}

  /** False once Pi has moved on to another session. Whatever was waiting for something must then do nothing. */
  get isLive(): boolean {
    return this.context !== undefined;
  }

  get ctx(): ExtensionContext {
    if (!this.context) throw new Refusal("The session has ended.");
    return this.context;
  }

  get mode(): Mode {
    return modeOf(this.ctx);
  }

  attach(ctx: ExtensionContext): void {
    this.context = ctx;
  }

  detach(): void {
    this.context = undefined;
  }
}
