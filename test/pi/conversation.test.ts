import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replay } from "../../src/core/records.js";
import { onHosts } from "../support/on-hosts.js";
import { expectAppendOnly } from "../support/requests.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { calls, PLAN, proposes, REVISED, type World } from "../support/world.js";

const steps = Array.from(
  { length: 200 },
  (_, index) => `${index + 1}. Move table ${index + 1} to the new schema, and check it.`,
);
const LONG_PLAN = `# Plan: migrate\n\n${steps.join("\n")}`;
const edits = (oldText: string, newText: string) => calls("revise_plan", { edits: [{ oldText, newText }] });
const roundOf = (world: World) => replay(world.records()).state.stage.round;
const timesSent = (world: World, text: string) => world.sent().filter((message) => message.includes(text)).length;
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

onHosts((createWorld) => {
  test("a one-line change costs under 5% of a 10 KiB plan, also after a restart, and is approved byte for byte", async () => {
    const world = await createWorld();
    const first = await world.rpc();
    world.reply(proposes(LONG_PLAN), edits("table 77 to", "the `users` table 🚚 to"));
    await first.turn("/plan migrate");
    await first.turn("Name table 77");
    expect(world.sent().at(-1)).toContain("is revision 1");
    expect([first.footer, world.requests.length]).toEqual(["plan: ready · revision 2", 2]);
    await first.kill();

    const pi = await world.rpc("-c");
    await pi.turn("ok");
    const [before, , after] = world.requests.map((request) => Buffer.byteLength(JSON.stringify(request)));
    const growth = after - before - Buffer.byteLength(JSON.stringify(proposes(LONG_PLAN).text));
    const [call, result] = world.requests[2].messages.slice(-3, -1);
    expect(LONG_PLAN.length).toBeGreaterThan(10 * 1024);
    expect(Buffer.byteLength(JSON.stringify([call, result]))).toBeLessThan(LONG_PLAN.length * 0.05);
    expect([result.role, growth < 1024]).toEqual(["tool", true]);

    await pi.implement();
    const edited = LONG_PLAN.replace("table 77 to", "the `users` table 🚚 to");
    expect(timesSent(world, `>\n${edited}\n</approved_plan>`)).toBe(1);
    expectAppendOnly(world.requests);
  });

  test("after a compaction the edited plan is put back once, and later edits and reloads leave it in place", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    world.reply(edits(".txt`.", ".txt` in French."));
    await pi.turn("in French");
    await pi.turn("good");
    await pi.call("compact");
    const from = world.requests.length;
    world.reply(edits("twice", "thrice"));
    await pi.turn("check more");
    await pi.command("/test-reload");
    await pi.turn("thanks");
    expect([timesSent(world, REVISED), timesSent(world, "<current_plan")]).toEqual([1, 1]);
    expectAppendOnly(world.requests.slice(from));
  });

  test("a reply to a comment brings the review back with no new revision, and the thread survives kill -9", async () => {
    const world = await createWorld();
    const first = await world.reviewing();
    world.reply({ text: "**Comment 1:** Once may be luck.\n\nThe disk is nearly full." });
    await first.press(`GcWhy twice?${KEY.save}`, "Why twice?");
    await first.press(`f${KEY.save}`);
    await until(() => roundOf(world)?.comments[0]?.replies.length === 1);
    await first.seeReady(/revision 1 ·.*The disk is nearly full.*Why twice\?.*Model Once may be luck.*a approve/);
    await first.kill();

    const pi = await world.rpc("-c");
    const replies = (comment: number) => calls("revise_plan", { replies: [{ comment, text: "Or thrice." }] });
    world.reply(replies(2), replies(1));
    await pi.turn("anything more?");
    expect(world.results[0]).toContain("There is no comment 2. The comments are: 1.");
    await pi.notice("The model has replied. Revision 1 is ready");
    expect(roundOf(world)).toMatchObject({
      revisions: [{ number: 1 }],
      comments: [{ text: "Why twice?", replies: [{ text: "Once may be luck." }, { text: "Or thrice." }] }],
      remarks: [{ text: "Here it is." }, { text: "The disk is nearly full." }],
    });
    expectAppendOnly(world.requests);
  });

  test("an edit at the top level, or in a string with a real line break, is applied", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    world.reply(calls("revise_plan", { oldText: "`hello.txt`.", newText: "`hello.txt` in French." }));
    await pi.turn("in French");
    expect(await pi.command("/plan show")).toBe(REVISED);

    world.reply(calls("revise_plan", { edits: '[{"oldText": " in French.\n2.", "newText": ".\n2."}]' }));
    await pi.turn("no, as before");
    expect(await pi.command("/plan show")).toBe(PLAN);
  });

  test("slips in tool calls are mended or refused, and cost no plan", async () => {
    const world = await createWorld();
    const pi = await world.rpc("--plan");
    world.reply(
      { ...proposes(PLAN), ...calls("plan_mode_complete", { plan: "See the plan above." }) },
      calls("plan_mode_complete", { plan: null }),
      edits("Check it two times", "Check it"),
      calls("update_plan_draft", { content: PLAN, expectedRevision: 1 }),
    );
    await pi.turn("greet");
    expect(world.results).toEqual([
      expect.stringContaining("Revision 1 has already arrived"),
      expect.stringMatching(/^Validation failed/),
      expect.stringMatching(/Edit 1: .*\n\n2\. Check it twice\.$/),
      expect.stringContaining('"revision":1'),
    ]);
    await pi.notice("Revision 1 is ready");

    world.reply({ ...calls("plan_mode_complete", { plan: "# Plan: add a gree" }), end: "length" });
    await pi.turn("in French");
    await pi.notice("No revision was made: the reply was cut off");
    expect(await pi.command("/plan show")).toBe(PLAN);

    const packed = `<proposed_plan>\n${REVISED}\n</proposed_plan>`.replaceAll("\n", "\\n");
    world.reply(calls("plan_mode_complete", { plan: packed }));
    await pi.turn("again");
    expect(await pi.command("/plan show")).toBe(REVISED);
    await pi.command("/test-reload");
    await pi.turn("thanks");
    expectAppendOnly(world.requests);
  });

  test("/plan last takes a reply that made no revision, and /plan finalize tells the model why", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    expect(await pi.command("/plan last")).toContain("has not replied");
    world.reply(proposes(PLAN));
    await pi.turn("how would you greet?");
    await pi.notice("Plan Mode is off. /plan last");
    await pi.command("/plan last");
    expect([pi.footer, await pi.command("/plan show")]).toEqual(["plan: ready · revision 1", PLAN]);

    world.reply({ text: `<proposed_plan>\n${REVISED}` }, { text: `Sorry.\n\n${REVISED}` });
    await pi.turn("in French");
    await pi.turn("/plan finalize");
    expect(
      timesSent(
        world,
        "made no revision: the reply cannot be read as a plan, as its <proposed_plan> block is never closed",
      ),
    ).toBe(1);
    await pi.notice("looks like a plan. /plan last");
    await pi.command("/plan last");
    expect(await pi.command("/plan show")).toBe(REVISED);
    expect(roundOf(world)?.remarks.map(({ text, revision }) => [text, revision])).toEqual([
      ["Here it is.", 1],
      ["Sorry.", 2],
    ]);
  });

  test("a task may call a skill or a prompt template, and its images go along or the person is told", async () => {
    const world = await createWorld();
    mkdirSync(join(world.agentDir, "prompts"));
    writeFileSync(join(world.agentDir, "prompts/port.md"), "---\ndescription: Port\n---\nPort $1 to $2 ($@).");
    world.write("audit/SKILL.md", "---\nname: audit\ndescription: Audit\n---\nLook closely.");
    const pi = await world.rpc("--skill", "audit");
    await pi.turn('/plan /port "the API" Go');
    await pi.notice("Images attached to /plan do not reach the model");
    await pi.turn("/plan /skill:audit the login");
    await pi.turn("/plan /usr/bin is full");
    expect(world.sent()).toEqual(
      expect.arrayContaining([
        "Port the API to Go (the API Go).",
        expect.stringMatching(/^<skill name="audit" .*\n\nLook closely\.\n<\/skill>\n\nthe login$/s),
        "/usr/bin is full",
      ]),
    );

    world.write("shot.png", Buffer.from(PIXEL, "base64"));
    await world.headless("-p", "@shot.png", "/plan match this");
    expect([timesSent(world, "</file>\nmatch this"), timesSent(world, 'mode="planning"')]).toEqual([1, 1]);
    expect(JSON.stringify(world.entries())).toContain('"type":"image"');
  });
});
