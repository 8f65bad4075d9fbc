import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { worldFor } from "../support/on-hosts.js";
import { CLI, run } from "./command.js";
import { put } from "./hook-world.js";

test("doctor gives each agent's state with its remedy, and says how to get a review here", async () => {
  const world = await worldFor();
  symlinkSync("/bin/ps", join(world.project, "ps"));
  world.env.PATH = world.project;
  await run(world, ["setup", "claude"]);
  put(join(world.env.HOME, ".gemini/settings.json"), "{ broken");
  put(join(world.env.HOME, ".codex/config.toml"), "");
  const { stdout, code } = await run(world, ["doctor"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Claude Code +✓ hooks in .*settings.json/);
  expect(stdout).toMatch(/Codex +✗ no hooks. Run: plan-review setup codex/);
  expect(stdout).toMatch(/Gemini CLI +✗ cannot read .*not valid JSON/);
  expect(stdout).toMatch(/OpenCode +– not installed/);
  expect(stdout).toMatch(/cannot open.*install tmux.*plan-review run AGENT.*plan-review wait/s);
});

test("doctor names the place where a review would open", { tags: ["slow"] }, async () => {
  const world = await worldFor();
  const waiter = world.terminal(process.execPath, [CLI, "wait"]);
  await waiter.see("Waiting for a plan");
  expect((await run(world, ["doctor"])).stdout).toContain("the terminal that runs plan-review wait");
  await waiter.kill("SIGTERM");
  await world.terminal(process.execPath, [CLI, "run", process.execPath, CLI, "doctor"]).see("opens in a tmux popup");
});

test("a state folder that cannot be made is named, is not called a bug, and does not stop setup", async () => {
  const world = await worldFor();
  world.write("file", "");
  world.env.XDG_STATE_HOME = join(world.project, "file");
  expect(await run(world, ["doctor"])).toMatchObject({
    code: 2,
    stderr: `plan-review: Cannot use ${world.project}/file/plan-review/requests: not a directory.\n`,
  });
  await run(world, ["setup", "claude"]);
  expect((await run(world, ["setup", "claude", "--remove"])).stdout).toContain("Removed");
});
