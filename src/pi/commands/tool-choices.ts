import { ruleOnTool } from "../../gate/policy.js";
import type { ToolChoice } from "../../review/host.js";
import { identify } from "../gate/gate.js";
import type { Planner } from "../planner.js";

const RULINGS = { run: "runs", sandbox: "runs", refuse: "refused", shell: "judged command by command" };

/** Every tool but our own, those that the person can decide about first. */
export function toolChoices({ pi, settings, session }: Planner): ToolChoice[] {
  const choices = pi.getAllTools().flatMap((tool): ToolChoice[] => {
    const { name, sourceInfo } = tool;
    const identity = identify(tool);
    if (identity.owner === "plan-review") return [];
    const { kind } = ruleOnTool(identity, settings);
    if (kind !== "ask") return [{ name, about: RULINGS[kind], isChosen: kind !== "refuse", isFixed: true }];
    return [
      { name, about: `from ${sourceInfo.path}`, isChosen: session.state.chosenTools.includes(name), isFixed: false },
    ];
  });
  return choices.sort((a, b) => Number(a.isFixed) - Number(b.isFixed));
}
