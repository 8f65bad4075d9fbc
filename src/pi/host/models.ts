import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { Refusal } from "../../core/refusal.js";
import type { PiHost } from "./pi-host.js";
import { keepingPiDefaults } from "./versions.js";

type Model = NonNullable<ExtensionContext["model"]>;
type ThinkingLevel = ReturnType<ExtensionAPI["getThinkingLevel"]>;

export function currentModel({ ctx }: PiHost): string | undefined {
  return ctx.model && `${ctx.model.provider}/${ctx.model.id}`;
}

/** The models that Pi has an API key for. */
export function availableModels({ ctx }: PiHost): string[] {
  return ctx.modelRegistry.getAvailable().map(({ provider, id }) => `${provider}/${id}`);
}

/** Finds a model, and throws if it has no API key. Pi would drop our message without telling us. */
export function usableModel(host: PiHost, name: string | undefined): Model {
  if (!name) throw new Refusal("No model is selected. Choose one with /model.");
  const { modelRegistry, model: current } = host.ctx;
  const [provider = "", ...id] = name.split("/");
  const model = name === currentModel(host) ? current : modelRegistry.find(provider, id.join("/"));
  if (!model) throw new Refusal(`Pi does not know the model ${name}.`);
  if (!modelRegistry.hasConfiguredAuth(model))
    throw new Refusal(`There is no API key for ${name}. Add one with /login.`);
  return model;
}

/** Switches for this session only. */
export async function switchModel(
  host: PiHost,
  name: string | undefined,
  thinkingLevel: string | undefined,
): Promise<void> {
  const { pi, sdk, ctx } = host;
  if (name && name !== currentModel(host)) {
    const model = usableModel(host, name);
    await keepingPiDefaults(sdk, ctx, () => pi.setModel(model));
  }
  if (thinkingLevel && thinkingLevel !== pi.getThinkingLevel()) {
    await keepingPiDefaults(sdk, ctx, () => {
      pi.setThinkingLevel(thinkingLevel as ThinkingLevel);
      // A Pi that does not know "max" takes it for "off".
      if (thinkingLevel === "max" && pi.getThinkingLevel() !== (thinkingLevel as string)) pi.setThinkingLevel("xhigh");
    });
  }
}
