import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runCommand } from "../../src/io/run-command.js";
import { folderWith } from "../support/workspace.js";

const WITH_CHILD = "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; echo started";
const PATIENT = { timeout: 20_000 };

/** A process that has ended may stay listed until something collects it. */
async function expectChildToEnd(cwd) {
  const pid = readFileSync(join(cwd, "pid"), "utf8").trim();
  const state = async () => (await runCommand(`ps -o stat= -p ${pid}`, { cwd })).output.trim();
  await expect.poll(state, PATIENT).toMatch(/^$|^Z/);
}

test("gives the exit code, and both streams in their order", async () => {
  const result = await runCommand("cat a; echo two >&2; cat; echo three; exit 3", { cwd: folderWith({ a: "one\n" }) });
  expect(result).toMatchObject({ ending: "exited", exitCode: 3, output: "one\ntwo\nthree\n" });
});

test.each([
  ["no-such-program-here", 127],
  ["kill -TERM $$", 143],
  ["if then", 2],
])("%s fails as in a shell", async (command, exitCode) => {
  expect(await runCommand(command, { cwd: folderWith({}) })).toMatchObject({ ending: "exited", exitCode });
});

test("a folder that is gone is named", async () => {
  const { output, exitCode } = await runCommand("true", { cwd: join(folderWith({}), "gone") });
  expect(exitCode).toBe(127);
  expect(output).toMatch(/^Cannot run the command in .*gone: no such file/);
});

test("output stays text", async () => {
  const command = String.raw`printf '\033[31mred\033[0m\r\n10%%\r100%%\n\033]52;c;eA==\007\010\377'`;
  expect((await runCommand(command, { cwd: folderWith({}) })).output).toBe("red\n100%\n␈\ufffd");
});

test("of a long output, the start and the end are kept", async () => {
  const { output } = await runCommand("seq 300000", { cwd: folderWith({}) });
  expect(output).toMatch(/^1\n2\n.*\n\[1,924,895 characters left out\]\n.*\n300000\n$/s);
  expect(output.length).toBeLessThan(65_000);
});

test("output is live, and an abort ends the command and its children, even if they resist", async () => {
  const [cwd, stop] = [folderWith({}), new AbortController()];
  const options = { cwd, signal: stop.signal, onOutput: () => stop.abort() };
  const result = await runCommand(`trap '' TERM; ${WITH_CHILD}; wait`, options);
  expect(result).toMatchObject({ ending: "aborted", exitCode: undefined, output: "started\n" });
  await expectChildToEnd(cwd);
});

test("the time limit ends a command", async () => {
  expect((await runCommand("sleep 600", { cwd: folderWith({}), timeLimitMs: 50 })).ending).toBe("timed_out");
});

test("a server that a command leaves behind is ended, and not waited for", async () => {
  const cwd = folderWith({});
  expect((await runCommand(WITH_CHILD, { cwd })).exitCode).toBe(0);
  await expectChildToEnd(cwd);
});

test("a command does not outlive a host that is killed", { tags: ["slow"] }, async () => {
  const cwd = folderWith({});
  const source = new URL("../../src/io/run-command.ts", import.meta.url);
  const script = `(await import("${source}")).runCommand("${WITH_CHILD}; wait", { cwd: "${cwd}" })`;
  const host = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script]);
  await vi.waitUntil(() => existsSync(join(cwd, "pid")), PATIENT);
  host.kill("SIGKILL");
  await expectChildToEnd(cwd);
});

test("finds the host's own tools first", async () => {
  const tools = folderWith({ ls: "#!/bin/sh\necho theirs\n" });
  const { output } = await runCommand(`chmod +x ${tools}/ls; ls`, { cwd: tools, shell: { tools } });
  expect(output).toBe("theirs\n");
});
