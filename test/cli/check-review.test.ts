// @module-tag slow
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { worldFor } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { shell } from "../support/workspace.js";
import { CLI } from "./command.js";

async function withWork() {
  const world = await worldFor();
  world.write("PLAN.md", "# Greet\n\n1. Edit `a.txt`.\n");
  shell(world.project, "echo old > a.txt; git init; git add .; git commit -m first; git tag start; echo DEBUG > a.txt");
  const open = async (options = "") => {
    const line = `exec "${process.execPath}" "${CLI}" check PLAN.md --review --since start ${options} > ../out`;
    const review = world.terminal("/bin/sh", ["-c", line]);
    await review.seeReady("d diff");
    return review;
  };
  return { world, open };
}

const exitCodeOf = async (review) => (await review.exited).exitCode;

test("check --review keeps a comment, sends it, shows the reply, and ends when the plan is closed", async () => {
  const { world, open } = await withWork();
  const first = await open();
  await first.press("d", "+ DEBUG");
  expect(first.text).toContain("since start");
  // The terminal answers that its background is white.
  expect(first.raw).toContain("\x1b]11;?");
  await first.press("\x1b]11;rgb:ffff/ffff/ffff\x1b\\");
  await until(() => first.raw.includes("\x1b[48;5;194m"));
  await first.press(`/DEBUG${KEY.enter}`, '1 line with "DEBUG"');
  await first.press(`cRemove this${KEY.save}`, "not sent");
  await first.kill();

  world.write("PLAN.md", "# Greet\n\n- [x] Edit `a.txt`.\n");
  const second = await open("--json");
  await second.press("f", "Remove this");
  await second.press(KEY.save);
  expect(await exitCodeOf(second)).toBe(1);
  expect(JSON.parse(world.read("../out"))).toMatchObject({
    decision: "changes_requested",
    comments: [{ number: 1, text: "Remove this", file: { path: "a.txt", startLine: 1 } }],
  });

  shell(world.project, "echo new > a.txt; git commit -am work; echo 'Comment 1: It is gone now.' > ../reply");
  const third = await open("--note ../reply");
  await third.press("d", "It is gone now.");
  await third.press(KEY.escape, "D done");
  await third.press("D");
  await third.seeReady("Close the plan?");
  await third.press(KEY.enter);
  expect(await exitCodeOf(third)).toBe(0);
  expect(existsSync(join(world.project, ".git/plan-review"))).toBe(false);
});

test("check --review exits 3 with no output when it is cancelled, and an approval carries unsent comments", async () => {
  const { world, open } = await withWork();
  const first = await open();
  await first.press("d", "+ DEBUG");
  await first.press(`/DEBUG${KEY.enter}cLog less${KEY.save}`, "not sent");
  await first.press(KEY.ctrlC, /Cancelled.*Unsent work is kept/);
  expect(await exitCodeOf(first)).toBe(3);
  expect(world.read("../out")).toBe("");

  const second = await open();
  await second.press("D");
  await second.seeReady("Close it anyway");
  await second.press(KEY.down + KEY.enter);
  expect(await exitCodeOf(second)).toBe(0);
  expect(world.read("../out")).toMatch(/^Step 1 done.*---\n\nNotes that come with the approval:.*a\.txt.*Log less/s);
});

test("check --review --json tells of an undone change with the feedback", async () => {
  const { world, open } = await withWork();
  world.write("0-stray.txt", "oops\n");
  const review = await open("--json");
  await review.press("d", "oops");
  await review.press("u");
  await review.seeReady(/Undo .*stray\.txt/);
  await review.press(KEY.up, "❯ Delete the file");
  await review.press(KEY.enter, "Ctrl+Z");
  await review.press(`fKeep to the plan${KEY.save}`);
  expect(await exitCodeOf(review)).toBe(1);
  expect(JSON.parse(world.read("../out")).feedback).toMatch(/0-stray\.txt.*Keep to the plan/s);
});
