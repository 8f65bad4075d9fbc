import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { PLAN, proposes, writes } from "../support/world.js";

onHosts((createWorld, host) => {
  test("a fresh session gets the plan and none of the talk, can write, and does not plan again under --plan", async () => {
    const world = await createWorld();
    world.settings({ implementModel: "mock/m2" });
    const pi = await world.ready("--plan");
    const [source] = world.sessionFiles;
    world.reply(writes());
    await pi.implement("execute-fresh");

    expect(world.sent(1).slice(1)).toEqual([
      expect.stringContaining(`\n${PLAN}\n`),
      expect.stringContaining('mode="normal"'),
    ]);
    expect([world.requests[1].model, world.read("hello.txt")]).toEqual(["m2", "hello\n"]);
    expect(world.entries()[0].parentSession).toBe(source);
    expect(await pi.command("/plan status")).toContain("Plan Mode: off · revision 1");

    await pi.call("switch_session", { sessionPath: source });
    await pi.notice("Revision 1 is being built in a fresh session");
    expect(await pi.command("/plan show")).toBe(PLAN);
  });

  test("with no key for the implementation model, nothing starts and the source keeps its plan", async () => {
    const world = await createWorld();
    world.extension(`pi.registerCommand("any-model", { handler: async (_, ctx) => {
      const { provider, id } = ctx.modelRegistry.getAll().find((model) => model.provider === "anthropic");
      ctx.ui.notify(provider + "/" + id);
    } });`);
    const pi = await world.rpc();
    world.settings({ implementModel: await pi.command("/any-model") });
    world.reply(proposes(PLAN));
    await pi.turn("/plan greet");
    expect(await pi.command("/plan execute-fresh")).toContain("There is no API key for anthropic/");
    expect([pi.footer, world.sessionFiles.length]).toEqual(["plan: ready · revision 1", 1]);
  });

  test("from a review that opened by itself, a fresh session is approved there or through the composer", async () => {
    const world = await createWorld();
    const pi = await world.tui(["--plan"]);
    world.reply(proposes(PLAN), writes());
    await pi.submit("greet");
    await pi.seeReady("a approve");
    await pi.press("a", "Step 1 of 2");
    await pi.press(KEY.down + KEY.enter);
    if (!host.isLatest) {
      await pi.see("only from a command");
      await pi.press(KEY.enter);
      await pi.seeReady("❯ In a fresh session");
      await pi.press(KEY.enter);
    }
    await pi.seeReady("Step 2 of 2");
    await pi.press(KEY.down + KEY.enter, "Done.");
    expect([world.read("hello.txt"), world.sessionFiles.length]).toEqual(["hello\n", 2]);
  });

  test("planning's model and thinking level are undone after kill -9, and Pi's own settings never change", async () => {
    const world = await createWorld();
    world.piSettings({ defaultThinkingLevel: "low" });
    world.settings({ planModel: "mock/m2", thinkingLevel: "high" });
    const piSettings = () => readFileSync(join(world.agentDir, "settings.json"), "utf8");
    const original = piSettings();
    const first = await world.ready();
    expect(world.requests[0]).toMatchObject({ model: "m2", reasoning_effort: "high" });
    await first.kill();
    expect(piSettings()).toBe(original);

    const pi = await world.rpc("-c");
    await pi.command("/plan --exit");
    await pi.turn("hello");
    expect(world.requests.at(-1)).toMatchObject({ model: "m1", reasoning_effort: "low" });
    expect(piSettings()).toBe(original);
  });

  test("the thinking level max gives the highest that Pi and the model have", async () => {
    const world = await createWorld();
    world.settings({ thinkingLevel: "max" });
    const path = join(world.agentDir, "models.json");
    const levels = '"reasoning":true,"thinkingLevelMap":{"xhigh":"xhigh","max":"max"}';
    writeFileSync(path, readFileSync(path, "utf8").replace('"reasoning":true', levels));
    const { stderr } = await world.headless("-p", "/plan look");
    expect([world.requests[0], stderr]).toMatchObject([
      { reasoning_effort: world.host.isLatest ? "max" : "xhigh" },
      "",
    ]);
  });

  test("implementModel takes over on approval, and gives way again when the handoff is cancelled", async () => {
    const world = await createWorld();
    world.settings({ implementModel: "mock/m2" });
    world.extension(`pi.on("input", ({ text }) => text.startsWith("Implement") ? { action: "handled" } : undefined);`);
    const pi = await world.ready();
    const model = async () => (await pi.call("get_state")).model.id;
    await pi.approve();
    await until(async () => (await model()) === "m2");
    await pi.command("/plan cancel-handoff");
    expect(await model()).toBe("m1");
  });
});
