// @module-tag slow
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { PLAN, REVISED, type World } from "../support/world.js";
import { CLI, open, withPlan } from "./command.js";

const COMMAND = `"${process.execPath}" "${CLI}"`;
/** Runs the command so that its process id is in the file `pid`. */
const WITH_PID = `sh -c 'echo $$ > pid; exec "$@"' sh ${COMMAND}`;
const stateFiles = (world: World) => readdirSync(join(world.folder, "home/.local/state/plan-review"));

test.each([
  ["the plan", "", "e"],
  ["feedback", "f", "f"],
])("what an editor saved of %s is a draft after the terminal closes", async (_, before, after) => {
  const world = await withPlan();
  world.env.TMPDIR = world.folder;
  world.piSettings({ externalEditor: `sh -c 'echo From the editor > "$0.new"; mv "$0.new" "$0"; echo SAVED; read x'` });
  const first = await open(world, "review plan.md");
  await first.press(before + KEY.ctrlG, "SAVED");
  await first.kill("SIGHUP");
  await until(() => stateFiles(world).every((name) => !name.endsWith(".lock")));
  await (await open(world, "review plan.md")).press(after, "From the editor");
});

test.each(["review plan.md", "review - < plan.md"])(
  "an editor that is slow to read gets its first key: %s",
  async (line) => {
    const world = await withPlan();
    world.env.EDITOR = `sh -c 'echo TYPE NOW; until [ -e go ]; do sleep 0.1; done; read line; echo "$line" > "$0"'`;
    const review = await open(world, line);
    await review.press(KEY.ctrlG, "TYPE NOW");
    await review.press("# First keys\r", "# First keys");
    world.write("go", "");
    await review.see(/First keys.*Saved as revision 2/);
  },
);

test.each([
  ["a full disk", `${COMMAND} plan.md > /dev/full; echo "code $?"`, "no space left on device"],
  ["a closed pipe", `(${COMMAND} plan.md; echo "code $?" >&2) | true`, "broken pipe"],
])("an approval that meets %s exits 2 and keeps the edit", async (_, line, cause) => {
  const world = await withPlan();
  const review = await open(world, line);
  await review.press(`eMy ${KEY.save}`, "Saved as revision 2");
  await review.approve();
  await review.see(new RegExp(`Cannot write the result: ${cause}.*work is kept.*code 2`));
  await (await open(world, "review plan.md")).see("My # Plan");
});

test("a second review of a file is refused, and one that was killed leaves no lock", async () => {
  const world = await withPlan();
  const first = await open(world, `${WITH_PID} plan.md`);
  await first.press(`cmine${KEY.save}`, "not sent");
  const second = world.terminal(process.execPath, [CLI, "./plan.md"]);
  await second.see(`plan.md is open in another review (process ${Number(world.read("pid"))})`);
  expect((await second.exited).exitCode).toBe(2);

  process.kill(Number(world.read("pid")), "SIGKILL");
  await first.exited;
  const third = await open(world, "review plan.md");
  await third.see("mine");
  await third.approve();
  expect([(await third.result()).code, stateFiles(world)]).toEqual([0, []]);
});

test("a file that changes during the review is shown as a revision, and is what gets approved", async () => {
  const world = await withPlan();
  const review = await open(world, "review plan.md --write");
  await review.press(`eMy ${KEY.save}`, "Saved as revision 2");
  world.write("plan.md", REVISED);
  await review.see(/in French.*Revision 3 has just arrived. Your edit is revision 2 in the history./);
  await review.approve();
  expect([await review.result(), world.read("plan.md")]).toEqual([{ code: 0, out: `${REVISED}\n` }, REVISED]);
});

test.each([
  ["new text", REVISED],
  ["something that is no plan", Buffer.from([0xff])],
])("%s in the file at the last moment stops the approval", async (_, content) => {
  const world = await withPlan();
  const review = await open(world, "review plan.md");
  await review.press("a", "Step 1 of 2");
  await review.press(KEY.enter);
  await review.seeReady("Step 2 of 2");
  await review.press(KEY.right, "❯ Approve");
  world.write("plan.md", content);
  await review.press(KEY.enter);
  await review.seeReady(/nothing was approved|Revision 2 has just arrived/i);
  await review.press(KEY.ctrlC);
  expect(await review.result()).toEqual({ code: 3, out: "" });
});

test("a state folder that cannot be written is a warning, and unsent work is handed back", async () => {
  const world = await withPlan();
  world.env.XDG_STATE_HOME = join(world.project, "plan.md");
  const cancelled = await open(world, "review plan.md");
  await cancelled.see(/Unsent work cannot be kept in .* You can still approve/);
  await cancelled.press(`cmy comment${KEY.save}q`, /Here it is: Comment on line 1: my comment/);

  const approved = await open(world, "review plan.md");
  await approved.approve();
  expect(await approved.result()).toEqual({ code: 0, out: `${PLAN}\n` });
});

test.each(["SIGTSTP", "SIGSTOP"])("after %s and fg the review is drawn again and takes keys", async (signal) => {
  const world = await withPlan();
  const shell = world.terminal("bash", ["--norc", "-i"]);
  await shell.press(`${WITH_PID} plan.md\r`);
  await shell.seeReady("a approve");
  process.kill(Number(world.read("pid")), signal);
  await shell.see("Stopped");
  if (signal === "SIGTSTP") expect(shell.screen.buffer.active.type).toBe("normal");
  await shell.press("clear\r");
  await shell.seeNo("Stopped");
  await shell.press("fg\r", "a approve");
  await shell.press("f", "What should change?");
});

test.runIf(process.platform === "linux")("the standard streams serve where there is no /dev/tty", async () => {
  const review = await open(await withPlan(), `setsid --wait ${COMMAND} plan.md > out`);
  await review.approve();
  expect(await review.result()).toEqual({ code: 0, out: `${PLAN}\n` });
});
