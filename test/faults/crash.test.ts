import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { until } from "../support/until.js";
import { calls, PLAN, proposes, REVISED } from "../support/world.js";
import { expectGateShut, expectImplements, meddler, plansHandedOver, resume, startStreaming } from "./helpers.js";

onHosts((createWorld) => {
  test("kill -9 while a plan streams, when it is ready, and at either step keeps the plan unapproved", async () => {
    const world = await createWorld();
    let pi = await world.ready();
    const crash = async (footer: string, plan: string) => {
      await pi.kill();
      pi = await resume(world);
      expect(pi.footer).toBe(footer);
      expect(await pi.command("/plan show")).toBe(plan);
      expect(await pi.command("/plan retry")).toBe("No approval is waiting to start.");
    };

    world.reply({ ...proposes(REVISED), end: "hang" });
    await startStreaming(pi, "in French");
    await crash("plan: planning · revision 1", PLAN);

    world.reply(proposes(REVISED));
    await pi.turn("in French");
    await crash("plan: ready · revision 2", REVISED);

    pi.post("prompt", { message: "/plan implement" });
    expect((await pi.dialog()).title).toContain("Step 1 of 2");
    await crash("plan: ready · revision 2", REVISED);

    pi.post("prompt", { message: "/plan implement" });
    await pi.choose("Continue");
    expect((await pi.dialog()).title).toContain("Step 2 of 2");
    await crash("plan: ready · revision 2", REVISED);
    await expectGateShut(world, pi);
  });

  test("kill -9 during the very first reply leaves nothing that a resume would run", async () => {
    const world = await createWorld();
    const first = await world.rpc();
    world.reply({ ...proposes(PLAN), end: "hang" });
    await startStreaming(first, "/plan add a greeting");
    await first.kill();

    const pi = await world.rpc("-c");
    // The early host writes no session file before a reply has ended, and so starts afresh.
    expect(await pi.command("/plan status")).toContain(world.sessionFiles.length > 0 ? "planning" : "off");
    expect(await pi.command("/plan implement")).toMatch(/no plan yet|is off/);
    expect(world.requests).toHaveLength(1);
  });

  test("a handoff that was approved but not started waits for cancel-handoff or retry, and runs once", async () => {
    const world = await createWorld();
    const other = meddler(world);
    let pi = await world.ready();
    const crashBeforeStart = async () => {
      other.will("hold");
      await pi.approve();
      await other.acted();
      await pi.kill();
      pi = await resume(world);
      await pi.notice(/not started.*\/plan retry.*\/plan continue/);
      expect(pi.footer).toBe("plan: handoff_pending · revision 1");
    };

    await crashBeforeStart();
    await pi.command("/plan cancel-handoff");
    expect(pi.footer).toBe("plan: ready · revision 1");

    await crashBeforeStart();
    expect(world.requests).toHaveLength(1);
    world.reply({ text: "Starting.", end: "hang" });
    await pi.approve("retry");
    await until(() => world.requests.length === 2 && pi.footer === "plan: 0/2 steps reported");
    expect(plansHandedOver(world)).toEqual([PLAN]);

    await pi.kill();
    pi = await resume(world);
    expect(pi.footer).toBe("plan: 0/2 steps reported");
    expect(await pi.command("/plan retry")).toBe("No approval is waiting to start.");
    expect(await pi.command("/plan show")).toBe(PLAN);
  });

  test("kill -9 during the work, an amendment and its handoff keeps the progress, and a closed plan stays closed", async () => {
    const world = await createWorld();
    const other = meddler(world);
    let pi = await world.ready();
    const crash = async () => {
      await pi.kill();
      pi = await resume(world);
      return pi.footer;
    };

    world.reply(calls("plan_progress", { step: 2, status: "done" }), { text: "Going on.", end: "hang" });
    await pi.approve();
    await until(() => world.requests.length === 3);
    expect(await crash()).toBe("plan: 1/2 steps");

    world.reply(proposes(REVISED));
    await pi.turn("/plan --amend in French");
    expect(await crash()).toBe("plan: ready · revision 2");
    await expectGateShut(world, pi);

    other.will("hold");
    await pi.approve();
    await other.acted();
    expect(await crash()).toBe("plan: handoff_pending · revision 2");
    await expectImplements(world, pi, REVISED, "retry");
    expect(pi.footer).toBe("plan: 1/2 steps");

    await pi.command("/plan --done");
    expect(await crash()).toBeUndefined();
    expect(await pi.command("/plan check")).toContain("is closed");
    expect(await pi.command("/plan show")).toBe(REVISED);
  });

  test("kill -9 on the way to a fresh session leaves the source pending, and retry goes to a fresh one", async () => {
    const world = await createWorld();
    const other = meddler(world);
    const first = await world.ready();
    const [source] = world.sessionFiles;
    other.will("hold");
    await first.approve("execute-fresh");
    await other.acted();
    await first.kill();

    const pi = await resume(world, source);
    expect(pi.footer).toBe("plan: handoff_pending · revision 1");
    await expectImplements(world, pi, PLAN, "retry");
    expect((await pi.call("get_state")).sessionFile).not.toBe(source);
    await pi.call("switch_session", { sessionPath: source });
    await pi.notice("Revision 1 is being built in a fresh session");
  });
});
