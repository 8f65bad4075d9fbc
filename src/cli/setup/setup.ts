// `plan-review setup AGENT`: puts our hooks into the agent's user settings, or takes them out.
import { Refusal } from "../../core/refusal.js";
import { causeOf } from "../../io/text-file.js";
import { visible } from "../../text/visible.js";
import { AGENTS } from "../agents/index.js";
import type { AgentName } from "../agents/names.js";
import type { Report } from "../streams/report.js";
import { hookCommand } from "./hook-command.js";
import { HookSettings } from "./hook-settings.js";
import { SettingsFile } from "./settings-file.js";

const WHERE = `The review opens in a running \`plan-review wait\`, else in a tmux popup or a Zellij pane.
With none of them, you get the agent's own dialog.`;

export function runSetup({ agent: name, action }: { agent: AgentName; action: "add" | "remove" | "print" }): Report {
  const agent = AGENTS[name];
  const path = agent.settingsFile();
  const hooks = agent.hooks(hookCommand(name, agent.windowsShell));
  const settingsOf = (text?: string): HookSettings =>
    new HookSettings(text?.trim() ? text : "{}\n", name, agent.allowsComments);
  const withHooks = (text?: string): string => {
    const settings = settingsOf(text);
    settings.add(hooks);
    return settings.text;
  };
  const shown = withHooks().trimEnd();
  const say = (...paragraphs: string[]): Report => ({ output: `${visible(paragraphs.join("\n\n"))}\n`, exitCode: 0 });
  if (action === "print") return { ...say(shown), notices: [`Nothing was written. This belongs in ${path}`] };

  try {
    const file = new SettingsFile(path);
    const settings = settingsOf(file.text);
    const { hasOurs } = settings;
    if (action === "remove" && !hasOurs) return say(`${path} has no hook of plan-review's.`);
    if (action === "add" && settings.hasExactly(hooks))
      return say(`${path} already has the hooks.`, agent.expect, WHERE);
    settings.removeOurs();
    const before = hasOurs ? (file.beforeInstall() ?? settings).text : file.text;
    if (action === "remove") {
      file.uninstall(before);
      return say(`Removed plan-review's hooks from ${path}`);
    }
    file.install(withHooks(before), before);
    const undo = `Restart ${agent.title} to load them. To undo this: plan-review setup ${name} --remove`;
    return say(`Added to ${path}:`, shown, `${agent.expect}\n${WHERE}`, undo);
  } catch (error) {
    throw new Refusal(`${path} was left as it is: ${causeOf(error).replace(/\.$/, "")}.`);
  }
}
