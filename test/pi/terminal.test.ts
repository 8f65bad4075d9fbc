import { expect, test } from "vitest";
import { onHosts } from "../support/on-hosts.js";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";
import { calls, PLAN, proposes, REVISED, type World } from "../support/world.js";

const option = (label: string) => ({ label, description: label });
const ASKS = calls("plan_mode_question", {
  questions: [{ id: "tone", header: "Tone", question: "Which tone?", options: [option("Warm"), option("Dry")] }],
});

/** What the terminal is asked to do from now on, besides drawing. */
function signalsTo({ screen }: TerminalProgram) {
  const signals = { bells: 0, notifications: [] as string[], clipboard: [] as string[] };
  screen.onBell(() => signals.bells++);
  // Pi reports its progress with the same code, and a number first.
  screen.parser.registerOscHandler(9, (text) => /^\d/.test(text) || signals.notifications.push(text) > 0);
  screen.parser.registerOscHandler(
    52,
    (text) => signals.clipboard.push(Buffer.from(text.slice(2), "base64").toString()) > 0,
  );
  return signals;
}

/** Records the bytes that our overlay passes on to the review. Returns the way to read them. */
function spyOnOverlay(world: World) {
  world.extension(`
    pi.on("session_start", (_event, { ui }) => {
      const { custom } = ui;
      ui.custom = (factory, options) => custom((...parts) => {
        const overlay = factory(...parts);
        const receive = overlay.receive.bind(overlay);
        overlay.receive = (data) => {
          process.getBuiltinModule("fs").appendFileSync("input.log", data);
          receive(data);
        };
        return overlay;
      }, options);
    });`);
  return () => world.read("input.log") ?? "";
}

onHosts((createWorld, host) => {
  test.each(host.isLatest ? ["fullscreen", "regular"] : ["regular"])(
    "on a %s screen, the review gets each press, drag, release and turn of the wheel, at the cell that it drew",
    async (tuiMode) => {
      const world = await createWorld();
      world.piSettings({ tuiMode });
      const received = spyOnOverlay(world);
      // A transcript taller than the screen, so that its lines and the screen's rows differ.
      const pi = await world.reviewing(
        `# Long\n\n${Array.from({ length: 60 }, (_, step) => `- step ${step}`).join("\n")}`,
      );
      expect(pi.text.split("\n")[0]).toContain("revision 1");
      expect(pi.screen.modes.mouseTrackingMode).toMatch(/drag|any/);

      const gesture = "\x1b[<0;9;5M\x1b[<32;12;7M\x1b[<0;12;7m\x1b[<0;3;4M\x1b[<0;3;4m\x1b[<65;70;20M\x1b[<64;1;2M";
      await pi.press(gesture);
      await until(
        () => received() === gesture,
        () => JSON.stringify(received()),
      );

      if (tuiMode === "fullscreen") {
        const signals = signalsTo(pi);
        const row = pi.text.split("\n").findIndex((line) => line.includes("step 9")) + 1;
        await pi.press(`\x1b[<8;1;${row}M\x1b[<40;30;${row}M\x1b[<8;30;${row}m`);
        await until(() => signals.clipboard.some((text) => text.includes("step 9")));
        expect(received()).toBe(gesture);
      }
      await pi.press(KEY.ctrlC, "plan: ready");
      if (tuiMode === "regular") await until(() => pi.screen.modes.mouseTrackingMode === "none");
    },
  );

  test("keys that Pi takes first reach the open review, and are Pi's again afterwards", async () => {
    const world = await createWorld();
    world.env.WSL_DISTRO_NAME = "Ubuntu";
    const received = spyOnOverlay(world);
    const pi = await world.reviewing();
    const [ctrlF, debugKey] = ["\x06", "\x1b[100;6u"];
    await pi.press(`e${ctrlF}${ctrlF}${debugKey}X`, "# XPlan");
    expect(received()).toContain(debugKey);

    await pi.press(KEY.ctrlC, "plan: ready");
    await pi.press(debugKey, "Debug log written");
    if (host.isLatest) await pi.press(ctrlF, /Find/i);
  });

  test("a question and a plan each notify once, in fixed words, also when the review stays shut", async () => {
    const world = await createWorld();
    world.settings({ notify: "desktop", autoReview: false });
    const pi = await world.tui();
    const signals = signalsTo(pi);
    world.reply(ASKS, proposes(PLAN), { text: "Because it is polite." });
    await pi.submit("/plan add a greeting");
    await pi.seeReady("Which tone?");
    await pi.press(KEY.ctrlC, "Revision 1 is ready");
    await pi.submit("why?", "Because it is polite.");
    await pi.see("Revision 1 is ready");

    await pi.submit("/plan copy", "Copied revision 1");
    expect(signals).toEqual({
      bells: 2,
      notifications: ["Plan Mode has a question", "A plan is ready for review"],
      clipboard: [PLAN],
    });
  });

  test("a plan rings the bell unless that is switched off", async () => {
    const world = await createWorld();
    const pi = await world.tui();
    const signals = signalsTo(pi);
    world.reply(proposes(PLAN), proposes(REVISED));
    await pi.submit("/plan add a greeting");
    await pi.seeReady("a approve");
    await pi.press(KEY.ctrlC, "plan: ready");
    await pi.submit("/plan --exit", "Plan Mode is off");
    world.settings({ notify: "off" });
    await pi.submit("/plan in French", "a approve");
    expect(signals).toEqual({ bells: 1, notifications: [], clipboard: [] });
  });

  test("without a terminal, /plan copy gives the text, and stdout gets no escape", async () => {
    const world = await createWorld();
    world.settings({ notify: "desktop" });
    const pi = await world.ready();
    await pi.call("prompt", { message: "/plan copy" });
    await pi.notice(/^# Plan: add a greeting\n\n1\. Write/);

    world.reply(proposes(PLAN));
    const { stdout, stderr } = await world.headless("--plan", "-p", "add a greeting", "/plan copy");
    expect(stderr).toContain(PLAN);
    expect(stdout + stderr).not.toMatch(/[\x07\x1b]/);
  });
});
