import { expect, test } from "vitest";
import { recorded } from "./hook-world.js";

test("where there is no ps, the hook says so and does not blame tmux", async () => {
  const { hook, proposal, world } = await recorded("claude");
  const { systemMessage } = await hook(proposal, { PATH: world.project }).answer;
  expect(systemMessage).toMatch(/`ps` command.*plan-review wait/);
  expect(systemMessage).not.toContain("tmux");
});
