import type { Baseline } from "../../core/events.js";
import { EDITING_TOOLS, READ_TOOLS } from "../../gate/policy.js";
import { isPiTool } from "../hosts.js";
import type { Planner } from "../planner.js";
import { currentModel, switchModel, unlessInherited } from "./models.js";

export type Purpose = "planning" | "implementing" | "normal";

/** Arranges Pi's active tools, model and thinking level for a purpose, from a baseline that outlives the process. */
export class Workbench {
  purpose: Purpose = "normal";
  /** The active tools as planning left them. */
  private expected: readonly string[] = [];

  constructor(private readonly planner: Planner) {}

  /** Stores what planning is about to change. */
  takeBaseline(): void {
    const { pi, settings, session } = this.planner;
    const active = pi.getActiveTools();
    const removed = settings.hideBlockedTools ? active.filter((name) => EDITING_TOOLS.includes(name)) : [];
    const readers =
      settings.policy === "strict"
        ? pi.getAllTools().filter((tool) => READ_TOOLS.includes(tool.name) && isPiTool(tool))
        : [];
    const added = readers.map(({ name }) => name).filter((name) => !active.includes(name));
    const switchesModel = settings.planModel !== "inherit";
    const baseline: Baseline = {
      tools: added.length + removed.length > 0 ? { added, removed } : undefined,
      model: switchesModel ? currentModel(this.planner) : undefined,
      thinkingLevel: switchesModel || settings.thinkingLevel !== "inherit" ? pi.getThinkingLevel() : undefined,
    };
    if (JSON.stringify(baseline) !== JSON.stringify(session.state.baseline))
      session.dispatch({ type: "baseline_set", baseline });
  }

  async arrange(purpose: Purpose, baseline: Baseline = this.planner.session.state.baseline): Promise<void> {
    const { planner } = this;
    const { settings, session } = planner;
    this.arrangeTools(purpose, baseline);
    const setting = { planning: settings.planModel, implementing: settings.implementModel, normal: "inherit" }[purpose];
    if (purpose === "implementing" && setting !== "inherit" && !baseline.model) {
      // Should the handoff fail, this is the model to come back to.
      session.dispatch({ type: "baseline_set", baseline: { ...baseline, model: currentModel(planner) } });
    }
    const thinkingLevel = purpose === "planning" ? unlessInherited(settings.thinkingLevel) : undefined;
    await switchModel(planner, unlessInherited(setting) ?? baseline.model, thinkingLevel ?? baseline.thinkingLevel);
  }

  /** Pi restores a session's model by itself, so after a resume only the tools need this. */
  arrangeTools(purpose: Purpose, { tools }: Baseline): void {
    const wasPlanning = this.purpose === "planning";
    this.purpose = purpose;
    if (!tools || (purpose !== "planning" && !wasPlanning)) return;
    if (purpose === "planning") {
      this.changeTools(tools.added, tools.removed);
      this.expected = this.planner.pi.getActiveTools();
      return;
    }

    const active = this.planner.pi.getActiveTools();
    const lost = this.expected.filter((name) => !active.includes(name));
    if (lost.length === 0) {
      this.changeTools(tools.removed, tools.added);
      return;
    }
    const hidden = tools.removed.length > 0 ? ` Plan Mode had hidden: ${tools.removed.join(", ")}.` : "";
    this.planner.tell(
      `Something else switched off ${lost.join(", ")} while planning, so the active tools are left as they are.${hidden}`,
      "warning",
    );
  }

  /** Pi ignores names that it does not have, or that `--tools` rules out. */
  changeTools(add: readonly string[], remove: readonly string[]): void {
    const { pi } = this.planner;
    const active = pi.getActiveTools();
    const wanted = new Set([...active, ...add].filter((name) => !remove.includes(name)));
    if (wanted.size === active.length && active.every((name) => wanted.has(name))) return;
    pi.setActiveTools(pi.getAllTools().flatMap(({ name }) => (wanted.has(name) ? name : [])));
  }
}
