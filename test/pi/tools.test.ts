import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { calls, PLAN, proposes, REVISED } from "../support/world.js";

const question = (id: string) => ({
  id,
  header: id,
  question: `Which ${id}?`,
  options: [
    { label: "First", description: "The usual one" },
    { label: "Second", description: "The other one" },
  ],
});
const asks = (...ids: string[]) => calls("plan_mode_question", { questions: ids.map(question) });

onHosts((createWorld) => {
  test("each tool fails harmlessly outside Plan Mode", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    world.reply(
      asks("tone"),
      calls("plan_mode_complete", { plan: PLAN }),
      calls("update_plan_draft", { content: PLAN, expectedRevision: 0 }),
      calls("create_plan", { revision: 1 }),
      calls("revise_plan", { edits: [{ oldText: "a", newText: "b" }] }),
    );
    await pi.turn("hello");
    const [asked, ...others] = world.results;
    expect(JSON.parse(asked)).toMatchObject({ cancelled: true, reason: "plan_mode_inactive" });
    expect(others).toEqual(Array(4).fill("Plan Mode is off, so this tool does nothing. Say it in your reply instead."));
    expect(world.records()).toEqual([]);
  });

  test("drafts need the latest revision number, and completing one promotes it and ends the turn", async () => {
    const world = await createWorld();
    const pi = await world.rpc();
    world.reply(
      calls("update_plan_draft", { content: PLAN, expectedRevision: 0 }),
      calls("update_plan_draft", { content: REVISED, expectedRevision: 0 }),
      calls("create_plan", { revision: 1 }),
      calls("update_plan", {}),
    );
    await pi.turn("/plan greet");
    expect(JSON.parse(world.results[0])).toEqual({ revision: 1, digest: expect.stringMatching(/^\w{64}$/) });
    expect(world.results[1]).toMatch(/stale.*latest revision is 1/s);
    expect(world.results[2]).toContain("only when the user has asked for it");
    expect(pi.footer).toBe("plan: planning · revision 1");

    world.reply(calls("plan_mode_complete", { plan: PLAN }));
    await pi.turn("finish");
    expect([pi.footer, world.requests.length]).toEqual(["plan: ready · revision 1", 6]);
    expect(JSON.stringify(world.entries().findLast(({ message }) => message?.role === "toolResult"))).not.toContain(
      "hello.txt",
    );
  });

  test("questions use select dialogs over RPC, and give a clear result when invalid, cancelled or headless", async () => {
    const world = await createWorld();
    const pi = await world.rpc("--plan");
    world.reply(asks("tone", "place"), asks("a", "b", "c", "d"), asks("tone"));
    await pi.run(async () => {
      pi.post("prompt", { message: "greet" });
      for (const choice of ["Second", "Other", "x".repeat(4001), "On the roof", undefined]) await pi.choose(choice);
    });
    const [answered, invalid, cancelled] = world.results.map((result) => JSON.parse(result));
    expect(answered).toEqual({
      cancelled: false,
      answers: [
        { id: "tone", answer: "Second", wasCustom: false, optionIndex: 2 },
        { id: "place", answer: "On the roof", wasCustom: true },
      ],
    });
    const [{ message }] = world.entries().filter(({ message }) => message?.details?.answers);
    expect(message.details.answers[0]).toMatchObject({ id: "tone", header: "tone", question: "Which tone?" });
    expect([invalid.reason, cancelled.reason]).toEqual(["invalid_input", "cancelled"]);

    world.reply(asks("tone"));
    await world.headless("-p", "/plan greet");
    expect(JSON.parse(world.results[0]).reason).toBe("ui_unavailable");
  });

  test("a question with multiple takes several choices over RPC, under the text that led to it", async () => {
    const world = await createWorld();
    const pi = await world.rpc("--plan");
    const questions = JSON.stringify([{ ...question("tone"), multiple: true }]);
    world.reply({ text: "I found two.", ...calls("plan_mode_question", { questions }) });
    await pi.run(async () => {
      pi.post("prompt", { message: "greet" });
      expect((await pi.choose("Done")).title).toBe("I found two.\n\ntone: Which tone?");
      for (const choice of ["Second", "Other", "First", "Done", "Third"]) await pi.choose(choice);
    });
    expect(JSON.parse(world.results[0]).answers).toMatchObject([
      { answer: "First, Second, Third", wasCustom: true, optionIndex: 1, optionIndexes: [1, 2] },
    ]);
  });

  test("questions are an Ink questionnaire in the terminal, and a short line in the transcript", async () => {
    const world = await createWorld();
    const pi = await world.tui();
    world.reply(asks("tone", "place"));
    await pi.submit("/plan greet");
    await pi.seeReady("Which tone?");
    await pi.press(`cbe brief${KEY.save}`, "Note: be brief");
    await pi.press(KEY.enter, "Which place?");
    await pi.press(KEY.down + KEY.enter, "Send the answers");
    await pi.press(KEY.enter, "tone: First (be brief) place: Second");
    await pi.see("Done.");
    expect(JSON.parse(world.results[0]).answers[0]).toMatchObject({ answer: "First", note: "be brief" });
  });

  test("questions that are put aside keep the model waiting, come back half answered, and end with an abort", async () => {
    const world = await createWorld();
    const pi = await world.tui(["--plan"]);
    world.reply({ text: "I found two.", ...asks("tone", "place") }, asks("size"));
    await pi.submit("greet");
    await pi.seeReady(/Which tone\?.*I found two\./);
    await pi.press(KEY.down + KEY.enter, "Which place?");
    await pi.press("l", /\/plan or Ctrl\+Alt\+P goes back.*questions wait/);
    await pi.press(KEY.shortcut);
    await pi.seeReady(/tone ✓.*Which place\?/);
    await pi.press("l", "questions wait");
    await pi.submit("/plan");
    await pi.seeReady("Which place?");
    expect(world.requests).toHaveLength(1);
    await pi.press(KEY.enter, "Send the answers");
    await pi.press(KEY.enter);
    await pi.seeReady("Which size?");
    expect(JSON.parse(world.results[0]).answers).toMatchObject([{ answer: "Second" }, { answer: "First" }]);

    await pi.press(`ckeep it small${KEY.save}`, "Note: keep it small");
    await pi.press("l", "questions wait");
    await pi.press(KEY.escape, "Not sent: keep it small");
    await pi.seeNo("questions wait");
  });

  test("when --tools hides them, entering says so and a streamed plan still arrives", async () => {
    const world = await createWorld();
    const pi = await world.rpc("--tools", "read");
    world.reply(proposes(PLAN));
    await pi.turn("/plan greet");
    await pi.notice("tools are not active");
    expect(pi.footer).toBe("plan: ready · revision 1");
  });

  test("questions wait for a pause in typing, so that no key meant for Pi answers them", async () => {
    const world = await createWorld();
    const pi = await world.tui(["--plan"]);
    let release = () => {};
    world.reply({ ...asks("tone"), until: new Promise<void>((resolve) => (release = resolve)) });
    await pi.submit("greet");
    await pi.press("also", "also");
    release();
    await pi.see("Questions");
    await pi.press(" just this", "also just this");
    await pi.seeReady("Which tone?");
    await pi.press(KEY.enter, "Done.");
    await pi.see("also just this");
  });
});
