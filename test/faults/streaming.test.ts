import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { until } from "../support/until.js";
import { PLAN, proposes, REVISED, writes } from "../support/world.js";
import { expectGateShut, startStreaming } from "./helpers.js";

const BROKEN = { ...proposes("# Plan: cut short\n\n1. Never finished."), end: "broken" } as const;

onHosts((createWorld) => {
  test("a reply that fails, is cut off or is aborted makes no revision, and a retry makes one", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    world.reply(BROKEN, proposes(PLAN));
    pi.post("prompt", { message: "/plan add a greeting" });
    await pi.notice("Revision 1 is ready");
    await pi.notice("No revision was made: the provider failed");

    world.reply({ ...proposes(REVISED), end: "length" });
    await pi.turn("in French");
    await pi.notice("No revision was made: the reply was cut off");

    world.reply({ ...proposes(REVISED), end: "hang" });
    await pi.run(async () => {
      await startStreaming(pi, "in French");
      expect(await pi.command("/plan implement")).toContain("still working");
      await pi.call("abort");
    });
    await pi.notice("No revision was made: the reply was aborted");
    expect(pi.footer).toBe("plan: ready · revision 1");
    expect(await pi.command("/plan show")).toBe(PLAN);
    await expectGateShut(world, pi);
  });

  test("a message queued while a plan streams is answered with the gate shut, and the plan is announced once", async () => {
    const world = await createWorld();
    const pi = await world.rpc("--plan");
    for (const [index, [queue, plan]] of [["follow_up", PLAN] as const, ["steer", REVISED] as const].entries()) {
      let finish = () => {};
      world.reply({ ...proposes(plan), until: new Promise<void>((resolve) => (finish = resolve)) }, writes());
      await pi.run(async () => {
        await startStreaming(pi, "add a greeting");
        await pi.call(queue, { message: "Implement the plan." });
        finish();
      });
      expect(world.results[index]).toMatch(/^Plan mode:/);
      expect(pi.notices.filter((notice) => notice.includes(`Revision ${index + 1} is ready`))).toHaveLength(1);
      expect(await pi.command("/plan show")).toBe(plan);
    }
    expect(world.read("hello.txt")).toBeUndefined();
    pi.post("prompt", { message: "/plan implement" });
    expect((await pi.choose()).title).toContain("revision 2");
  });

  test("leaving while Pi waits to retry does not let the planning run go on with the gate open", async () => {
    const world = await createWorld();
    world.piSettings({ retry: { baseDelayMs: 1000 } });
    const pi = await world.ready();
    world.reply(BROKEN, writes());
    pi.post("prompt", { message: "in French" });
    await pi.waitFor(({ type }) => type === "auto_retry_start", "the wait for a retry");
    expect(await pi.command("/plan --exit")).toContain("Plan Mode is off");
    const { success } = await pi.waitFor(({ type }) => type === "auto_retry_end", "the end of the retry");
    await until(async () => !(await pi.call("get_state")).isStreaming);
    expect(world.read("hello.txt")).toBeUndefined();
    expect(success).toBe(false);
  });

  test("pi -p waits for a retry and prints its plan, and fails when the retries run out", async () => {
    const world = await createWorld();
    world.piSettings({ retry: { baseDelayMs: 20, maxRetries: 2 } });
    const revisions = () => world.records().flatMap(({ type, text }) => (type === "revised" ? text : []));
    world.reply(BROKEN, BROKEN, proposes(PLAN));
    const retried = await world.headless("-p", "/plan add a greeting");
    expect(retried).toMatchObject({ code: 0, stdout: expect.stringContaining(PLAN) });
    expect(revisions()).toEqual([PLAN]);

    world.reply(BROKEN, BROKEN, BROKEN);
    const failed = await world.headless("-c", "-p", "/plan in French");
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("No revision was made") });
    expect(world.requests).toHaveLength(6);
    expect(revisions()).toEqual([PLAN]);
  });
});
