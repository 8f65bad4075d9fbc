import { appendFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { agent } from "../../src/cli/agents/copilot.js";
import { readPlan } from "../../src/cli/streams/plan-input.js";
import type { Json } from "../support/rpc.js";
import { recorded } from "./hook-world.js";

test.each([
  ["PreToolUse", (proposal: Json) => proposal.note],
  ["Stop", (turn: Json) => turn.said().join()],
])("Copilot's %s has the model's words, although they reach the transcript after the event", async (name, wordsOf) => {
  const { world, events, planFile } = await recorded("copilot");
  vi.stubEnv("COPILOT_HOME", `${world.env.HOME}/.copilot`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const timestamp = "2026-12-29T23:00:00.000Z";
  const words = agent.read({ ...events[name], timestamp }).then(wordsOf);
  // By now an adapter that does not wait has read all that it needs.
  for (const file of [planFile, planFile]) await readPlan(file);
  const late = [
    { type: "assistant.message", data: { content: "Comment 1: Done." } },
    { type: "hook.start", data: {}, timestamp },
  ];
  appendFileSync(events.Stop.transcript_path, late.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  expect(await words).toBe("Comment 1: Done.");
});
