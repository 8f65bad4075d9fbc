import { expect, test } from "vitest";
import { PREVIOUS_PI } from "../support/hosts.js";
import { EVERY_HOST, onHosts } from "../support/on-hosts.js";
import { KEY, pasted } from "../support/terminal.js";
import { until } from "../support/until.js";
import { PLAN, proposes, REVISED, writes } from "../support/world.js";

onHosts((createWorld, host) => {
  const tags = host === PREVIOUS_PI ? [] : ["quick"];

  test("plan, feedback, diff, edit and two-step approval lead to checked work at 80x24", {
    tags,
  }, async () => {
    const world = await createWorld();
    const pi = await world.tui();
    world.reply(writes("early.txt"), proposes(PLAN), proposes(REVISED), writes());
    await pi.submit("/plan add a greeting");
    await pi.seeReady("revision 1 · line 1/4");
    expect(world.results[0]).toMatch(/^Plan mode: `write` changes files/);

    await pi.press("jc", "Comment on line 3");
    await pi.press(`In French${KEY.save}`, "not sent");
    await pi.press("f", "Anything else");
    await pi.press(`Merci${KEY.save}`);
    await pi.seeReady("revision 2 · ~1");
    expect(world.sent().at(-1)).toBe(
      'Feedback on revision 1 of the plan.\n\nComment 1, on line 3 under "Plan: add a greeting":\n> 1. Write `hello.txt`.\n\nIn French\n\nMerci',
    );
    await pi.see("sent · passage changed");

    await pi.press("d", "+ 1. Write `hello.txt` in French.");
    await pi.press("q", "a approve");
    await pi.press("Ge", "Edit the plan");
    const addition = "\n3. 挨拶 👩‍💻\ttab, $(x) and trailing space ";
    await pi.press(KEY.end + pasted(addition) + KEY.save, "Saved as revision 3");
    expect(world.requests).toHaveLength(3);
    expect(world.read("hello.txt")).toBeUndefined();

    await pi.approve();
    await pi.see("Done.");
    const handoff = world.sent().find((text) => text.startsWith("Implement the plan."));
    expect(/<approved_plan .*?>\n(.*)\n<\/approved_plan>/s.exec(handoff ?? "")?.[1]).toBe(REVISED + addition);
    expect(world.read("hello.txt")).toBe("hello\n");
    expect(world.read("early.txt")).toBeUndefined();
    await pi.see("/plan check");
    await pi.submit("/plan check", "Check: add a greeting");
    await pi.see(/hello\.txt +\+1/);
  });

  test("a plan file opened in a new Pi is commented on, revised, approved, built and verified", async () => {
    const world = await createWorld();
    const verification = "\n\n## Verification\n\n- `sh verify.sh`";
    world.write("verify.sh", "cp hello.txt ../verified.txt");
    world.write("docs/plan.md", PLAN + verification);
    const pi = await world.tui();
    await pi.submit("/plan --open @docs/plan.md", "Review it now");
    await pi.press(KEY.enter);
    await pi.seeReady("a approve");

    world.reply(proposes(REVISED + verification), writes(), writes("stray.txt"));
    await pi.press("jc", "Comment on line 3");
    await pi.press(`In French${KEY.save}`, "not sent");
    await pi.press("f", "Anything else");
    await pi.press(KEY.save);
    await pi.seeReady("revision 2 · ~1");
    expect(world.sent().join()).toContain("In French");

    await pi.approve();
    await pi.see("/plan check");
    expect(world.read("hello.txt")).toBe("hello\n");
    await pi.submit("/plan check");
    await pi.seeReady(/stray\.txt +\+1 new +not in the plan/);
    await pi.press("T");
    await pi.seeReady("❯ Cancel");
    expect(world.read("../verified.txt")).toBeUndefined();
    await pi.press(KEY.down, "❯ Run");
    await pi.press(KEY.enter, /sh verify\.sh +passed/);
    expect(world.read("../verified.txt")).toBe("hello\n");
  });
}, EVERY_HOST);

