import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shortHandoff } from "../../src/pi/handoff/transcript.js";
import { onHosts } from "../support/on-hosts.js";
import { expectAppendOnly } from "../support/requests.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { proposes } from "../support/world.js";

const PLAN = `# Plan: export

## Phase 1: Parser

1. Read the rows.
   Files: \`read.txt\` (new)
2. Check the rows.
   Files: \`check.txt\` (new)

## Phase 2: Writer

3. Write the rows.
   Files: \`write.txt\` (new)

## Phase 3: Docs

4. Describe it.
   Files: \`docs.txt\` (new)`;

const write = (path) => ({ name: "write", input: { path, content: `${path}\n` } });
const report = (step, note?) => ({ name: "plan_progress", input: { step, status: "done", note } });
const progress = (pi) => pi.statuses["plan-review-progress"];
const copiesOfPlan = (world) => world.sent().filter((text) => text.includes("<approved_plan")).length;

async function firstPartBuilt(world) {
  execFileSync("git", ["init", "-q"], { cwd: world.project });
  const pi = await world.rpc();
  world.reply(proposes(PLAN));
  await pi.turn("/plan export");
  world.reply({ calls: [write("read.txt"), report(1, "Kept it short."), write("check.txt"), report(2)] });
  await pi.implement("--implement 2");
  return pi;
}

