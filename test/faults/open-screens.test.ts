import { expect, test } from "vitest";
import { replay } from "../../src/core/records.js";
import { onHosts } from "../support/on-hosts.js";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { calls, PLAN, proposes, REVISED, type World } from "../support/world.js";
import { FS, flag } from "./helpers.js";

/** Acts on Pi from outside while the review has the keyboard. Each `/test-arm` is good for one action. */
function remoteControl(world: World) {
  const [order, done] = [flag(world, "order"), flag(world, "done")];
  world.extension(`${FS}
    pi.registerCommand("test-arm", {
      handler(_input, ctx) {
        const timer = setInterval(async () => {
          if (!fs.existsSync(${order.literal})) return;
          clearInterval(timer);
          const [method, argument] = JSON.parse(fs.readFileSync(${order.literal}, "utf8"));
          fs.rmSync(${order.literal});
          await (method in ctx ? ctx : pi)[method](argument);
          fs.writeFileSync(${done.literal}, "");
        }, 10);
      },
    });`);
  return (method: "sendUserMessage" | "navigateTree" | "reload" | "newSession", argument?: string) => {
    done.lower();
    order.raise(JSON.stringify(argument ? [method, argument] : [method]));
    return done.raised();
  };
}

async function armAndReview(pi: TerminalProgram) {
  await pi.submit("/test-arm");
  await pi.seeNo("/test-arm");
  await pi.press(KEY.shortcut);
  await pi.seeReady("a approve");
}

async function selectApprove(pi: TerminalProgram) {
  await pi.press("a", "Step 1 of 2");
  await pi.press(KEY.enter);
  await pi.seeReady("Step 2 of 2");
  await pi.press(KEY.right, "❯ Approve");
}

const drafts = (records: unknown[]) => replay(records).state.stage.round?.drafts;

/** A frame can arrive in pieces, its top showing the new screen and its footer still the old one. */
const wholeFrame = (pi: TerminalProgram) => until(() => !pi.screen.modes.synchronizedOutputMode && pi.text);

async function backToViewer(pi: TerminalProgram) {
  await wholeFrame(pi);
  await pi.press(KEY.escape, "Esc close");
}

