// `plan-review run`, with shells and small programs standing in for the agent.
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI } from "../cli/command.js";
import { KEY, pasted } from "../support/terminal.js";
import { until } from "../support/until.js";
import { startedWith } from "./scene.js";
import { standIn } from "./stand-in.js";

const RUN = [process.execPath, CLI, "run"];

/** Prints what it is sent, with ESC as ^, after switching on the modes that it is given. */
const echoing = (modes = "") => [
  process.execPath,
  "-e",
  `process.stdin.setRawMode(true).on("data", (data) => console.log("GOT", String(data).replaceAll("\\x1b", "^")));
   process.stdout.on("resize", () => console.log("SIZE", ...process.stdout.getWindowSize()));
   console.log(${JSON.stringify(modes)} + "SIZE", ...process.stdout.getWindowSize());`,
];

async function scene(tmux?: string) {
  const agent = await standIn();
  const { world } = agent;
  if (tmux) world.env.PATH = `${dirname(tmux)}:${world.env.PATH}`;
  world.env.TMPDIR = join(world.folder, "t m p");
  mkdirSync(world.env.TMPDIR);
  return {
    ...agent,
    run: (...command: string[]) => world.terminal(RUN[0], [...RUN.slice(1), ...command]),
    nothingIsLeft: () =>
      until(() => startedWith(world.env.HOME).length === 0 && readdirSync(world.env.TMPDIR).length === 0),
  };
}

