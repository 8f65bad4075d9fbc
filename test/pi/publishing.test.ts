import { lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { calls, PLAN, proposes, REVISED } from "../support/world.js";

onHosts((createWorld) => {
  test("the dialog keeps one path for the plan, and writes nothing twice", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    pi.post("prompt", { message: "/plan save" });
    const { title, options } = await pi.choose("Save");
    const path = /\.pi\/plans\/\d{4}-\d\d-\d\d-\d{6}-add-a-greeting\.md/.exec(title)?.[0] ?? "";
    expect(options[0]).toBe("Continue planning");
    await pi.notice(`Saved revision 1 to ${path}`);
    expect(world.read(path)).toBe(PLAN);

    const { ino, mtimeMs } = lstatSync(join(world.project, path));
    expect(await pi.command(`/plan --save ${path}`)).toContain("already holds revision 1");
    expect(lstatSync(join(world.project, path))).toMatchObject({ ino, mtimeMs });

    world.reply(proposes("# Plan: another title"));
    await pi.turn("rename it");
    expect(await pi.command("/plan status")).toContain(`an earlier revision in ${path}`);
    pi.post("prompt", { message: "/plan save" });
    await pi.choose("Save over");
    await pi.notice("Saved revision 2");
    expect([world.read(path), pi.footer]).toEqual(["# Plan: another title", "plan: ready · revision 2"]);
    expect(readdirSync(join(world.project, ".pi/plans"))).toHaveLength(1);
  });

  test("a published file that was edited, deleted, or replaced by a link or folder is never overwritten", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    const path = join(world.project, "PLAN.md");
    await pi.command("/plan --save PLAN.md");
    world.write("other.md", PLAN);
    world.reply(proposes(REVISED));
    await pi.turn("in French");

    const fates = {
      deleted: () => {},
      "replaced by a link": () => symlinkSync("other.md", path),
      "replaced by a folder": () => mkdirSync(path),
      changed: () => world.write("PLAN.md", "# Mine"),
    };
    for (const [fate, cause] of Object.entries(fates)) {
      rmSync(path, { recursive: true, force: true });
      cause();
      pi.post("prompt", { message: "/plan --save PLAN.md" });
      const { title, options } = await pi.choose(fate === "changed" ? "Take the file's text" : undefined);
      expect(title).toContain(`PLAN.md was ${fate}`);
      expect(options[1]).toBe("Save to PLAN-2.md");
    }
    await pi.notice("is now revision 3");
    expect([world.read("PLAN.md"), world.read("other.md"), await pi.command("/plan show")]).toEqual([
      "# Mine",
      PLAN,
      "# Mine",
    ]);
  });

  test("a collision asks again with a new path, and headless it is refused", async () => {
    const world = await createWorld();
    world.write("my plan.md", "theirs");
    const pi = await world.ready();
    pi.post("prompt", { message: '/plan --save "my plan.md"' });
    expect((await pi.choose("Save")).title).toMatch(/my plan\.md already exists.*my plan-2\.md/s);
    await pi.notice("Saved");
    await pi.kill();
    expect(await world.headless("-c", "-p", "/plan --save my plan.md")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not overwritten"),
    });
    expect([world.read("my plan.md"), world.read("my plan-2.md")]).toEqual(["theirs", PLAN]);
  });

  // Permissions do not stop root, but nobody can create a file in this folder.
  test.runIf(process.platform === "linux")(
    "a folder that cannot be written gives a clear error, and Plan Mode stays on",
    async () => {
      const world = await createWorld();
      world.settings({ planDir: "/sys/kernel" });
      const pi = await world.ready();
      pi.post("prompt", { message: "/plan exit" });
      await pi.choose("Save and exit");
      await pi.choose("Save and exit");
      expect((await pi.choose()).title).toMatch(
        /Cannot write \/sys\/kernel\/.*\.md: (permission denied|read-only file system)/,
      );
      expect(await pi.command("/plan status")).toContain("Plan Mode: ready");
    },
  );

  test("a finalization turn may publish only the approved revision, and otherwise returns to the dialog", async () => {
    const world = await createWorld();
    world.settings({ planDir: "plans" });
    const pi = await world.ready();
    await pi.turn("a question");
    world.reply(
      calls("update_plan_draft", { content: REVISED, expectedRevision: 1 }),
      calls("create_plan", { revision: 2 }),
      calls("create_plan", { revision: 1 }),
    );
    pi.post("prompt", { message: "/plan exit" });
    await pi.choose("Save and exit");
    await pi.choose("Have the model bring");
    expect((await pi.choose()).title).toContain("Revision 2");
    expect(world.results.slice(1)).toEqual([
      expect.stringContaining("revision 1 only"),
      expect.stringContaining("nothing was written"),
    ]);
    expect(readdirSync(world.project)).toEqual([]);

    await pi.turn("one more question");
    world.reply(calls("create_plan", { revision: 2 }));
    pi.post("prompt", { message: "/plan exit" });
    await pi.choose("Save and exit");
    await pi.choose("Have the model bring");
    const [, path] = /Saved revision 2 to (\S+)\. Plan Mode is off/.exec(await pi.notice("Plan Mode is off")) ?? [];
    expect(world.read(path)).toBe(REVISED);
  });

  test("an opened file is revision 1 of a new round, whatever its BOM and line ends", async () => {
    const world = await createWorld();
    world.write(".pi/plans/old.md", `\uFEFF${PLAN.replaceAll("\n", "\r\n")}`);
    const pi = await world.rpc();
    expect(await pi.command("/plan --open nowhere.md")).toBe("Cannot read nowhere.md: no such file or directory.");
    expect(pi.footer).toBeUndefined();
    await pi.run(() => Promise.all([pi.post("prompt", { message: "/plan open" }), pi.choose("old.md")]));
    expect(world.sent().filter((text) => text.includes(PLAN))).toHaveLength(1);
    expect(world.sent().join()).toContain("Check it against the code");
    expect(pi.footer).toBe("plan: ready · revision 1");
  });

  test("in the terminal a file opens without a model turn, and saving says that comments stay behind", async () => {
    const world = await createWorld();
    world.write("old.md", PLAN);
    const pi = await world.tui();
    await pi.submit("/plan --open old.md", "without a model turn");
    await pi.press(KEY.enter);
    await pi.seeReady("a approve");
    await pi.press("c", "Comment on line 1");
    await pi.press(`Why?${KEY.save}`, "not sent");
    await pi.press("q", "plan: ready");
    await pi.submit("/plan --save new.md", "1 unsent comment will stay behind");
    expect(world.requests).toEqual([]);
    await pi.submit("go on", "Done.");
    expect(world.sent().filter((text) => text.includes(PLAN))).toHaveLength(1);
  });

  test("in the terminal x starts on continuing, and publishing from it leaves Plan Mode", async () => {
    const world = await createWorld();
    const pi = await world.reviewing();
    await pi.press("x", "❯ Continue planning");
    await pi.press(KEY.up + KEY.up + KEY.enter, "Choose another path");
    await pi.press(KEY.end + KEY.enter, "A relative path");
    await pi.press(`\x15docs/PLAN.md${KEY.enter}`, "Save and exit");
    await pi.press(KEY.enter, "Plan Mode is off");
    expect([world.read("docs/PLAN.md"), world.requests.length]).toEqual([PLAN, 1]);
  });

  test("a folder stands for the default file name inside it", async () => {
    const world = await createWorld();
    world.write("docs/other.md", "x");
    const pi = await world.ready();
    for (const folder of ["docs", "new/"]) {
      expect(await pi.command(`/plan --save ${folder}`)).toMatch(
        new RegExp(`^Saved revision 1 to ${folder}/?[\\d-]+add-a-greeting.md`),
      );
    }
  });

  test("opening asks before it replaces a round, and the model repeating the file is no new revision", async () => {
    const world = await createWorld();
    world.write("old.md", `${REVISED}\n`);
    const pi = await world.ready();
    pi.post("prompt", { message: "/plan --open old.md" });
    await pi.choose("Stay");
    expect(await pi.command("/plan show")).toBe(PLAN);
    world.reply(proposes(REVISED));
    await pi.run(() =>
      Promise.all([pi.post("prompt", { message: "/plan --open old.md" }), pi.choose("Open the file")]),
    );
    await pi.notice('The earlier one, "add a greeting"');
    expect([pi.footer, await pi.command("/plan show")]).toEqual(["plan: ready · revision 1", `${REVISED}\n`]);
  });
});