onHosts((createWorld) => {
  test("Enter, Enter, Enter approves nothing", async () => {
    const world = await createWorld();
    const pi = await world.reviewing();
    await pi.press("a", "Step 1 of 2");
    await pi.press(KEY.enter);
    await pi.seeReady("❯ Cancel");
    await pi.press(KEY.enter, "a approve");
    await pi.press("q", "plan: ready · revision 1");
    expect(world.requests).toHaveLength(1);
  });

  test("a ready plan survives a question, /reload, and kill -9 followed by pi -c", async () => {
    const world = await createWorld();
    const first = await world.reviewing();
    await first.press("q", "plan: ready");
    world.reply({ text: "Because it is polite." });
    await first.submit("why?", "Because it is polite.");
    await first.see("plan: ready · revision 1");
    await first.submit("/reload", "Reloaded");
    await first.see("plan: ready · revision 1");
    await first.kill();

    const second = await world.tui(["-c"]);
    await second.see("Revision 1 is ready");
    await second.press(KEY.shortcut, "Check it twice.");
    await second.see("a approve");
    expect(world.requests).toHaveLength(2);
  });

  test("a person who is typing gets a hint instead of the review", async () => {
    const world = await createWorld();
    const pi = await world.tui(["--plan"]);
    let finish = () => {};
    world.reply({ ...proposes(PLAN), until: new Promise<void>((resolve) => (finish = resolve)) });
    await pi.submit("add a greeting");
    await until(() => world.requests.length === 1);
    await pi.press("half a thought", "half a thought");
    finish();
    await pi.see("Revision 1 is ready: /plan or Ctrl+Alt+P");
    await pi.press(" more", "half a thought more");
    await pi.press(KEY.shortcut);
    await pi.seeReady("a approve");
    await pi.press("q", "half a thought more");
  });

  test("a verb completes, and one typed in full runs on the first Enter", async () => {
    const world = await createWorld();
    const pi = await world.tui();
    await pi.press("/plan sta", "show the phase");
    await pi.press("tus");
    await pi.seeNo("show the phase");
    await pi.press(KEY.enter, "Plan Mode: off");
  });

  test("page keys, the wheel, kitty keys and the real cursor work through Pi", async () => {
    const world = await createWorld();
    const long = `# Long\n\n${Array.from({ length: 80 }, (_, step) => `- step ${step}`).join("\n")}`;
    const pi = await world.reviewing(long);
    await pi.press(KEY.pageDown, "line 20/82");
    await pi.press(KEY.wheelDown, "line 23/82");
    await pi.press("\x1b[106;1:1u\x1b[106;1:3u", "line 24/82");
    await pi.press("e", "Edit the plan");
    await pi.press(`界x${KEY.backspace}${KEY.delete}`, "24 界 step 21");
    const row = pi.text.split("\n").findIndex((line) => line.includes("界"));
    await until(() => pi.screen.buffer.active.cursorY === row && pi.screen.buffer.active.cursorX === 6);
  });

  test("$VISUAL with arguments edits the plan, and Pi's screen comes back", async () => {
    const world = await createWorld();
    world.env.VISUAL = "sed -i.bak 's/twice/three times/'";
    const pi = await world.reviewing();
    await pi.press(KEY.ctrlG, "Saved as revision 2");
    await pi.see("Check it twice three times.");
    await pi.press("q", "plan: ready · revision 2");
  });

  test("colours follow Pi's theme, and NO_COLOR takes them away", async () => {
    const titleColor = async (theme: string, noColor = "") => {
      const world = await createWorld();
      world.piSettings({ theme });
      world.env.NO_COLOR = noColor;
      const { active } = (await world.reviewing()).screen.buffer;
      return active.getLine(active.baseY)?.getCell(1)?.getFgColor();
    };
    const [dark, light, none] = [await titleColor("dark"), await titleColor("light"), await titleColor("dark", "1")];
    expect(new Set([dark, light, none]).size).toBe(3);
    expect(none).toBe(-1);
  });
});