describe.each([
  ["this machine's tmux", undefined],
  ["tmux 3.6a", process.env.LATEST_TMUX_PROGRAM],
])("with %s", (_name, tmux) => {
  test("the review pops up over the agent, and tmux shows nothing of itself", async () => {
    const { run, command, propose, answer } = await scene(tmux);
    const terminal = run(...command);
    await terminal.see("THE AGENT");
    await until(() => terminal.text.trim() === "THE AGENT");
    propose();
    await terminal.seeReady("a approve");
    await terminal.approve();
    expect((await answer()).hookSpecificOutput.permissionDecision).toBe("allow");
    await terminal.see("THE AGENT");
  });

  test("arguments and variables arrive as they are, and the last words and the exit code come back", async () => {
    const { run, world, nothingIsLeft } = await scene(tmux);
    world.env.TERM_PROGRAM = "vscode";
    const args = ["--help", "-v", "", "a b;", "it's $(x) #{y}", "two\nlines é", "x".repeat(50_000)];
    const program = `fs.writeFileSync("seen", JSON.stringify({ args: process.argv.slice(1), env: process.env }));
      for (let line = 1; line <= 100; line++) console.log("line", line); process.exitCode = 42;`;
    const terminal = run(process.execPath, "-e", program, "--", ...args);
    expect((await terminal.exited).exitCode).toBe(42);
    const seen = JSON.parse(world.read("seen"));
    expect(seen.args).toEqual(args);
    expect(seen.env.TERM_PROGRAM).toBe("vscode");
    expect(seen.env.TMUX).toBeUndefined();
    expect(terminal.screen.buffer.active.getLine(0).translateToString(true).trimEnd()).toBe("line 1");
    expect(terminal.text.trim()).toMatch(/line 100$/);
    await nothingIsLeft();
  });

  test("a killed agent gives a shell's exit code, and a missing one is named", async () => {
    const { run } = await scene(tmux);
    expect((await run("sh", "-c", "kill -9 $$").exited).exitCode).toBe(137);
    const missing = run("no-such-agent");
    expect((await missing.exited).exitCode).toBe(2);
    await missing.see("Cannot start no-such-agent");
  });

  test("an agent that lets go of the terminal before it exits still ends the run", async () => {
    const { run } = await scene(tmux);
    expect((await run("sh", "-c", "exec <&- >&- 2>&-; exit 3").exited).exitCode).toBe(3);
  });

  test("the agent has the whole terminal, and follows a resize", async () => {
    const terminal = (await scene(tmux)).run(...echoing());
    await terminal.see("SIZE 80 24");
    terminal.resize(120, 40);
    await terminal.see("SIZE 120 40");
  });

  test("true colour stays exact", async () => {
    const { run, world } = await scene(tmux);
    world.env.COLORTERM = "truecolor";
    const terminal = run(...echoing("\x1b[38;2;18;52;86m"));
    await terminal.see("SIZE");
    expect(terminal.screen.buffer.active.getLine(0).getCell(0).getFgColor()).toBe(0x123456);
  });

  test("Shift+Enter, tmux's own prefix, a paste and the mouse reach the agent", async () => {
    const terminal = (await scene(tmux)).run(...echoing("\x1b[?1002h\x1b[?1006h\x1b[?2004h"));
    await terminal.see("SIZE");
    await until(() => /\[>4;[12]m/.test(terminal.raw));
    await terminal.press("\x1b[27;2;13~", "GOT ^[13;2u");
    // What an agent's own set-up makes VS Code send for it.
    await terminal.press("\x1b\r", /GOT \^$/m);
    await terminal.press("\x02d", /GOT .*d/);
    await terminal.press("\x1b[Z", "GOT ^[Z");
    await terminal.press(pasted("text"), "^[200~text^[201~");
    await terminal.press("\x1b[<0;7;3M\x1b[<0;7;3m", /<0;7;3M.*<0;7;3m/);
    await terminal.press("\x1b[<0;2;2M\x1b[<32;9;4M\x1b[<0;9;4m", /<32;9;4M.*<0;9;4m/);
    await terminal.press(KEY.wheelDown, "GOT ^[<65;5;5M");
  });

  test("the wheel scrolls back where the agent has no use for it, and typing returns", async () => {
    const terminal = (await scene(tmux)).run(...echoing(`TOP${"\n".repeat(25)}`));
    await terminal.see("SIZE");
    await terminal.press("\x1b[<64;5;5M".repeat(3), "TOP");
    await terminal.press("q", "GOT q");
  });

  test("Ctrl+Z returns to the shell, and fg to the agent", async () => {
    const { world } = await scene(tmux);
    const shell = world.terminal("bash", ["--norc"]);
    await shell.press(`${RUN.join(" ")} sh -c 'echo $((6 * 7)) READY; cat'\r`, "42 READY");
    await shell.press("\x1a", "Stopped");
    await shell.press("fg\r", "42 READY");
    await shell.press("back\r", /back\s+back/);
    await shell.press("\x04");
  });

  test.each(["SIGHUP", "SIGTERM"])("after %s nothing is left running", async (signal) => {
    const { run, command, propose, nothingIsLeft } = await scene(tmux);
    const terminal = run(...command);
    propose();
    await terminal.see("a approve");
    await terminal.kill(signal);
    await nothingIsLeft();
  });
});

test("inside tmux, and with its output piped, it only starts the agent", async () => {
  const { world } = await scene();
  const report = ["sh", "-c", 'echo "private: [$PLAN_REVIEW_TMUX]"; read line; exit 7'];
  expect(await world.exec(RUN[0], [...RUN.slice(1), ...report])).toEqual({
    stdout: "private: []\n",
    stderr: "",
    code: 7,
  });
  const tmux = ["-S", join(world.folder, "tmux"), "-f", "/dev/null", "new"];
  const client = world.terminal("tmux", [...tmux, "sh", "-c", '"$@"; true', "sh", ...RUN, ...report]);
  await client.see("private: []");
  await client.press("\r");
  await client.exited;
});

test("without tmux it says what to do, and with `plan-review wait` open it starts the agent", async () => {
  const { world, run } = await scene();
  symlinkSync("/bin/ps", join(world.project, "ps"));
  world.env.PATH = world.project;
  await run("claude").see(/needs tmux 3.2.*plan-review wait/);
  await world.terminal(process.execPath, [CLI, "wait"]).see("Waiting for a plan");
  expect((await run("/bin/sh", "-c", "exit 7").exited).exitCode).toBe(7);
});
