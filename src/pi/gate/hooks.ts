import type { Parts } from "../parts.js";

/** Puts the gate in front of every tool call, nested and MCP ones too. Pi blocks a call whose hook throws. */
export function registerGateHooks({ planner, fresh, gate }: Parts): void {
  const { pi, session } = planner;

  pi.on("tool_call", async (call) => {
    if (fresh.isExpected)
      return { block: true, reason: "Plan mode: the approved plan has not arrived whole, so nothing may run." };
    return session.isGateShut ? (await gate()).check(call) : undefined;
  });

  pi.on("tool_result", async ({ toolCallId, content }) => {
    const text = session.isGateShut && (await gate()).takeNote(toolCallId);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });

  pi.on("user_bash", () => {
    if (!session.isGateShut || planner.settings.policy !== "strict") return undefined;
    const output = "Plan mode: the strict policy allows no shell commands. /plan --exit leaves Plan Mode.";
    return { result: { output, exitCode: 1, cancelled: false, truncated: false } };
  });
}
