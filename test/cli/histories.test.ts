// @module-tag slow
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KEY } from "../support/terminal.js";
import { REVISED } from "../support/world.js";
import { open, run, withPlan } from "./command.js";

test("--id gives piped plans a history", async () => {
  const world = await withPlan();
  const first = await open(world, "review - --id ../mine < plan.md");
  await first.press(`jcin French${KEY.save}f${KEY.save}`);
  await first.exited;
  world.write("plan.md", REVISED);
  await (await open(world, "review - --id ../mine < plan.md")).see(/revision 2 · ~1.*in French/);
  await (await open(world, "review - --id other < plan.md")).see("revision 1");
});

test("old piped and named histories are cleared away, but not a file's, and none with unsent work", async () => {
  const world = await withPlan();
  const folder = join(world.env.HOME, ".local/state/plan-review");
  const histories = () => readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  const seen: string[] = [];
  const leave = async (line: string, keys: string, days: number) => {
    const review = await open(world, line);
    await review.press(keys);
    await review.exited;
    const name = histories().find((each) => !seen.includes(each));
    seen.push(name);
    const time = new Date(Date.now() - days * 24 * 3600_000);
    utimesSync(join(folder, name), time, time);
    return name;
  };
  const [sent, unsent] = [`fno${KEY.save}`, `fhalf${KEY.ctrlC}`];
  await leave("echo one | review -", sent, 2);
  await leave("echo two | review - --id old", sent, 31);
  const kept = [
    await leave("echo three | review - --id recent", sent, 2),
    await leave("echo four | review -", unsent, 99),
    await leave("review plan.md", sent, 99),
    await leave("echo five | review -", sent, 0),
  ];
  expect(histories().sort()).toEqual(kept.sort());
});

test.each(["wait", "check", "demo", "setup", "hook", "open"])("a file that is named %s is a plan", async (name) => {
  const world = await withPlan();
  world.write(name, "Just a plan");
  expect(await run(world, [name, "--print"])).toEqual({ code: 0, stdout: "Just a plan\n", stderr: "" });
});
