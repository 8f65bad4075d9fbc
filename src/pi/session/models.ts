import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { Refusal } from "../../core/refusal.js";
import { keepingPiDefaults } from "../hosts.js";
import type { Planner } from "../planner.js";

type Model = NonNullable<ExtensionContext["model"]>;
type ThinkingLevel = ReturnType<ExtensionAPI["getThinkingLevel"]>;

export function currentModel({ ctx }: Planner): string | undefined {
  return ctx.model && `${ctx.model.provider}/${ctx.model.id}`;
}

/** A setting's value, unless it says to leave things as they are. */
export function unlessInherited(setting: string): string | undefined {
  return setting === "inherit" ? undefined : setting;
}

export function implementationModel(planner: Planner): string | undefined {
  return (
    unlessInherited(planner.settings.implementModel) ?? planner.session.state.baseline.model ?? currentModel(planner)
  );
}

/** Pi drops a message without a word to us when it has no key, so that is checked first. */
export function usableModel(planner: Planner, name: string | undefined): Model {
  if (!name) throw new Refusal("No model is selected. Choose one with /model.");
  const { modelRegistry, model: current } = planner.ctx;
  const [provider = "", ...id] = name.split("/");
  const model = name === currentModel(planner) ? current : modelRegistry.find(provider, id.join("/"));
  if (!model) throw new Refusal(`Pi does not know the model ${name}.`);
  if (!modelRegistry.hasConfiguredAuth(model))
    throw new Refusal(`There is no API key for ${name}. Add one with /login.`);
  return model;
}

/** Switches for this session only. */
export async function switchModel(
  planner: Planner,
  name: string | undefined,
  thinkingLevel: string | undefined,
): Promise<void> {
  const { pi, sdk, ctx } = planner;
  if (name && name !== currentModel(planner)) {
    const model = usableModel(planner, name);
    await keepingPiDefaults(sdk, ctx, () => pi.setModel(model));
  }
  if (thinkingLevel && thinkingLevel !== pi.getThinkingLevel()) {
    await keepingPiDefaults(sdk, ctx, () => pi.setThinkingLevel(thinkingLevel as ThinkingLevel));
  }
}
