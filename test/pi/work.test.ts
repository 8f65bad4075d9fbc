import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LATEST_PI } from "../support/hosts.js";
import { onHosts } from "../support/on-hosts.js";
import { expectAppendOnly } from "../support/requests.js";
import type { RpcPi } from "../support/rpc.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { fingerprintOf, shell } from "../support/workspace.js";
import { calls, proposes, type World } from "../support/world.js";

const PLAN = "# Plan: greet\n\n1. Edit `a.txt`.\n2. Edit `b.txt`.\n3. Check it.";
const report = (step: number, status: string, note?: string) => ({
  name: "plan_progress",
  input: { step, status, note },
});
const WORK = {
  calls: [
    report(1, "started"),
    { name: "edit", input: { path: "a.txt", edits: [{ oldText: "old", newText: "new" }] } },
    report(1, "done", "Kept it short."),
    { name: "bash", input: { command: "echo stray > stray.txt" } },
  ],
};
const FILES = `Files, as measured since the approval:
not in the plan  stray.txt (added)
not touched      b.txt (line 4 of the plan)
changed          a.txt (modified)`;
const VERDICT = "Step 1 done · steps 2–3 open · not verified · 1 file not in the plan (stray.txt)";
const CHECK = `greet · revision 1
${VERDICT}

Steps, as the model reports:
done             1. Edit a.txt.
                    note: Kept it short.
                    edited: a.txt +1 −1
open             2. Edit b.txt.
open             3. Check it.

${FILES}`;

/** An extension that writes the summary, so that no reply of the script goes to it. */
const OWN_SUMMARY = `pi.on("session_before_compact", ({ preparation: { firstKeptEntryId, tokensBefore } }) =>
      ({ compaction: { summary: "A summary.", firstKeptEntryId, tokensBefore } }));`;

function withRepository(world: World) {
  for (const name of ["a.txt", "b.txt", "dirty.txt"]) world.write(name, "old\n");
  shell(world.project, "git init; git add .; git commit -m first; echo mine > dirty.txt; echo mine > untracked.txt");
  return world;
}

async function planned(world: World) {
  const pi = await world.rpc();
  world.reply(proposes(PLAN));
  await pi.turn("/plan greet");
  return pi;
}

const OURS = "plan-review";
/** The series of checkpoints that the project's git folder holds. */
const series = (world: World) => {
  const shelf = join(world.project, ".git", OURS);
  return existsSync(shelf) ? readdirSync(shelf).filter((name) => /^g\w+$/.test(name)) : [];
};
const gitsOwnFiles = (world: World) =>
  fingerprintOf(join(world.project, ".git")).filter((file) => !file.startsWith(OURS));
const state = async (pi: RpcPi) => [await pi.command("/plan check"), pi.footer];

