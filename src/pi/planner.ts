import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { messageOf, Refusal } from "../core/refusal.js";
import { PlanSession } from "../core/session.js";
import { type LoadedSettings, loadSettings } from "../io/settings.js";
import type { Settings } from "../io/settings-schema.js";
import { keyProblems } from "../review/keymap.js";
import { type Mode, modeOf } from "./hosts.js";
import { type Level, Notices } from "./notices.js";
import type { PiSdk } from "./sdk.js";
import { SessionStore } from "./session/store.js";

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
      this.tell(messageOf(error), "error");
    }
  }

  /** Makes up for writes that failed, ours and Pi's, without waiting for the next record. */
  secureRecords(): void {
    const { isLive, session, store } = this;
    if (!isLive || !(session.round || session.isGateShut)) return;
    session.flush();
    if (session.isDurable && !session.problem) void this.attempt(() => store.mendFile());
  }

  requireActive(): void {
    if (this.session.phase === "off") throw new Refusal(this.session.problem ?? "Plan Mode is off. /plan starts it.");
  }
}
