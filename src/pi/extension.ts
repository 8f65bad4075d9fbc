import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { KeyId } from "@mariozechner/pi-tui";
import { afterRun } from "./after-run.js";
import { COMMAND_DESCRIPTION, completeVerb } from "./commands/verbs.js";
import { registerContextHooks } from "./context/hooks.js";
import { registerGateHooks } from "./gate/hooks.js";
import { tryRunCommand } from "./hosts.js";
import { assemble } from "./parts.js";
import { Planner } from "./planner.js";
import type { PiSdk } from "./sdk.js";
import { registerSessionHooks } from "./session/hooks.js";
import { registerTools } from "./tools/register.js";

/** Registers Plan Mode. Whatever only planning needs is imported when it is first used. */
export function register(pi: ExtensionAPI, sdk: PiSdk): void {
  const planner = new Planner(pi, sdk);
  const parts = assemble(planner);
  const { session, settings } = planner;

  const run = (input: string): Promise<void> =>
    planner.attempt(async () => (await import("./commands/run.js")).runCommand(parts, input));

  /** From a key or a hook. Going through Pi yields a command context, which a fresh handoff needs. */
  const runAsCommand = async (input: string): Promise<void> => {
    const name =
      !parts.reviewer.commandContext &&
      pi.getCommands().find(({ description }) => description === COMMAND_DESCRIPTION)?.name;
    if (!name || !tryRunCommand(pi, planner.ctx, `/${name} ${input}`)) await run(input);
  };

  pi.registerFlag("plan", { description: "Start in Plan Mode", type: "boolean", default: false });
  pi.registerCommand("plan", {
    description: COMMAND_DESCRIPTION,
    getArgumentCompletions: completeVerb,
    handler(input, ctx) {
      parts.reviewer.commandContext = ctx;
      return run(input);
    },
  });
  if (settings.shortcut !== "none") {
    pi.registerShortcut(settings.shortcut as KeyId, {
      description: "Enter Plan Mode, or open the review",
      handler: () => runAsCommand(""),
    });
  }

  registerTools(parts);
  registerSessionHooks(parts);
  registerContextHooks(parts);
  registerGateHooks(parts);
  parts.runs.onSettled(() => afterRun(parts, runAsCommand));
  session.subscribe(() => planner.isLive && session.isGateShut && parts.reviewer.prepare());
}
