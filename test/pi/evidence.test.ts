import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { expectAppendOnly } from "../support/requests.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { shell } from "../support/workspace.js";
import { calls, proposes, type World } from "../support/world.js";

const PLAN = `# Plan: fix the sum

1. Fix the sum.
   Files: \`sum.txt\`, \`notes.txt\`

Do not touch \`config.json\`.

Verify: \`npm test\``;
const scripts = (test: string) => JSON.stringify({ scripts: { test } });
const write = (path: string, content: string) => ({ name: "write", input: { path, content } });
const done = (note?: string) => ({ name: "plan_progress", input: { step: 1, status: "done", note } });
const builds = (sum: string, ...more: { name: string; input: object }[]) => ({
  calls: [write("sum.txt", sum), write("notes.txt", "new\n"), ...more, done("Tests pass.")],
});

function project(world: World, test = "grep right sum.txt") {
  for (const name of ["sum.txt", "notes.txt", "config.json"]) world.write(name, "old\n");
  world.write("package.json", scripts(test));
  shell(world.project, "git init; git add .; git commit -m first");
  return world;
}

async function planned(world: World, settings = {}) {
  world.settings(settings);
  const pi = await world.rpc();
  world.reply(proposes(PLAN));
  await pi.turn("/plan fix the sum");
  return pi;
}

const failuresSent = (world: World) => world.sent().filter((text) => text.startsWith("Verification failed"));

onHosts((createWorld) => {
  test("a model that skips a file and edits a forbidden one is told of both, and so is the person, in one line", async () => {
    const world = project(await createWorld());
    const pi = await planned(world);
    world.reply({ calls: [write("sum.txt", "right\n"), write("config.json", "{}\n"), done()] });
    await pi.implement();
    expect(world.results[1]).toContain("Plan check: config.json is ruled out by the plan.");
    expect(world.results[2]).toContain("Plan check: notes.txt is unchanged, although named by step 1.");
    expect(world.requests).toHaveLength(3);
    await pi.notice(/^Step 1 doubtful \(notes\.txt unchanged\) .* 1 file ruled out by the plan \(config\.json\)/);
  });

  test("a claim without evidence is called that, and the person's key shows the failure and the changed script", async () => {
    const world = project(await createWorld());
    const pi = await world.reviewing(PLAN);
    world.reply(builds("wrong\n", write("package.json", scripts("grep righ sum.txt"))), { text: "All tests pass." });
    await pi.approve();
    await pi.see(/Step 1 done · npm test not run, so no evidence that it works/);
    await pi.submit("/plan check");
    await pi.seeReady("T verify");
    await pi.press("T");
    await pi.seeReady("Cancel");
    await pi.press(KEY.right);
    await pi.press(KEY.enter);
    await pi.seeReady("failed · exit code 1");
    await pi.press("q", /npm test failed.*"test" in package\.json/);
  });

  test("the model's run counts only when it is exactly the command", async () => {
    const world = project(await createWorld());
    const pi = await planned(world);
    world.reply(
      builds("wrong\n"),
      calls("bash", { command: "npm test || true" }),
      calls("bash", { command: "npm test | tail" }),
    );
    await pi.implement();
    await pi.notice("npm test not run");
    world.reply(calls("bash", { command: "npm test" }));
    await pi.turn("run it properly");
    await pi.notice("Step 1 done · npm test failed.");
    world.reply({ calls: [write("sum.txt", "right\n")] }, calls("bash", { command: "npm test" }));
    await pi.turn("fix it");
    await pi.notice("Step 1 done · npm test passed.");
  });

  test("with the loop on, a model that mends the fault at the second try ends passed, with no key pressed", async () => {
    const world = project(await createWorld());
    const pi = await planned(world, { verify: "auto" });
    const stop = { text: "Done." };
    world.reply(builds("wrong\n"), stop, { calls: [write("sum.txt", "no\n")] }, stop, {
      calls: [write("sum.txt", "right\n")],
    });
    await pi.approve();
    await pi.notice("Step 1 done · npm test passed.");
    expect(failuresSent(world)).toHaveLength(2);
    expectAppendOnly(world.requests);
  });

  test("with the loop on, a model that never mends the fault is stopped after three tries", async () => {
    const world = project(await createWorld());
    const pi = await planned(world, { verify: "auto" });
    world.reply(builds("wrong\n"));
    await pi.approve();
    await pi.notice("npm test failed. It was sent back 3 times");
    await pi.command("/plan check");
    expect(failuresSent(world)).toHaveLength(3);
  });

  test("the loop shows a command's output, and Esc ends the command and sends nothing back", async () => {
    const world = project(await createWorld(), "echo $((6 * 7)) tests; sleep 100");
    world.settings({ verify: "auto" });
    const pi = await world.reviewing(PLAN);
    world.reply(builds("wrong\n"));
    await pi.approve();
    await pi.see(/Running npm test · Esc stops it.*42 tests/);
    await pi.press(KEY.escape, "npm test not run");
    expect(failuresSent(world)).toEqual([]);
  });

  test("a slow checkpoint is waited for in plain sight, and after Esc the line says that we were blind", async () => {
    const world = project(await createWorld());
    const git = shell(".", "command -v git").trim();
    const script = `#!/bin/sh\ncase "$*" in *" status "*) [ -e ${world.folder}/quick ] || exec sleep 100;; esac\nexec ${git} "$@"\n`;
    writeFileSync(join(world.folder, "git"), script, { mode: 0o755 });
    world.env.PATH = `${world.folder}:${world.env.PATH}`;
    const pi = await world.reviewing(PLAN);
    world.reply(builds("right\n"));
    await pi.approve();
    await pi.see("Measuring the workspace… Esc skips it.");
    expect(world.read("sum.txt")).toBe("old\n");
    writeFileSync(join(world.folder, "quick"), "");
    await pi.press(KEY.escape);
    await until(() => world.read("sum.txt") === "right\n");
    await pi.see(/Step 1 done .*skipped/);
  });
});
