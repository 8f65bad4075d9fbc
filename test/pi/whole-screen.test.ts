import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EVERY_HOST, onHosts } from "../support/on-hosts.js";
import { KEY, type TerminalProgram } from "../support/terminal.js";
import { until } from "../support/until.js";

const LONG = `# Long\n\n${Array.from({ length: 60 }, (_, step) => `- step ${step}`).join("\n")}`;

/** On SIGUSR2 another extension gives a notice, and lays a small overlay over the screen. */
const INTERRUPTER = `
  pi.on("session_start", (_event, { ui }) => {
    process.on("SIGUSR2", () => {
      ui.notify("a notice from elsewhere");
      ui.custom((_tui, _theme, _keys, done) => ({ render: () => ["on top"], invalidate() {}, handleInput: () => done() }), {
        overlay: true,
        overlayOptions: { width: 10 },
      });
    });
  });`;

function scrollbackOf({ screen }: TerminalProgram) {
  const { normal } = screen.buffer;
  return Array.from({ length: normal.length }, (_, row) => normal.getLine(row)?.translateToString(true)).join("\n");
}

onHosts((createWorld, host) => {
  const modes = host.isLatest ? ["fullscreen", "regular"] : ["regular"];

  test.each(modes)("on a %s screen, a resize, a notice and another overlay leave the review whole", async (tuiMode) => {
    const world = await createWorld();
    world.piSettings({ tuiMode });
    world.extension(INTERRUPTER);
    const pi = await world.reviewing(LONG);
    pi.resize(100, 30);
    await pi.see(/─{100}\n.*a approve.*$/);
    // The frame may have arrived only in part.
    const review = await until(() => !pi.screen.modes.synchronizedOutputMode && pi.text);

    process.kill(pi.pty.pid, "SIGUSR2");
    await pi.see("on top");
    expect(pi.text).toMatch(/step \d+ +on top/);
    await pi.press("z");
    await until(
      () => pi.text === review,
      () => `this screen:\n${review}\nand not:\n${pi.text}`,
    );

    await pi.press("j", "line 3/");
    await pi.press("G", "line 62/");
    await pi.press("c", "Comment on");
    await pi.press("Pi draws this", /step 58\n.*step 59\n.*Comment on.*\n.*Pi draws this/);
    await pi.press(KEY.ctrlC, "a notice from elsewhere");
    await pi.press("back in the composer", "back in the composer");
    expect(pi.text).not.toContain("a approve");
    await until(() => pi.text.includes("step 59"));
  });

  test.runIf(host.isLatest)(
    "after a scroll, Pi selects what is on screen, and its message on top goes away",
    async () => {
      const world = await createWorld();
      const pi = await world.reviewing(LONG);
      const copied: string[] = [];
      pi.screen.parser.registerOscHandler(
        52,
        (text) => copied.push(Buffer.from(text.slice(2), "base64").toString()) > 0,
      );
      for (let line = 3; line <= 40; line++) await pi.press("j", `line ${line}/`);
      await pi.see("step 37");

      const row = pi.text.split("\n").findIndex((line) => line.includes("step 30")) + 1;
      await pi.press(`\x1b[<8;1;${row}M\x1b[<40;30;${row}M\x1b[<8;30;${row}m`, "Copied");
      await until(() => copied.length > 0);
      expect(copied[0]).toContain("step 30");

      await pi.press("j", "step 38");
      await pi.seeNo("Copied");
      await pi.see(/step 29\n.*step 30\n.*step 31\n/);
      await pi.press("q", "step 59");
      await pi.seeNo("a approve");
    },
  );

  test("a listener that another extension adds while the review is open hears each key", async () => {
    const world = await createWorld();
    const heard = join(world.folder, "heard");
    world.extension(`
      pi.on("session_start", async (_event, { ui }) => {
        const { appendFileSync } = await import("node:fs");
        const note = (text) => void appendFileSync(${JSON.stringify(heard)}, text);
        process.on("SIGUSR2", () => {
          ui.onTerminalInput(note);
          note("keys: ");
        });
      });`);
    const pi = await world.reviewing(LONG);
    process.kill(pi.pty.pid, "SIGUSR2");
    await until(() => existsSync(heard));
    await pi.press("j", "line 3/");
    await pi.press("k", "line 1/");
    expect(readFileSync(heard, "utf8")).toBe("keys: jk");
  });

  test.runIf(host.isLatest)("an external editor finds Pi's own screen behind it, not the review", async () => {
    const world = await createWorld();
    world.env.VISUAL = `sh -c 'echo editing; read line; echo "$line" >> "$1"' sh`;
    const pi = await world.reviewing(LONG);
    await pi.press(KEY.ctrlG, "editing");
    expect(scrollbackOf(pi)).toContain("m1 • medium");
    expect(scrollbackOf(pi)).not.toContain("a approve");
    await pi.press(`More${KEY.enter}`, "Saved as revision 2");
  });
}, EVERY_HOST);
