import type { Parts } from "../parts.js";

/** Gives the model its contract and the exact plan. */
export function registerContextHooks({ planner, modelContext, handoff, fresh }: Parts): void {
  const { pi } = planner;
  const isHandoff = (prompt: string | undefined): boolean =>
    prompt !== undefined && (handoff.isCarriedBy(prompt) || fresh.isCarriedBy(prompt));

  // A handler can add only one message, so there is one for each.
  pi.on("before_agent_start", async ({ prompt }) => {
    if (!isHandoff(prompt)) await planner.attempt(() => handoff.standDown());
    return { message: modelContext.contractDue(isHandoff(prompt)) };
  });
  pi.on("before_agent_start", ({ prompt }) => ({ message: isHandoff(prompt) ? undefined : modelContext.planDue() }));

  pi.on("context", ({ messages }) => {
    const changed = modelContext.outbound(messages);
    return changed && { messages: changed };
  });
}
