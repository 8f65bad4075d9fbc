import type { ToolInfo } from "@mariozechner/pi-coding-agent";
import { ruleOnTool } from "../../gate/policy.js";
import type { Settings } from "../../io/settings-schema.js";
import type { ToolChoice } from "../../review/kit/host.js";
import { identify } from "../gate/identity.js";

const RULINGS = { run: "runs", sandbox: "runs", refuse: "refused", shell: "judged command by command" };

/** Every tool but our own, those that the person can decide about first. */
export function toolChoices(tools: readonly ToolInfo[], settings: Settings, chosen: readonly string[]): ToolChoice[] {
  const choices = tools.flatMap((tool): ToolChoice[] => {
    const { name, sourceInfo } = tool;
    const identity = identify(tool);
    if (identity.owner === "plan-review") return [];
    const { kind } = ruleOnTool(identity, settings);
    if (kind !== "ask") return [{ name, about: RULINGS[kind], isChosen: kind !== "refuse", isFixed: true }];
    return [{ name, about: `from ${sourceInfo.path}`, isChosen: chosen.includes(name), isFixed: false }];
  });
  return choices.sort((a, b) => Number(a.isFixed) - Number(b.isFixed));
}
