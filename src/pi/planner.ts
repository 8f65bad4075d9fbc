import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { Refusal } from "../core/refusal.js";
import { PlanSession } from "../core/session.js";
import { explainError } from "../io/bug-log.js";
import { type LoadedSettings, loadSettings } from "../io/settings.js";
import type { Settings } from "../io/settings-schema.js";
import { keyProblems } from "../review/keymap.js";
import { type Mode, modeOf } from "./hosts.js";
import { type Level, Notices } from "./notices.js";
import type { PiSdk } from "./sdk.js";
import { SessionStore } from "./session/store.js";

const WAYS_OUT = {
  unwritable: "Writes stay blocked. Fix that and try again, or save the plan to a file and start a new session.",
  damaged: "Writes stay blocked. /plan show reads what is left, and /plan --exit leaves Plan Mode.",
};

/** What every part of the extension shares within one Pi session: the host, the plan, the settings and a voice. */
export class Planner {
  readonly store: SessionStore;
  readonly session: PlanSession;
  readonly notices: Notices = new Notices(() => this.context);
  settingsFile: LoadedSettings;
  private context: ExtensionContext | undefined;

  constructor(
    readonly pi: ExtensionAPI,
    readonly sdk: PiSdk,
  ) {
    this.store = new SessionStore(pi, () => this.ctx.sessionManager);
    this.session = new PlanSession(this.store);
    this.session.waysOut = WAYS_OUT;
    this.settingsFile = this.reloadSettings();
  }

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

  get settings(): Settings {
    return this.settingsFile.values;
  }

  attach(ctx: ExtensionContext | undefined): void {
    this.context = ctx;
  }

  reloadSettings(): LoadedSettings {
    this.settingsFile = loadSettings(this.sdk.getAgentDir(), keyProblems);
    this.session.maxPlanBytes = this.settings.maxPlanBytes;
    return this.settingsFile;
  }

  tell(text: string, level: Level = "info"): void {
    this.notices.tell(text, level);
  }

  /** Runs something that the person asked for, and tells them if it fails. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.tell(explainError(error, this.sdk.getAgentDir()), "error");
    }
  }

  /** Makes up for writes that failed, ours and Pi's, without waiting for the next record. */
  secureRecords(): void {
    const { isLive, session, store } = this;
    if (!isLive || !(session.round || session.isGateShut)) return;
    session.flush();
    if (session.isDurable && !session.problem) void this.attempt(() => store.mend());
  }

  requireActive(): void {
    if (this.session.phase === "off") throw new Refusal(this.session.problem ?? "Plan Mode is off. /plan starts it.");
  }
}
