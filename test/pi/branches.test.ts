import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import type { RpcPi } from "../support/rpc.js";
import { KEY } from "../support/terminal.js";
import { PLAN, proposes, REVISED, type World } from "../support/world.js";

const phaseOf = async (pi: RpcPi) => /Plan Mode: (\w+(?: · revision \d)?)/.exec(await pi.command("/plan status"))?.[1];
const entryWith = (world: World, role: string, text: string, file?: string) =>
  world.entries(file).find(({ message }) => message?.role === role && JSON.stringify(message.content).includes(text))
    .id;

const PHASES: Record<string, (pi: RpcPi) => Promise<unknown>> = {
  "planning · revision 1": (pi) => pi.command("/plan continue"),
  "ready · revision 1": async () => {},
  "handoff_pending · revision 1": async (pi) => {
    await pi.approve();
    await pi.waitFor(({ statusText }) => statusText?.includes("handoff_pending"), "the pending handoff");
  },
  "off · revision 1": (pi) => pi.command("/plan --exit"),
};

onHosts((createWorld) => {
  test.each(Object.keys(PHASES))("%s is restored after reload, clone and resume", async (phase) => {
    const world = await createWorld();
    world.extension(`pi.on("input", ({ text }) => text.startsWith("Implement") ? { action: "handled" } : undefined);`);
    const pi = await world.ready();
    await PHASES[phase](pi);
    await pi.command("/test-reload");
    expect(await phaseOf(pi)).toBe(phase);
    await pi.call("clone");
    expect(await phaseOf(pi)).toBe(phase);
    await pi.kill();
    expect(await phaseOf(await world.rpc("-c"))).toBe(phase);
    expect(world.requests).toHaveLength(1);
  });

  test("/tree and fork give the state as it was at that point, never an abandoned branch's", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    world.reply({ text: "Hi." }, proposes(PLAN), proposes(REVISED));
    for (const message of ["hello", "/plan greet", "in French"]) await pi.turn(message);
    await pi.implement();
    const file = world.sessionFiles[0];
    const points = [
      ["user", "Implement the plan", "handoff_pending · revision 2"],
      ["assistant", "Hi.", "off"],
      ["user", "in French", "ready · revision 1"],
      ["assistant", "in French", "ready · revision 2"],
      ["user", "greet", "planning"],
      ["assistant", "Done.", "off · revision 2"],
    ];
    for (const [role, text, phase] of points) {
      await pi.command(`/test-tree ${entryWith(world, role, text, file)}`);
      expect([text, await phaseOf(pi)]).toEqual([text, phase]);
    }

    const contract = world.entries(file).find(({ customType }) => customType === "pi-plan-review/contract");
    expect(await pi.command(`/test-tree ${contract.id}`)).toContain("hidden Plan Mode message");
    for (const [role, text, phase] of points.filter(([role]) => role === "user")) {
      await pi.call("fork", { entryId: entryWith(world, role, text, file) });
      expect([text, await phaseOf(pi)]).toEqual([text, phase]);
    }
  });

  test.each(["start", "/reload", "/clone", "/resume", "/tree"])(
    "the warning about a pending handoff outlasts Pi's redraw for %s, however late another extension makes it",
    async (way) => {
      const world = await createWorld();
      world.extension(
        `pi.on("input", ({ text }) => text.startsWith("Implement") ? { action: "handled" } : undefined);`,
      );
      const earlier = await world.ready();
      await PHASES["handoff_pending · revision 1"](earlier);
      const [file, leaf] = [world.sessionFiles[0], world.entries().at(-1).id];
      if (way === "/tree") {
        await earlier.command(`/test-tree ${entryWith(world, "assistant", "Here it is")}`);
        await earlier.command("/plan continue");
      }
      await earlier.kill();

      world.extension(
        `for (const event of ["session_start", "session_tree"]) pi.on(event, () => new Promise((resolve) => setTimeout(resolve, 50)));`,
      );
      const pi = await world.tui(way === "/resume" ? [] : ["-c"]);
      if (way === "/tree") await pi.submit(`/test-tree ${leaf}`, "Navigated");
      if (way === "/resume") await pi.submit(`/test-resume ${file}`, "Resumed session");
      if (way === "/reload") await pi.submit(way, "Reloaded");
      if (way === "/clone") await pi.submit(way, "Cloned");
      await pi.see(/<\/proposed_plan>.*was approved, but the work has not started/);
      await pi.submit("/plan cancel-handoff", /the work has not started.*The approval is withdrawn/);
      await pi.seeNo("approved, not started");
      expect(pi.text.match(/was approved, but/g)).toHaveLength(1);
    },
  );

  test("/tree says what it leaves of the person's work, and its label leads back to all of it", async () => {
    const world = await createWorld();
    const pi = await world.reviewing();
    await pi.press(`emine ${KEY.save}`, "Saved as revision 2");
    await pi.press(`cwhy so${KEY.save}fhalf a thought`, "half a thought");
    await pi.press(KEY.ctrlC, "plan: ready · revision 2");
    await pi.submit(`/test-tree ${entryWith(world, "assistant", "Here it is")}`, "plan: ready · revision 1");
    await pi.see("The branch you left keeps 1 saved edit, 1 unsent comment and 1 draft.");

    await pi.submit("/tree", "Session Tree");
    await pi.press("\x0c", "[labeled]");
    await pi.see("[your plan review]");
    await pi.press(KEY.enter, "No summary");
    await pi.press(KEY.enter, "plan: ready · revision 2");
    await pi.press(KEY.shortcut);
    await pi.seeReady("why so");
    await pi.press("f", "half a thought");
    const labels = world.entries().filter(({ type }) => type === "label");
    expect(labels.map(({ label }) => label)).toEqual(["your plan review", undefined]);
  });

  test("after two Pis have had one session open, a resume says where the other's comment is", async () => {
    const world = await createWorld();
    const first = await world.reviewing();
    const second = await world.rpc("-c");
    await first.press(`cfrom the first${KEY.save}`, "1 comment");
    await first.kill();
    await second.command("/plan continue");
    await second.kill();

    const pi = await world.tui(["-c"]);
    await pi.see(/Another branch keeps 1 unsent comment/);
    await pi.submit("/tree", "Session Tree");
    await pi.press("\x0c", "[your plan review]");
    await pi.press(KEY.enter, "No summary");
    await pi.press(KEY.enter, "plan: ready");
    await pi.press(KEY.shortcut);
    await pi.seeReady("from the first");
  });

  test("50 state changes store the plan once", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    for (let round = 0; round < 25; round++) {
      await pi.command("/plan --exit");
      await pi.command("/plan");
    }
    world.reply(proposes(REVISED), proposes(PLAN));
    await pi.turn("in French");
    await pi.turn("no, as before");
    expect(world.records().length).toBeGreaterThan(50);
    expect(world.records().filter(({ text }) => text === PLAN)).toHaveLength(1);
    expect(await pi.command("/plan diff")).toContain("--- revision 2\n+++ revision 3");
  });

  test("--plan enters once, and not again after a reload or a new session", async () => {
    const world = await createWorld();
    const pi = await world.rpc("--plan");
    expect(await phaseOf(pi)).toBe("planning");
    await pi.command("/plan --exit");
    await pi.command("/test-reload");
    expect(await phaseOf(pi)).toBe("off");
    await pi.call("new_session");
    expect(await phaseOf(pi)).toBe("off");
  });

  test("a fork at the very first message stays in Plan Mode", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    await pi.call("fork", { entryId: entryWith(world, "user", "add a greeting") });
    expect(await phaseOf(pi)).toBe("planning");
  });
});
