import type { Agent, Installation } from "../agents/agent.js";
import { type AgentName, loadAgent } from "../agents/index.js";
import { hookCommand } from "./hook-command.js";
import { HookSettings } from "./hook-settings.js";
import { SettingsFile } from "./settings-file.js";

/** Our hooks in one agent's settings. */
export class AgentSetup {
  readonly path: string;
  private readonly installation: Installation;

  private constructor(
    private readonly name: AgentName,
    readonly agent: Agent,
  ) {
    this.path = agent.settingsFile();
    this.installation = agent.installation(
      hookCommand(name, agent.windowsShell, "always"),
      hookCommand(name, agent.windowsShell, "follow-up"),
    );
  }

  static async of(name: AgentName): Promise<AgentSetup> {
    return new AgentSetup(name, await loadAgent(name));
  }

  /** What a new file would hold. */
  get content(): string {
    return this.withHooks(undefined);
  }

  get hasOurs(): boolean {
    const { text } = new SettingsFile(this.path);
    if ("hooks" in this.installation) return this.settingsOf(text).hasOurs;
    return text !== undefined && new RegExp(`hook(","| )${this.name}"`).test(text);
  }

  get isCurrent(): boolean {
    const { text } = new SettingsFile(this.path);
    const { installation } = this;
    return "hooks" in installation
      ? this.settingsOf(text).hasExactly(installation.hooks)
      : text === installation.content;
  }

  /** Names the setting that keeps every hook from running, if there is one. */
  get switchedOff(): string | undefined {
    const setting = "hooks" in this.installation ? this.installation.offSwitch : undefined;
    if (!setting || !this.settingsOf(new SettingsFile(this.path).text).has(setting)) return undefined;
    return `no hook runs while "${setting[0]}" is ${setting[1]} in ${this.path}`;
  }

  install(): void {
    const file = new SettingsFile(this.path);
    const before = this.hasOurs ? this.withoutHooks(file) : file.text;
    if ("content" in this.installation && before?.trim()) throw new Error("plan-review did not write it");
    file.install(this.withHooks(before), before);
  }

  remove(): void {
    const file = new SettingsFile(this.path);
    file.uninstall(this.withoutHooks(file));
  }

  private withHooks(text: string | undefined): string {
    if ("content" in this.installation) return this.installation.content;
    const settings = this.settingsOf(text);
    settings.add(this.installation.hooks);
    return settings.text;
  }

  private withoutHooks(file: SettingsFile): string | undefined {
    if ("content" in this.installation) return undefined;
    const settings = this.settingsOf(file.text);
    settings.removeOurs();
    return (file.beforeInstall() ?? settings).text;
  }

  private settingsOf(text: string | undefined): HookSettings {
    const allowsComments = "hooks" in this.installation && this.installation.allowsComments;
    return new HookSettings(text?.trim() ? text : "{}\n", this.name, allowsComments);
  }
}