onHosts((createWorld) => {
  test("a new revision, /tree, /reload or /new voids an approval that is at step 2", async () => {
    const world = await createWorld();
    const pi = await world.ready();
    const [sessionPath] = world.sessionFiles;
    const changes = [
      () => pi.turn("in French"),
      () => pi.command(`/test-tree ${world.entries().find(({ message }) => message?.role === "assistant").id}`),
      () => pi.command("/test-reload"),
      () => pi.call("new_session"),
    ];
    world.reply(proposes(REVISED));
    for (const change of changes) {
      const id = pi.post("prompt", { message: "/plan implement" });
      await pi.choose("Continue");
      const secondStep = await pi.dialog();
      await change();
      pi.reply(secondStep, "Approve");
      await pi.waitFor((event) => event.id === id, "the end of the command");
    }
    await pi.call("switch_session", { sessionPath });
    expect(pi.footer).toBe("plan: ready · revision 2");
    expect(world.records(sessionPath).map(({ type }) => type)).not.toContain("approved");
    expect(world.requests).toHaveLength(2);
    expect(pi.events.filter(({ type }) => type === "extension_error")).toEqual([]);
  });

  test("a new revision closes an open approval, and leaves an unsaved edit to be saved over it", async () => {
    const world = await createWorld();
    const remote = remoteControl(world);
    const pi = await world.reviewing();
    await pi.press("q", "plan: ready");
    await armAndReview(pi);
    await selectApprove(pi);
    world.reply(proposes(REVISED));
    await remote("sendUserMessage", "in French");
    await pi.seeReady("revision 2 · ~1");
    await pi.press(`${KEY.enter}q`, "plan: ready · revision 2");

    await armAndReview(pi);
    await pi.press("emine ", "mine # Plan");
    world.reply(proposes(`${REVISED}\n3. Wave.`));
    await remote("sendUserMessage", "and wave");
    await pi.see("Revision 3 has just arrived");
    await pi.press(KEY.save, "Save over a newer revision?");
    await pi.press(KEY.down + KEY.enter, "Saved as revision 4");
    const texts = world.records().flatMap(({ type, text }) => (type === "revised" ? text : []));
    expect(texts).toEqual([PLAN, REVISED, `${REVISED}\n3. Wave.`, `mine ${REVISED}`]);
    expect(world.records().map(({ type }) => type)).not.toContain("approved");
  });

  test("/reload, /tree and /new close a dialog or the editor, keep an unsaved edit, and give the keyboard back", async () => {
    const world = await createWorld();
    const remote = remoteControl(world);
    const pi = await world.reviewing();
    const [source] = world.sessionFiles;
    const interrupt = async (...order: Parameters<typeof remote>) => {
      await remote(...order);
      await pi.seeNo("Edit the plan");
    };
    await pi.press("q", "plan: ready");

    await armAndReview(pi);
    await selectApprove(pi);
    await remote("reload");
    await pi.seeNo("Step 2 of 2");
    await pi.press(KEY.enter);

    await armAndReview(pi);
    await pi.press("eone ", "one # Plan");
    await interrupt("reload");
    await pi.see("Reloaded");

    await armAndReview(pi);
    await pi.press("etwo ", "two one # Plan");
    await interrupt("navigateTree", world.entries().find(({ message }) => message?.role === "assistant").id);
    await pi.see("Navigated");
    await pi.see("The branch you left keeps 1 draft.");
    expect(drafts(world.records())?.plan.text).toBe(`two one ${PLAN}`);

    await armAndReview(pi);
    await pi.press("ethree ", "three # Plan");
    await interrupt("newSession");
    await pi.seeNo("plan: ready");
    await pi.submit("/plan status", "Plan Mode: off · no plan yet");
    await pi.submit(`/test-resume ${source}`, "plan: ready");
    await pi.press(KEY.shortcut);
    await pi.seeReady("a approve");
    await pi.press("e", "three # Plan");
    expect(world.requests).toHaveLength(1);
  });

  test("SIGTERM and SIGHUP keep a half-typed edit, comment and feedback", async () => {
    const world = await createWorld();
    let pi = await world.reviewing();
    const restart = async (signal: string) => {
      await pi.kill(signal);
      pi = await world.tui(["-c"]);
      await pi.press(KEY.shortcut);
      await pi.seeReady("a approve");
    };
    await pi.press("fhalf a thought", "half a thought");
    await backToViewer(pi);
    await pi.press("ehalf an edit ", "half an edit # Plan");
    await restart("SIGTERM");
    await pi.see("An unsaved edit is kept");
    await pi.press("chalf a comment", "half a comment");
    await restart("SIGHUP");

    for (const [key, text] of Object.entries({ e: "half an edit # Plan", c: "half a comment", f: "half a thought" })) {
      await pi.press(key, "keep for later");
      await pi.see(text);
      await backToViewer(pi);
    }
    expect(world.requests).toHaveLength(1);
  });

  test("what Pi's externalEditor saved is a draft after the terminal closes", async () => {
    const world = await createWorld();
    world.env.TMPDIR = world.folder;
    world.piSettings({ externalEditor: `sh -c 'echo From the editor > "$0"; echo SAVED; read x'` });
    const first = await world.reviewing();
    await first.press(KEY.ctrlG, "SAVED");
    await first.kill("SIGHUP");
    const pi = await world.tui(["-c"]);
    await pi.press(KEY.shortcut);
    await pi.seeReady("An unsaved edit is kept");
    await pi.press("e", "From the editor");
  });

  test("kill -9 while a field is still open keeps what was typed before the last moments", async () => {
    const world = await createWorld();
    let pi = await world.reviewing();
    await pi.press("ehalf an edit ", "half an edit # Plan");
    await until(() => drafts(world.records())?.plan?.text === `half an edit ${PLAN}`);
    await pi.kill();
    pi = await world.tui(["-c"]);
    await pi.press(KEY.shortcut);
    await pi.seeReady("An unsaved edit is kept");
    await pi.press("e", "half an edit # Plan");
  });

  test("every screen comes back from 1x1 as it was", async () => {
    const world = await createWorld();
    const pi = await world.reviewing();
    const shrinkAndGrow = async () => {
      const before = await wholeFrame(pi);
      pi.resize(1, 1);
      // The emulator is never narrower than two cells. It shows the first letter of the notice.
      await until(
        () => pi.text.trim() === "T",
        () => `the notice, not "${pi.text}"`,
      );
      pi.resize(80, 24);
      await until(
        () => pi.text === before,
        () => `this screen:\n${before}\nin place of:\n${pi.text}`,
      );
    };
    const visit = async (keys: string, shown: string) => {
      await pi.press(keys, shown);
      await shrinkAndGrow();
    };
    await pi.press(`e${KEY.end}!${KEY.save}`, "Saved as revision 2");
    await visit("j", "line 3/4");
    const screens = [
      ["/twice", "/twice"],
      ["o", "Outline"],
      ["?", "Keys"],
      ["d", "Changes"],
      ["h", "History"],
      ["csome words", "some words"],
      ["fmore words", "more words"],
      ["eedited", "edited"],
      ["s", "Save the plan"],
      ["x", "Leave Plan Mode?"],
    ] as const;
    for (const [keys, shown] of screens) {
      await visit(keys, shown);
      await backToViewer(pi);
    }
    await visit("a", "Step 1 of 2");
    await visit(KEY.enter, "Step 2 of 2");
    await pi.seeReady("❯ Cancel");
    await pi.press(KEY.ctrlC, "plan: ready · revision 2");

    await pi.submit("/plan tools");
    await pi.seeReady("Planning tools");
    await shrinkAndGrow();
    await pi.press(KEY.ctrlC, "plan: ready");
    const options = ["French", "German"].map((label) => ({ label, description: "A language" }));
    world.reply(
      calls("plan_mode_question", { questions: [{ id: "a", header: "Tongue", question: "Which?", options }] }),
    );
    await pi.submit("ask me");
    await pi.seeReady("German");
    await shrinkAndGrow();
  });

  test("when drawing throws, Pi lives on with the plan and the unsaved edit", async () => {
    const world = await createWorld();
    const broken = flag(world, "broken");
    // The header component calls the first, and the controller calls the second to lay out the history.
    world.extension(`${FS}
      const { replaceAll } = String.prototype;
      String.prototype.replaceAll = function (...parts) {
        if (this === "Edit the plan" && fs.existsSync(${broken.literal})) throw new Error("no header");
        return replaceAll.apply(this, parts);
      };
      const { toLocaleString } = Date.prototype;
      Date.prototype.toLocaleString = function (...parts) {
        if (fs.existsSync(${broken.literal})) throw new Error("no clock");
        return toLocaleString.apply(this, parts);
      };`);
    const pi = await world.reviewing();
    await pi.press("emine", "mine# Plan");
    broken.raise();
    await pi.press("!", "a bug in pi-plan-review: no header");

    await pi.press(KEY.shortcut);
    await pi.seeReady("An unsaved edit is kept");
    await pi.press("h", "a bug in pi-plan-review: no clock");

    broken.lower();
    await pi.press(KEY.shortcut);
    await pi.seeReady("a approve");
    await pi.press("e", "mine!# Plan");
    await pi.press(KEY.save, "Saved as revision 2");
  });
});