onHosts((createWorld, host) => {
  test("the footer and the check show what was done, through a crash, a commit, a compaction, a fork and /tree", async () => {
    const world = withRepository(await createWorld());
    const before = gitsOwnFiles(world);
    const first = await planned(world);
    world.reply(WORK, calls("plan_progress", { step: 7, status: "done" }), { text: "Done: 3 files changed." });
    await first.implement();
    expect(world.results.at(-1)).toBe(
      "The plan has no step 7. Its steps are:\n1. Edit a.txt. [done: Kept it short.]\n2. Edit b.txt.\n3. Check it.",
    );
    await first.notice(`${VERDICT}. See /plan check.`);
    const expected = [CHECK, "plan: 1/3 steps"];
    expect(await state(first)).toEqual(expected);
    expect(await first.command("/plan status")).toContain("1/3 steps");
    expect(gitsOwnFiles(world)).toEqual(before);
    await first.kill();

    expect((await world.headless("-c", "-p", "/plan check")).stderr).toContain(CHECK);
    const pi = await world.rpc("-c");
    world.reply(
      calls("bash", { command: "git add -A && git -c user.name=M -c user.email=m@example.com commit -m work" }),
    );
    await pi.turn("commit it");
    expect(shell(world.project, "git status --short")).toBe("");
    await pi.call("compact");
    expect(await state(pi)).toEqual(expected);
    world.reply({ calls: [report(2, "skipped")] });
    await pi.turn("skip the next");
    expect(world.sent().join()).toMatch(/may be finished already.*1\. Edit a\.txt\. \[done: Kept it short\.\]/s);
    expect(pi.footer).toBe("plan: 1/3 steps · 1 skipped");

    const idOf = (text: string) =>
      world.entries().find(({ message }) => JSON.stringify(message?.content)?.includes(text)).id;
    const [commit, skip] = [idOf("commit it"), idOf("skip the next")];
    const [original] = world.sessionFiles;
    await pi.call("fork", { entryId: skip });
    expect(await state(pi)).toEqual(expected);
    await pi.command(`/test-tree ${commit}`);
    expect(await state(pi)).toEqual(expected);

    await pi.command("/plan --done");
    expect(pi.footer).toBeUndefined();
    expect(await pi.command("/plan show")).toBe(PLAN);
    // The session that was forked still needs its checkpoints.
    await pi.call("switch_session", { sessionPath: original });
    expect(await pi.command("/plan check")).toContain(FILES);
    await pi.command("/plan --done");
    expect(series(world)).toEqual([]);
  });

  test("a fresh session has the plan, its history, the note and the chosen model, also behind an empty round", async () => {
    const world = withRepository(await createWorld());
    const pi = await world.rpc();
    world.reply(proposes(PLAN.replace("Check it", "Rest")), proposes(PLAN));
    await pi.turn("/plan greet");
    await pi.turn("no rest");
    world.reply(WORK);
    await pi.run(async () => {
      pi.post("prompt", { message: "/plan execute-fresh" });
      for (const choice of ["Add a note", "Be brief.", "Choose another model", "mock/m2", "Continue"])
        await pi.choose(choice);
      expect((await pi.choose("Approve")).title).toMatch(/mock\/m2.*Your note: Be brief\./s);
    });
    expect(world.requests.at(-1)?.model).toBe("m2");
    expect(world.sent()[1]).toContain(`${PLAN}
</approved_plan>

Notes that come with the approval:

Be brief.

The plan's steps:
1. Edit a.txt.
2. Edit b.txt.
3. Check it.

Finish every step, then run the plan's verification, and report every departure from the plan. Where the notes and the plan differ, the notes win. Call plan_progress`);

    expect(await pi.command("/plan")).toBe(await pi.command("/plan check"));
    await pi.turn("/plan another thing");
    expect(await pi.command("/plan show")).toBe(PLAN);
    expect(await pi.command("/plan copy")).toBe(PLAN);
    expect(await pi.command("/plan diff")).toContain("-3. Rest.\n+3. Check it.");
    expect(await pi.command("/plan --save PLAN.md")).toBe("Saved revision 2 to PLAN.md.");
    expect(await pi.command("/plan implement")).toContain("There is no new plan yet");
    await pi.command("/plan --exit");
    expect(await state(pi)).toEqual([CHECK.replace("revision 1", "revision 2"), "plan: 1/3 steps"]);
  });

  test("an amendment shuts the gate and needs a new approval, and the work so far still counts", async () => {
    const world = withRepository(await createWorld());
    const pi = await planned(world);
    world.reply(WORK);
    await pi.implement();
    const edits = [{ oldText: "1. Edit `a.txt`.\n2. Edit `b.txt`.", newText: "1. Add `stray.txt`.\n2. Edit `a.txt`." }];
    world.reply(calls("write", { path: "b.txt", content: "early" }), calls("revise_plan", { edits }));
    await pi.turn("/plan --amend keep the stray file");
    expect([world.read("b.txt"), pi.footer]).toEqual(["old\n", "plan: ready · revision 2"]);
    expect(world.sent().join()).toMatch(/Revision 1 was approved.*1\. Edit a\.txt\. \[done/s);
    expect(await pi.command("/plan --exit")).toContain(
      "the approved revision 1 stands. /plan amend brings revision 2 back",
    );
    expect(await state(pi)).toEqual([CHECK, "plan: 1/3 steps"]);

    await pi.command("/plan amend");
    await pi.implement();
    expect(world.sent().join()).toContain(
      "1. Add stray.txt.\n2. Edit a.txt. [done: Kept it short.]\n3. Check it.\n\nFinish every step that is not yet",
    );
    expect(await pi.command("/plan check")).toMatch(
      /approval:\nchanged +a\.txt \(modified\)\nchanged +stray\.txt \(added\)$/,
    );
    expectAppendOnly(world.requests);

    world.reply(proposes("# Plan: other\n\nNo steps."));
    await pi.turn("/plan something else");
    const [earlier] = series(world);
    await pi.implement();
    await until(() => series(world).length === 1 && series(world)[0] !== earlier);
    expect(pi.footer).toBe("plan: approved");
  });

  test("a part of a step does not finish it, and the footer says what follows the last step", async () => {
    const world = await createWorld();
    const pi = await planned(world);
    world.reply({ calls: [report(1, "in_progress"), report(2.1, "done"), report(1, "blocked")] });
    await pi.implement();
    expect(world.results.slice(0, 2)).toEqual([
      "Step 1 is started. Open steps: 1-3.",
      expect.stringMatching(/^The plan has no step 2\.1\. Its steps are/),
    ]);
    await pi.notice("Step 1 blocked · steps 2–3 open");
    world.reply({ calls: [1, 2, 3].map((step) => report(step, "completed")) });
    await pi.turn("go on");
    expect(pi.statuses).toEqual({ "plan-review-progress": "plan: 3/3 steps · 2 doubtful · /plan to review it" });
  });

  test("the model is told when an amendment follows a new round, and the other way round", async () => {
    const world = await createWorld();
    const pi = await planned(world);
    await pi.implement();
    for (const message of ["/plan another thing", "/plan amend shorter", "/plan a third thing"]) {
      await pi.turn(message);
      expect(Object.keys(pi.statuses)).toEqual(["plan-review"]);
      await pi.command("/plan --exit");
    }
    const contracts = world.sent().filter((text) => text.includes("<plan_mode_contract"));
    expect(contracts.slice(2).map((text) => /^[^.]*amend the approved plan/.test(text))).toEqual([false, true, false]);
  });

  test("a model that never reports still gets a check, and is spoken of once", async () => {
    const world = withRepository(await createWorld());
    const pi = await planned(world);
    world.reply({ calls: WORK.calls.filter(({ name }) => name !== "plan_progress") });
    await pi.implement();
    await pi.notice("1 file not in the plan");
    const check = await pi.command("/plan check");
    expect(check).toContain("Steps, judging by their files:\ndone             1. Edit a.txt.");
    expect(check).toContain(FILES);
    world.reply(calls("write", { path: "other.txt", content: "" }));
    await pi.turn("something else");
    await pi.command("/plan check");
    expect(pi.notices.filter((text) => text.includes("See /plan check"))).toEqual([
      "Step 1 done, judging by the files · not verified · 1 file not in the plan (stray.txt) · 1 file not touched (b.txt). See /plan check.",
    ]);
    expect(world.sent().filter((text) => text.includes("plan_progress"))).toHaveLength(1);
  });

  test("with progress off there is no tool, footer or snapshot", async () => {
    const world = await createWorld();
    world.settings({ progress: false });
    const pi = await planned(world);
    expect(await pi.command("/plan implement 1")).toContain("approved only as a whole");
    await pi.implement();
    expect(JSON.stringify(world.requests)).not.toContain("plan_progress");
    expect(await state(pi)).toEqual([expect.stringContaining('"progress" is off'), undefined]);
    expect(readdirSync(world.agentDir)).not.toContain("plan-review-snapshots");
  });

  test("an approval during a compaction waits for it", async () => {
    const world = await createWorld();
    const pi = await planned(world);
    await pi.turn("a question");
    let finish = () => {};
    world.reply({ text: "A summary.", until: new Promise<void>((resolve) => (finish = resolve)) });
    const asked = world.requests.length;
    pi.post("compact");
    await until(() => world.requests.length > asked);
    await pi.approve();
    await pi.notice("once Pi has finished compacting");
    await pi.run(finish);
    expect(pi.footer).toBe("plan: 0/3 steps reported");
    expect(world.sent().slice(1).join()).toMatch(/^The conversation history.*Implement the plan/s);
    expect(world.sent().filter((text) => text.includes(PLAN))).toHaveLength(1);
  });

  test("a compaction that fails does not strand the approval", async () => {
    const world = await createWorld();
    world.extension('pi.on("session_before_compact", () => ({ cancel: true }));');
    const pi = await planned(world);
    await pi.turn("a question");
    await expect(pi.call("compact")).rejects.toThrow("cancelled");
    if (host !== LATEST_PI) {
      await pi.approve();
      await pi.notice("If that fails, /plan retry sends it.");
    }
    await pi.implement(host === LATEST_PI ? "implement" : "retry");
    expect(world.sent().filter((text) => text.startsWith("Implement the plan."))).toHaveLength(1);
  });

  test("when Pi compacts at every chance, each request has the plan once, and no turn is added", async () => {
    const world = await createWorld();
    world.piSettings({ compaction: { keepRecentTokens: 1, reserveTokens: 200_000 } });
    world.extension(OWN_SUMMARY);
    const pi = await planned(world);
    world.reply({ calls: [report(1, "done")] }, { calls: [report(2, "started")] });
    await pi.implement();
    await pi.turn("go on");
    const requests = world.requests.slice(1).map((request) => JSON.stringify(request));
    expect(requests.map((request) => request.match(/<approved_plan|mode=\\"normal/g)?.length)).toEqual([2, 2, 2, 2]);
    expect(requests.at(-1)).toContain("may be finished already");
  });

  test("a compaction in the middle of the work stores the plan once, for the very next request", async () => {
    const world = await createWorld();
    world.extension(OWN_SUMMARY);
    const pi = await planned(world);
    world.reply(
      { calls: [report(1, "done")] },
      { calls: [report(2, "started")] },
      { end: "overflow" },
      { calls: [report(2, "done")] },
      { text: "Stopping." },
    );
    await pi.approve();
    await pi.waitFor(
      ({ type, message }) => type === "message_end" && JSON.stringify(message).includes("Stopping."),
      "the end",
    );
    await pi.notice("step 3 open");
    await pi.kill();
    await (await world.rpc("-c")).turn("after a resume");
    const after = world.requests.filter((request) => JSON.stringify(request).includes("A summary."));
    expect(after).toHaveLength(3);
    for (const request of after)
      expect(JSON.stringify(request).match(/<approved_plan|mode=\\"normal/g)).toHaveLength(2);
    expectAppendOnly(after);
  });

  test("a plan without steps points to its check once built, and is not offered again once closed", async () => {
    const world = withRepository(await createWorld());
    const pi = await world.rpc();
    world.reply(proposes("# Plan: greet\n\nEdit `a.txt`."), calls("write", { path: "a.txt", content: "new\n" }));
    await pi.turn("/plan greet");
    await pi.implement();
    await pi.notice("1 file changed");
    expect(pi.footer).toBe("plan: approved · /plan to review it");
    await pi.command("/plan --done");
    expect(await pi.command("/plan")).toMatch(/Describe the task\.$/);
  });

  test("in the terminal: the handoff, a comment on a changed line, the remaining steps, and done", async () => {
    const world = withRepository(await createWorld());
    const pi = await world.reviewing(PLAN, [], { rows: 40 });
    world.reply(WORK);
    await pi.approve();
    await pi.see(/steps 2–3 open .* plan: 1\/3 steps/);
    if (host === LATEST_PI) expect(pi.raw).toMatch(/Implement the plan: greet \(revision 1\)/);
    await pi.submit("/plan check");
    await pi.seeReady(/❯ ! stray\.txt/);
    await pi.press(KEY.enter, "+ stray");
    await pi.press(`jcRemove it.${KEY.save}`, "not sent");
    await pi.press("q", "r remaining");
    world.reply({ text: "Comment 1: It is a sample.\n\nWill do." });
    await pi.press(`r${KEY.save}`, "Will do.");
    expect(world.sent().at(-1)).toMatch(
      /line 1 of stray\.txt, in the diff of the work:\n> \+stray\n\nRemove it\.\n\nSteps 2, 3 of the plan are not/,
    );
    await pi.submit("/plan check");
    await pi.seeReady(/stray\.txt .* 1 comment · new reply.*D done/);
    await pi.press("D", /Close the plan\?.*1 file not in the plan/);
    await pi.press(KEY.down + KEY.enter, "The plan is closed.");
    await pi.seeNo("1/3 steps\n");
  });
});
