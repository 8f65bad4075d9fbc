import { existsSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { shell } from "../support/workspace.js";
import { calls, proposes } from "../support/world.js";

const PLAN = "# Plan: greet\n\n1. Edit `a.txt`.\n2. Delete `b.txt`, and edit `local.json`.";
const GIT = "git -c user.name=M -c user.email=m@example.com";
const bash = (command: string) => calls("bash", { command });

function withRepository(world) {
  for (const name of ["a.txt", "b.txt", "local.json"]) world.write(name, "old\n");
  world.write(".gitignore", "local.json\n.env\n");
  shell(world.project, "git init; git add .; git commit -m first");
  return world;
}

/** Git waits in a filter for as long as the returned file exists. */
function slowGit(world) {
  const brake = join(world.folder, "brake");
  shell(world.project, "echo 'slow filter=slow' > .git/info/attributes; echo 1 > slow");
  shell(world.project, `git config filter.slow.clean 'while test -e ${brake}; do sleep 0.1; done; cat'`);
  writeFileSync(brake, "");
  return brake;
}

async function implemented(world, ...replies) {
  const pi = await world.rpc();
  world.reply(proposes(PLAN));
  await pi.turn("/plan greet");
  world.reply(...replies, { text: "Done." });
  await pi.implement();
  return pi;
}

const shelf = (world) => join(world.project, ".git/plan-review");

onHosts((createWorld) => {
  test("ignored files, a hook and other people's commits each get their own place in the check", async () => {
    const world = withRepository(await createWorld());
    shell(world.project, "git switch -c theirs; echo t > theirs.txt; git add .; git commit -m theirs; git switch -");
    const pi = await implemented(
      world,
      calls("write", { path: ".env", content: "KEY=1\n" }),
      calls("write", { path: ".git/hooks/pre-commit", content: "true\n" }),
      bash(`echo new | tee a.txt local.json; rm b.txt; ${GIT} commit -am work; ${GIT} merge --no-edit theirs`),
    );
    const check = await pi.command("/plan check");
    expect(check).toMatch(/not in the plan +\.env \(added\)/);
    expect(check).toMatch(/not in the plan +\.git\/hooks\/pre-commit \(added\)/);
    expect(check).toMatch(/changed +b\.txt \(deleted\)\nchanged +local\.json \(modified\)/);
    expect(check).toMatch(/came with other commits +theirs\.txt/);
  });

  test("work in a linked worktree is checked there, and the worktree is named", async () => {
    const world = withRepository(await createWorld());
    const pi = await implemented(world, bash("git worktree add ../task; cd ../task; echo new > a.txt"));
    const check = await pi.command("/plan check");
    expect(check).toMatch(/changed +a\.txt \(modified\)/);
    expect(check).not.toContain("not in the plan");
    expect(check).toContain(realpathSync(join(world.project, "../task")));
  });

  test("a slow checkpoint is waited for in plain sight, and Esc skips it", async () => {
    const world = withRepository(await createWorld());
    const pi = await world.reviewing(PLAN);
    const brake = slowGit(world);
    world.reply(bash("echo new > a.txt; echo s > stray.txt"), { text: "Done." });
    await pi.approve();
    await pi.see("Measuring the workspace… Esc skips it.");
    expect(world.read("a.txt")).toBe("old\n");
    await pi.press(KEY.escape);
    await until(() => world.read("stray.txt"));
    rmSync(brake);
    await pi.see(/it was\s+skipped/);
    expect(pi.text).not.toContain("not touched");
  });

  test("when the disk is full the work goes on, and the cause is named", async () => {
    const world = withRepository(await createWorld());
    shell(world.project, "echo y > z; git add z");
    shell(world.project, "echo 'z filter=full' > .git/info/attributes; git config filter.full.required true");
    shell(
      world.project,
      "git config filter.full.clean 'echo No space left on device >&2; false'; echo z > z; touch -t 200101010000 z",
    );
    const pi = await implemented(world, bash("echo new > a.txt"));
    expect(world.read("a.txt")).toBe("new\n");
    expect(await pi.notice("See /plan check")).toContain("before the work: no space left on device");
  });

  test("what a kill in the middle of /plan done left is removed at the next start, of any session", async () => {
    const world = withRepository(await createWorld());
    const pi = await implemented(world, bash("echo new > a.txt"));
    await pi.kill();
    for (const name of readdirSync(shelf(world))) if (name.endsWith(".owner")) rmSync(join(shelf(world), name));
    await world.ready();
    await until(() => !existsSync(shelf(world)));
  });
});
