import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { until } from "../support/until.js";
import { SEVERAL_TRIES_MS, standIn } from "./stand-in.js";

const ZELLIJ = process.env.ZELLIJ_PROGRAM ?? "zellij";

test("in Zellij the review waits for the agent's tab, and says whose plan it is", async () => {
  const { world, propose, hasAsked, answer } = await standIn();
  world.env.ZELLIJ_SOCKET_DIR = join(world.folder, "z");
  world.write("config.kdl", "show_startup_tips false\nshow_release_notes false\n");
  world.write(
    "layout.kdl",
    `layout {
      tab { pane command="/bin/sh" { args "agent.sh"; }; }
      tab focus=true { pane command="/bin/sh" { args "-c" "echo OTHER TAB; cat"; }; }
    }`,
  );
  const zellij = (...args: string[]) => execFileSync(ZELLIJ, args, { env: world.env });
  const client = world.terminal(ZELLIJ, ["--config", "config.kdl", "-s", "test", "-n", "./layout.kdl"], { cols: 120 });
  await client.see("OTHER TAB");
  onTestFinished(() => void zellij("kill-session", "test"));
  propose();
  await until(hasAsked);
  await delay(SEVERAL_TRIES_MS);
  expect(client.raw).not.toContain("greeting");

  zellij("-s", "test", "action", "go-to-tab", "1");
  await client.seeReady("a approve");
  await client.see(`Claude Code in ${world.project}`);
  await client.approve();
  expect((await answer()).hookSpecificOutput.permissionDecision).toBe("allow");
});
