import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { until } from "../support/until.js";
import { calls, PLAN, proposes, REVISED, writes } from "../support/world.js";

onHosts((createWorld) => {
  test("a session that never plans gets our six tools and nothing else", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    world.reply(proposes(PLAN));
    await pi.turn("hello");
    expect(await pi.command("/plan status")).toContain("Plan Mode: off · no plan yet");

    expect(world.sent().slice(1)).toEqual(["hello"]);
    expect(JSON.stringify(world.entries())).not.toContain("pi-plan-review");
    const ours = world.requests[0].tools?.filter((tool) => tool.function.name.includes("plan"));
    expect(ours).toHaveLength(6);
    expect(JSON.stringify(ours).length).toBeLessThanOrEqual(3600);
  });

  test("verbs work bare and as flags, a task may start with one, and an unknown flag is never sent", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    expect(await pi.command("/plan --frobnicate now")).toContain("no flag --frobnicate");
    expect(await pi.command("/plan -h")).toContain("/plan open [file]");
    expect(await pi.command("/plan implement")).toContain("Plan Mode is off");
    expect(await pi.command("/plan")).toContain("Plan Mode is on");
    expect(await pi.command("/plan")).toContain("planning · no plan yet");
    expect(world.requests).toEqual([]);

    world.reply(proposes(PLAN), proposes(REVISED));
    await pi.turn("/plan save button is broken");
    expect(world.sent()).toContain("save button is broken");
    expect(await pi.command("/plan --status")).toMatch(/ready · revision 1\nFile: not saved\nPolicy: guarded/);
    await pi.command("/plan save docs/fix.md");
    expect(world.read("docs/fix.md")).toBe(PLAN);
    pi.post("prompt", { message: "/plan save drafts" });
    await pi.choose("Save the plan as drafts");
    await pi.notice("Saved revision 1 to drafts");
    await pi.command("/plan continue");
    expect(pi.footer).toBe("plan: planning · revision 1");
    await pi.turn("/plan --continue in French");
    expect(await pi.command("/plan show")).toBe(REVISED);
    expect(await pi.command("/plan --diff 2 1")).toContain("-1. Write `hello.txt` in French.\n+1. Write `hello.txt`.");
    expect(await pi.command("/plan --diff 1 9")).toContain("no revision 9");
    await pi.turn("/plan finalize");
    expect(world.sent().at(-1)).toContain("Finish the plan now");
  });

  test("an aborted, cut-off, unclosed or oversize plan makes no revision, and says why", async () => {
    const world = await createWorld();
    world.settings({ maxPlanBytes: 100 });
    const pi = await world.rpc("--plan");
    const failures = {
      "cut off": { ...proposes(PLAN), end: "length" as const },
      "never closed": { text: `<proposed_plan>\n${PLAN}` },
      "128 bytes, over the limit of 100 bytes": proposes(PLAN.repeat(2)),
    };
    for (const [cause, reply] of Object.entries(failures)) {
      world.reply(reply);
      await pi.turn("plan it");
      expect(pi.notices.at(-1)).toContain(cause);
    }
    world.reply({ ...proposes(PLAN), end: "hang" });
    const from = pi.events.length;
    await pi.run(async () => {
      await pi.call("prompt", { message: "again" });
      await until(() => JSON.stringify(pi.events.slice(from)).includes('</proposed_plan>"'));
      await pi.call("abort");
    });
    expect(pi.notices.at(-1)).toContain("aborted");
    expect(pi.footer).toBe("plan: planning");
  });

  test("RPC approval shows the plan, then two dialogs that name the digest and start on Cancel", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    const digest = world
      .records()
      .find(({ type }) => type === "revised")
      .digest.slice(0, 12);
    pi.post("prompt", { message: "/plan implement" });
    const dialogs = [await pi.choose("Continue"), await pi.choose("Cancel")];
    expect(pi.notices).toContain(PLAN);
    for (const { title, options } of dialogs) expect([title.includes(digest), options[0]]).toEqual([true, "Cancel"]);
    // A client may choose by position, so later choices go after the first release's.
    expect(dialogs.map(({ options }) => options)).toEqual([
      [
        "Cancel",
        "Continue",
        "Add a note",
        "Choose another model",
        "Choose how far to build",
        "List the steps, files and commands",
      ],
      ["Cancel", "Approve"],
    ]);
    expect(await pi.command("/plan status")).toContain("ready");
    expect(pi.statuses).toEqual({ "plan-review": "plan: ready · revision 1" });

    world.reply(writes());
    await pi.implement();
    expect(world.read("hello.txt")).toBe("hello\n");
    expect(pi.statuses).toEqual({ "plan-review-progress": "plan: 0/2 steps reported · /plan to review it" });
    expect(await pi.command("/plan show")).toBe(PLAN);
  });

  test("leaving keeps the round, a bare /plan restores it, and a task starts one without it", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    pi.post("prompt", { message: "/plan exit" });
    expect((await pi.choose("Exit without")).options).toEqual([
      "Exit without saving",
      "Save and exit",
      "Preview",
      "Continue planning",
    ]);
    await pi.notice("nothing was implemented");
    await pi.command("/plan");
    expect(pi.footer).toBe("plan: ready · revision 1");

    await pi.command("/plan --exit");
    await pi.turn("/plan something else");
    expect(await pi.command("/plan show")).toBe("There is no plan yet.");
    world.reply(proposes(REVISED));
    await pi.turn("go on");
    expect(await pi.command("/plan diff")).toContain("Revision 1 is the first");
  });

  test("exiting in the middle of a run ends that run before the gate opens", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    let release = () => {};
    world.reply({ ...writes(), until: new Promise<void>((resolve) => (release = resolve)) });
    await pi.run(async () => {
      await pi.call("prompt", { message: "think again" });
      await until(() => world.requests.length === 2);
      await pi.command("/plan --exit");
      release();
    });
    expect([pi.footer, world.read("hello.txt")]).toEqual([undefined, undefined]);
  });

  test("print mode prints the plan by either route, saves it, and never implements", async () => {
    const world = await createWorld();
    world.reply(proposes(PLAN), calls("plan_mode_complete", { plan: REVISED }), proposes(PLAN));
    expect(await world.headless("-p", "/plan greet")).toMatchObject({ stdout: expect.stringContaining(PLAN), code: 0 });
    expect(await world.headless("-p", "/plan greet")).toMatchObject({ stdout: `${REVISED}\n`, code: 0 });
    expect(await world.headless("--plan", "-p", "greet", "/plan --save PLAN.md")).toMatchObject({ code: 0 });
    expect(world.read("PLAN.md")).toBe(PLAN);

    expect(await world.headless("-c", "-p", "/plan implement")).toMatchObject({
      stderr: expect.stringContaining("Only a person"),
      code: 1,
    });
    const { stdout, stderr } = await world.headless("-c", "--mode", "json", "/plan implement", "/plan exit");
    expect(stderr).toMatch(/Only a person.*\nPlan Mode is off/);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).type),
    ).toContain("session");
    expect(world.requests).toHaveLength(3);
  });

  test("a queued planning message never runs with the gate open", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    world.reply({ end: "hang" });
    await pi.call("prompt", { message: "think again" });
    await until(() => world.requests.length === 2);
    await pi.command("/plan also cover the README");
    await until(async () => (await pi.call("get_state")).pendingMessageCount === 1);
    expect(await pi.command("/plan --exit")).toContain("still queued");
    await pi.turn("go on");
    expect(await pi.command("/plan --exit")).toContain("Plan Mode is off");
  });
});
