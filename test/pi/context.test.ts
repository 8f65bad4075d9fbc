import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { expectAppendOnly } from "../support/requests.js";
import { KEY } from "../support/terminal.js";
import { calls, PLAN, proposes, REVISED, type World, writes } from "../support/world.js";

const placesOf = (world: World, text: string) =>
  world.sent().flatMap((message, index) => (message.includes(text) ? index : []));

onHosts((createWorld) => {
  test("from normal through planning and approval to normal, each request starts with the one before", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    world.reply({ text: "Hi." }, calls("bash", { command: "ls" }), proposes(PLAN), proposes(REVISED), writes());
    for (const message of ["hello", "/plan greet", "in French"]) await pi.turn(message);
    await pi.implement();
    await pi.turn("thanks");

    expect(world.requests).toHaveLength(7);
    expectAppendOnly(world.requests);
    expect(world.sent().flatMap((text) => /^<plan_mode_contract .*mode="(\w+)"/.exec(text)?.[1] ?? [])).toEqual([
      "planning",
      "normal",
    ]);
  });

  test("after compaction in planning the model has the contract and the exact plan, once, and for good", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    await pi.turn("a question");
    await pi.turn("another");
    await pi.call("compact");
    const from = world.requests.length;
    await pi.turn("and now?");
    expect(world.sent().slice(-3)).toEqual([
      expect.stringContaining('mode="planning"'),
      expect.stringMatching(/unapproved data.*Check it twice/s),
      "and now?",
    ]);

    await pi.command("/test-reload");
    world.reply(proposes(REVISED));
    await pi.turn("in French");
    await pi.turn("thanks");
    for (const text of [PLAN, REVISED, 'mode="planning"']) expect(placesOf(world, text)).toHaveLength(1);
    await pi.implement();
    expectAppendOnly(world.requests.slice(from));
  });

  test.each([
    ["clear-on-start", 0, 0],
    ["clear-after-first-run", 1, 0],
    ["keep", 1, 1],
    ["until-done", 1, 1],
  ])(
    "with retention %s, compaction leaves %i plan in an unfinished first run and %i after it",
    async (retention, during, after) => {
      const world = await createWorld();
      world.settings({ retention });
      const first = await world.ready();
      world.reply(
        calls("bash", { command: "true" }),
        calls("bash", { command: "echo WAITING; while kill -0 $PPID; do sleep 0.1; done" }),
      );
      await first.approve();
      await first.waitFor(
        ({ partialResult }) => JSON.stringify(partialResult)?.includes("WAITING"),
        "the implementation to be under way",
      );
      await first.kill();

      const pi = await world.rpc("-c");
      await pi.call("compact");
      await pi.turn("go on");
      expect(placesOf(world, PLAN)).toHaveLength(during);
      const place = placesOf(world, PLAN);
      await pi.turn("and then?");
      expect(placesOf(world, PLAN)).toEqual(place);
      await pi.call("compact");
      await pi.turn("later");
      expect(placesOf(world, PLAN)).toHaveLength(after);
      await pi.command("/plan --exit");
      await pi.call("compact");
      await pi.turn("something else");
      expect(placesOf(world, PLAN)).toEqual([]);
    },
  );

  test("a person's edit reaches the model once, as a diff with the next message", async () => {
    const world = await createWorld();
    const pi = await world.reviewing();
    await pi.press(`Ge${KEY.end} Thrice.${KEY.save}`, "Saved as revision 2");
    await pi.press("q", "plan: ready");
    world.reply({ text: "First answer." }, { text: "Second answer." });
    await pi.submit("is that wise?", "First answer.");
    await pi.see("plan: ready");
    await pi.submit("sure?", "Second answer.");
    expect(placesOf(world, "\n-2. Check it twice.\n+2. Check it twice. Thrice.\n")).toHaveLength(1);
    expect(placesOf(world, PLAN)).toHaveLength(1);
    expectAppendOnly(world.requests);
  });

  test("lean context sends superseded plans as one line, and leaves the session whole", async () => {
    const world = await createWorld();
    world.settings({ context: "lean" });
    const pi = await world.ready();
    const longer = `${REVISED}\n3. Rest.`;
    world.reply(calls("plan_mode_complete", { plan: REVISED }), proposes(longer));
    for (const message of ["in French", "and rest", "thanks"]) await pi.turn(message);
    const outbound = JSON.stringify(world.requests.at(-1));
    expect(outbound.match(/Check it twice/g)).toHaveLength(1);
    expect(outbound.match(/Revision \d of the plan is left out/g)).toHaveLength(2);
    expect(placesOf(world, longer)).toHaveLength(1);
    expect(JSON.stringify(world.entries())).not.toContain("is left out here");
  });

  test("a turn that another extension starts gets the contract too", async () => {
    const world = await createWorld();
    world.extension(
      `pi.registerCommand("nudge", { handler: async () => pi.sendMessage({ customType: "nudge", content: "go", display: true }, { triggerTurn: true }) });`,
    );
    const pi = await world.rpc("--plan");
    await pi.turn("/nudge");
    await pi.turn("hello");
    expect(placesOf(world, 'mode="planning"')).toHaveLength(1);
    expectAppendOnly(world.requests);
  });

  test("after an edit and an exit, the model has the edited plan", async () => {
    const world = await createWorld();
    const pi = await world.reviewing();
    await pi.press(`Ge${KEY.end} Thrice.${KEY.save}`, "Saved as revision 2");
    await pi.press("q", "plan: ready");
    await pi.submit("/plan --exit", "Plan Mode is off");
    await pi.submit("do it", "Done.");
    expect(placesOf(world, `${PLAN} Thrice.`)).toHaveLength(1);
  });
});
