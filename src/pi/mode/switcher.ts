import type { Baseline } from "../../core/events.js";
import { EDITING_TOOLS, READ_TOOLS } from "../../gate/policy.js";
import type { Basics } from "../host/basics.js";
import { currentModel, switchModel } from "../host/models.js";
import { isPiTool } from "../host/versions.js";

export type Purpose = "planning" | "implementing" | "normal";

/** A setting's value, unless it says to leave things as they are. */
function unlessInherited(setting: string): string | undefined {
  return setting === "inherit" ? undefined : setting;
}

/** Switches Pi's tools, model and thinking level for planning or implementing, and back to the stored baseline. */
export class ToolAndModelSwitcher {
  purpose: Purpose = "normal";
  /** The active tools as planning left them. */
  private expected: readonly string[] = [];

  constructor(private readonly deps: Basics<"host" | "session" | "settings" | "notices">) {}

  /** A further part stays with the model that is building the plan. */
  get implementationModel(): string | undefined {
    if (this.deps.session.work) return currentModel(this.deps.host);
    return (
      unlessInherited(this.deps.settings.values.implementModel) ??
      this.deps.session.state.baseline.model ??
      currentModel(this.deps.host)
    );
  }

  /** Stores what planning is about to change. */
  takeBaseline(): void {
    const { session } = this.deps;
    const { pi } = this.deps.host;
    const settings = this.deps.settings.values;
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
      model: switchesModel ? currentModel(this.deps.host) : undefined,
      thinkingLevel: switchesModel || settings.thinkingLevel !== "inherit" ? pi.getThinkingLevel() : undefined,
    };
    if (JSON.stringify(baseline) !== JSON.stringify(session.state.baseline))
      session.dispatch({ type: "baseline_set", baseline });
  }

  /** `chosenModel` takes the place of the setting. */
  async switchTo(
    purpose: Purpose,
    baseline: Baseline = this.deps.session.state.baseline,
    chosenModel?: string,
  ): Promise<void> {
    const { host, session } = this.deps;
    const settings = this.deps.settings.values;
    this.switchTools(purpose, baseline);
    const setting =
      chosenModel ??
      { planning: settings.planModel, implementing: settings.implementModel, normal: "inherit" }[purpose];
    if (purpose === "implementing" && setting !== "inherit" && !baseline.model) {
      // Should the handoff fail, this is the model to come back to.
      session.dispatch({ type: "baseline_set", baseline: { ...baseline, model: currentModel(host) } });
    }
    const thinkingLevel = purpose === "planning" ? unlessInherited(settings.thinkingLevel) : undefined;
    await switchModel(host, unlessInherited(setting) ?? baseline.model, thinkingLevel ?? baseline.thinkingLevel);
  }

  /** Pi restores a session's model by itself, so after a resume only the tools need this. */
  switchTools(purpose: Purpose, { tools }: Baseline): void {
    const wasPlanning = this.purpose === "planning";
    this.purpose = purpose;
    if (!tools || (purpose !== "planning" && !wasPlanning)) return;
    if (purpose === "planning") {
      this.changeTools(tools.added, tools.removed);
      this.expected = this.deps.host.pi.getActiveTools();
      return;
    }

    const active = this.deps.host.pi.getActiveTools();
    const lost = this.expected.filter((name) => !active.includes(name));
    if (lost.length === 0) {
      this.changeTools(tools.removed, tools.added);
      return;
    }
    const hidden = tools.removed.length > 0 ? ` Plan Mode had hidden: ${tools.removed.join(", ")}.` : "";
    this.deps.notices.tell(
      `Something else switched off ${lost.join(", ")} while planning, so the active tools are left as they are.${hidden}`,
      "warning",
    );
  }

  /** Pi ignores names that it does not have, or that `--tools` rules out. */
  changeTools(add: readonly string[], remove: readonly string[]): void {
    const { pi } = this.deps.host;
    const active = pi.getActiveTools();
    const wanted = new Set([...active, ...add].filter((name) => !remove.includes(name)));
    if (wanted.size === active.length && active.every((name) => wanted.has(name))) return;
    pi.setActiveTools(pi.getAllTools().flatMap(({ name }) => (wanted.has(name) ? name : [])));
  }
}
