// Neither Debian nor conda-forge has WezTerm, so a script answers as its manual says that `wezterm cli` does.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "../support/until.js";
import { standIn } from "./stand-in.js";

const WEZTERM = `#!/bin/sh
shift 2
case $1 in
  list) echo '[{"pane_id": 1, "tty_name": "/dev/pts/999"}, {"pane_id": 4, "tty_name": "'$(cat tty)'"}]' ;;
  split-pane) printf '%s\\n' "$@" > split; echo 5 ;;
  zoom-pane) echo "$@" > zoom ;;
esac`;

async function inWezTerm(namesTty: string) {
  const agent = await standIn();
  const { world, propose } = agent;
  world.write("wezterm", WEZTERM);
  chmodSync(join(world.project, "wezterm"), 0o755);
  Object.assign(world.env, { WEZTERM_PANE: "1", PATH: `${world.project}:${world.env.PATH}` });
  world.terminal("/bin/sh", ["-c", `${namesTty} > tty; . ./agent.sh`]);
  propose();
  return agent;
}

test("the review opens in a zoomed pane that is split off the agent's own", async () => {
  const { world, answer } = await inWezTerm("tty");
  expect(await until(() => world.read("zoom"))).toBe("zoom-pane --zoom --pane-id 5\n");
  const [options, command] = world.read("split").trim().split("\n--\n");
  expect(options).toContain("--pane-id\n4\n");
  const [program, ...args] = command.split("\n");
  const pane = world.terminal(program, args);
  await pane.seeReady("a approve");
  await pane.approve();
  expect((await answer()).hookSpecificOutput.permissionDecision).toBe("allow");
});

test("an agent that only inherited WezTerm's variables opens nothing there", async () => {
  const { world, answer } = await inWezTerm("echo /dev/pts/998");
  expect((await answer()).systemMessage).toContain("plan-review run");
  expect(world.read("split")).toBeUndefined();
});