onHosts((createWorld, host) => {
  test("three phases are built in three approvals, across kill -9, a compaction and a fresh session", async () => {
    const world = await createWorld();
    const first = await firstPartBuilt(world);
    expect(progress(first)).toBe("plan: 2/4 steps · part ready to review: /plan");
    await first.notice(/^Steps 1–2 done/);
    await first.kill();

    const pi = await world.rpc("-c");
    world.reply({ calls: [write("write.txt"), report(3), write("read.txt")] });
    await pi.turn("go on");
    expect(world.results.slice(-3)).toEqual([
      expect.stringContaining("not approved"),
      expect.stringContaining("not approved"),
      expect.stringContaining("Successfully wrote"),
    ]);
    expect(world.read("write.txt")).toBeUndefined();

    world.reply({ calls: [write("write.txt"), report(3), write("docs.txt")] });
    await pi.implement("implement phase 2");
    expect(shortHandoff(world.sent().findLast((text) => text.includes("token")))).toBe("Go on with the approved plan.");
    expect(world.read("write.txt")).toBe("write.txt\n");
    expect(world.read("docs.txt")).toBeUndefined();
    expect(copiesOfPlan(world)).toBe(1);
    expectAppendOnly(world.requests);

    await pi.call("compact");
    const compacted = world.requests.length;
    world.reply({ calls: [write("docs.txt")] });
    await pi.turn("and now?");
    expect(world.sent().join()).toMatch(/<approved_plan.*Step 4 is not approved yet/s);
    expect(world.read("docs.txt")).toBeUndefined();
    expectAppendOnly(world.requests.slice(compacted));

    const fresh = world.requests.length;
    world.reply({ calls: [write("docs.txt"), report(4)] });
    await pi.implement("execute-fresh");
    expect(world.sessionFiles).toHaveLength(2);
    expect(world.sent().join()).toContain("Read the rows. [done: Kept it short.]");
    expect(copiesOfPlan(world)).toBe(1);
    expectAppendOnly(world.requests.slice(fresh));
    await pi.notice(/^Steps 1–4 done/);
    expect(await pi.command("/plan check")).toMatch(/check\.txt.*docs\.txt.*read\.txt.*write\.txt/s);
    expect(await pi.command("/plan implement")).toContain("approved already");

    expect(progress(pi)).toBe("plan: 4/4 steps · /plan to review it");
    await pi.turn("something else");
    expect(pi.statuses).toEqual({});
    expect(await pi.command("/plan done")).toContain("The plan is closed");
  });

  test("a further part goes to the chosen model, and the one after it stays there", async () => {
    const world = await createWorld();
    const pi = await firstPartBuilt(world);
    world.reply({ calls: [write("write.txt"), report(3)] });
    await pi.run(async () => {
      pi.post("prompt", { message: "/plan implement 3" });
      for (const choice of ["another model", "m2", "Continue", "Approve"]) await pi.choose(choice);
    });
    expect(world.requests.at(-1).model).toBe("m2");
    await pi.implement();
    expect(world.requests.at(-1).model).toBe("m2");
  });

  test("a fresh session that is killed before the model's first reply still has the work", async () => {
    const world = await createWorld();
    const first = await firstPartBuilt(world);
    const before = world.requests.length;
    world.reply({ end: "hang" });
    await first.approve("execute-fresh");
    await until(() => world.requests.length > before && world.sessionFiles.length === 2);
    await first.kill();

    const pi = await world.rpc("--session", world.sessionFiles[1]);
    expect(await pi.command("/plan status")).toContain("2/4 steps");
  });

  test("in the terminal, a part chosen for a fresh session stays chosen, and /plan done asks", async () => {
    const world = await createWorld();
    const pi = await world.tui(["--plan"]);
    world.reply(proposes(PLAN), { calls: [write("read.txt"), report(1)] });
    await pi.submit("export");
    await pi.seeReady("a approve");
    await pi.press("a", "Step 1 of 2");
    await pi.press("b", /[Tt]hrough/);
    await pi.press(KEY.down + KEY.enter, "then stop");
    await pi.press(KEY.down + KEY.enter);
    if (!host.isLatest) {
      await pi.see(/run \/plan execute-fresh \d/);
      await pi.press(KEY.enter);
      await pi.seeReady("❯ In a fresh session");
      await pi.press(KEY.enter);
    }
    await pi.seeReady(/Step 2 of 2.*then stop/);
    await pi.press(KEY.down + KEY.enter, "Done.");

    await pi.see("plan: 1/4 steps");
    await pi.submit("/plan done");
    await pi.seeReady("not approved yet");
    await pi.see("Close it anyway");
    await pi.press(KEY.down + KEY.enter, "The plan is closed");
    await pi.seeNo("plan: 1/4 steps");
  });

  test("/plan verify runs the plan's command only once it is confirmed, in Pi's shell", async () => {
    const world = await createWorld();
    const shellPath = join(world.folder, "own-shell");
    writeFileSync(shellPath, '#!/bin/sh\nSTART=r exec /bin/sh "$@"\n', { mode: 0o755 });
    world.piSettings({ shellPath, shellCommandPrefix: 'export WORD="$START"an' });
    const pi = await world.rpc();
    world.write("check.sh", "echo $WORD >> ran.log\n");
    world.reply(proposes("# Plan: read\n\n1. Read.\n   Files: `read.txt` (new)\n\nVerify: `sh check.sh`"));
    await pi.turn("/plan read");
    world.reply({ calls: [write("read.txt"), report(1)] });
    await pi.implement();

    pi.post("prompt", { message: "/plan verify" });
    const question = await pi.dialog();
    expect(question.title).toContain("sh check.sh");
    expect(world.read("ran.log")).toBeUndefined();
    pi.reply(question, "Run");
    await pi.notice(/passed/);
    expect(world.read("ran.log")).toBe("ran\n");
  });

  test("/plan done asks first while something is outstanding", async () => {
    const world = await createWorld();
    const pi = await firstPartBuilt(world);
    world.write("stray.txt", "");
    pi.post("prompt", { message: "/plan done" });
    const { title } = await pi.choose("Keep it open");
    expect(title).toContain("stray.txt");
    expect(title).toContain("steps 3–4 not approved yet");
    expect(await pi.command("/plan status")).not.toContain("closed");

    pi.post("prompt", { message: "/plan done" });
    await pi.choose("Close it");
    await pi.notice("The plan is closed");
    expect(pi.statuses).toEqual({});
  });

  test("a plan that was amended after it was saved leads back to its session", async () => {
    const world = await createWorld();
    const first = await firstPartBuilt(world);
    await first.command("/plan save PLAN.md");
    world.reply(proposes(PLAN.replace("Describe it", "Describe it well")));
    await first.turn("/plan amend say more");
    await first.implement("implement 3");
    await first.kill();

    const pi = await world.rpc();
    pi.post("prompt", { message: "/plan open PLAN.md" });
    await pi.choose("Continue the work in its session (revision 2, 2/4 steps)");
    await until(() => progress(pi)?.includes("approved through step 3"));
  });

  test("a saved plan goes on the next day, with its steps and changes, after a new approval", async () => {
    const world = await createWorld();
    const first = await firstPartBuilt(world);
    await first.command("/plan save PLAN.md");
    await first.kill();

    const pi = await world.rpc();
    pi.post("prompt", { message: "/plan open PLAN.md" });
    await pi.choose("Continue the work (2/4 steps)");
    await pi.notice("goes on once you approve");
    expect(pi.footer).toBe("plan: ready · revision 1");

    world.reply({ calls: [write("write.txt"), report(3)] });
    await pi.implement("implement 3");
    expect(world.sent().join()).toContain("Read the rows. [done: Kept it short.]");
    expect(progress(pi)).toBe("plan: 3/4 steps · part ready to review: /plan");
    expect(await pi.command("/plan check")).toMatch(/check\.txt.*read\.txt.*write\.txt/s);
    expect(await pi.command("/plan check")).not.toContain("PLAN.md");
    expect(world.read("PLAN.md")).toBe(PLAN);

    await pi.command("/plan --done");
    const later = await world.rpc();
    await later.turn("/plan open PLAN.md");
    expect(later.events.filter(({ method }) => method === "select")).toEqual([]);
  });
});
