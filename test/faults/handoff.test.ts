import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { until } from "../support/until.js";
import { PLAN, writes } from "../support/world.js";
import { expectGateShut, expectImplements, meddler } from "./helpers.js";

onHosts((createWorld) => {
  test("a handoff message that is swallowed, rewritten or replaced leaves the gate shut", async () => {
    const world = await createWorld();
    const other = meddler(world);
    const pi = await world.ready();

    other.will("swallow");
    await pi.approve();
    await pi.notice(/has not started the approved message.*\/plan retry/);
    expect(pi.footer).toBe("plan: handoff_pending · revision 1");
    expect(world.requests).toHaveLength(1);

    other.will("rewrite");
    world.reply(writes());
    await pi.implement("retry");
    await pi.notice(/rewritten on its way.*\/plan retry/);
    expect(pi.footer).toBe("plan: handoff_pending · revision 1");
    expect(world.read("hello.txt")).toBeUndefined();

    // The whole message, with a token that is on record, is still no approval when it comes a second time.
    const rewritten = world.sent().findLast((text) => text.startsWith("Implement the plan.")) ?? "";
    world.reply(writes());
    await pi.turn(rewritten.replace("never", "twice"));
    expect(world.read("hello.txt")).toBeUndefined();

    other.will("replace");
    world.reply(writes());
    await pi.implement("retry");
    expect(world.read("hello.txt")).toBeUndefined();
    expect(pi.footer).toBe("plan: ready · revision 1");
    await expectImplements(world, pi, PLAN);
  });

  test("when the message to a fresh session is swallowed or rewritten, the source keeps its plan", async () => {
    const world = await createWorld();
    const other = meddler(world);
    const pi = await world.ready();
    const [source] = world.sessionFiles;

    for (const [action, verb, cause] of [
      ["swallow", "execute-fresh", "Another extension took the message"],
      ["rewrite", "retry", "rewritten on its way"],
    ] as const) {
      if (action === "rewrite") world.reply(writes());
      other.will(action);
      await pi.approve(verb);
      await pi.notice(new RegExp(`The fresh session did not start.*${cause}`));
      await until(async () => (await pi.call("get_state")).sessionFile === source);
      expect(pi.footer).toBe("plan: handoff_pending · revision 1");
      expect(await pi.command("/plan show")).toBe(PLAN);
      expect(world.read("hello.txt")).toBeUndefined();
    }
    await expectGateShut(world, pi);
    expect(world.read("hello.txt")).toBeUndefined();
  });

  test("back from a fresh session that did not start, the screen says why and what to do", async () => {
    const world = await createWorld();
    const other = meddler(world);
    const pi = await world.reviewing();
    other.will("swallow");
    await pi.approve({ fresh: true });
    await pi.see(/<\/proposed_plan>.*did not start\. Another extension took the message\..*\/plan retry/);
  });
});
