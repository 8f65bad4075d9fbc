import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { worldFor } from "../support/on-hosts.js";
import { V1, V2, V3 } from "../support/plans.js";
import { KEY } from "../support/terminal.js";
import { until } from "../support/until.js";
import { PLAN, REVISED } from "../support/world.js";
import { CLI, open, run, withPlan } from "./command.js";

test("approving exits 0 and gives the exact plan, with comments as notes", async () => {
  const world = await withPlan();
  const review = await open(world, "cat plan.md | review - --json");
  await review.press(`jcgently${KEY.save}`, "not sent");
  await review.approve();
  const { code, out } = await review.result();
  expect([code, JSON.parse(out)]).toEqual([
    0,
    {
      decision: "approved",
      digest: createHash("sha256").update(PLAN).digest("hex"),
      plan: PLAN,
      feedback: "",
      comments: [
        {
          number: 1,
          startLine: 3,
          endLine: 3,
          heading: "Plan: add a greeting",
          quote: "1. Write `hello.txt`.",
          text: "gently",
        },
      ],
    },
  ]);
});

test("feedback exits 1, and the next review of that file shows what became of it", async () => {
  const world = await withPlan();
  const first = await open(world, "review plan.md");
  await first.press(`jcin French${KEY.save}f${KEY.save}`);
  expect(await first.result()).toEqual({
    code: 1,
    out: expect.stringContaining("> 1. Write `hello.txt`.\n\nin French\n"),
  });
  world.write("plan.md", REVISED);
  await (await open(world, "review plan.md")).see(/~1.*sent · passage changed/);
});

test("cancelling exits 3 and writes nothing, and unsent work is there after a restart", {
  tags: ["slow"],
}, async () => {
  const world = await withPlan();
  const first = await open(world, "review plan.md --write");
  await first.press(`eMy ${KEY.save}`, "Saved as revision 2");
  await first.press(`fhalf typed${KEY.ctrlC}`);
  expect([await first.result(), world.read("plan.md")]).toEqual([{ code: 3, out: "" }, PLAN]);

  const second = await open(world, "review plan.md");
  await second.see("My # Plan");
  await second.press("f", "half typed");
  await second.press(KEY.save);
  expect([(await second.result()).out, world.read("plan.md")]).toEqual([
    expect.stringContaining(`my edits:\n\nMy ${PLAN}`),
    PLAN,
  ]);
});

test("a BOM and CRLF change nothing on screen, and --write keeps them", { tags: ["slow"] }, async () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const clean = await open(await withPlan(), "review plan.md");
  const world = await withPlan(saved(PLAN));
  const review = await open(world, "review plan.md --write");
  await until(
    () => review.text === clean.text,
    () => `this screen:\n${clean.text}\nand not:\n${review.text}`,
  );
  await review.press(`Ge${KEY.end}\r3. Rest.${KEY.save}`, "Saved as revision 2");
  await review.approve();
  expect([(await review.result()).code, world.read("plan.md")]).toEqual([0, saved(`${PLAN}\n3. Rest.`)]);
});

test("--against marks what changed, also after a restart", { tags: ["slow"] }, async () => {
  const world = await withPlan(V3);
  world.write("old.md", V2);
  for (const _ of ["first", "again"]) {
    const review = await open(world, "review plan.md --against old.md");
    await review.press("]]", "− 2. Secret rotation");
    await review.see("revision 2 · ~1 −1");
    await review.press(`fdraft${KEY.ctrlC}`);
    await review.exited;
  }
});

test("an editor in the terminal gets the keyboard, and the review comes back", { tags: ["slow"] }, async () => {
  const world = await withPlan();
  world.env.EDITOR = `sh -c 'echo TYPE NOW; read line; echo "$line" > "$0"'`;
  const review = await open(world, "review plan.md");
  await review.press(KEY.ctrlG, "TYPE NOW");
  await review.press("# From the editor\r", "Saved as revision 2");
  review.resize(40, 10);
  // The footer is this short only once the review has learnt the new size.
  await review.see(/^.{0,31}Esc close/m);
  await review.press("S", "1 # From the editor");
});

test.each(["quit", "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])(
  "after %s the terminal is as it was, and the draft is kept",
  { tags: ["slow"] },
  async (ending) => {
    const world = await withPlan();
    const line = `echo BEFORE; stty -g > before; sh -c 'echo $$ > pid; exec "$0" "$1" plan.md' "${process.execPath}" "${CLI}"; stty -g > after; echo OVER`;
    const review = await open(world, line);
    await review.press("fkeep me", "keep me");
    if (ending === "quit") await review.press(KEY.ctrlC);
    else process.kill(Number(world.read("pid")), ending);
    await review.see(/BEFORE.*OVER/);

    expect(world.read("after")).toBe(world.read("before"));
    expect(review.screen.modes).toMatchObject({
      bracketedPasteMode: false,
      mouseTrackingMode: "none",
      wraparoundMode: true,
    });
    expect(review.raw.lastIndexOf("\x1b[?25h")).toBeGreaterThan(review.raw.lastIndexOf("\x1b[?25l"));
    await (await open(world, "review plan.md")).press("f", "keep me");
  },
);

test("a demo scene is live, and lists the others", { tags: ["slow"] }, async () => {
  const demo = await open(await worldFor(), "review demo");
  await demo.press("d", "revision 1 → 2");
  await demo.press(KEY.ctrlC);
  await until(() => demo.hasExited);
  expect(await demo.result()).toEqual({ code: 0, out: expect.stringContaining("questions") });
});

test("--print renders the plan or the diff to a width, with no escape", async () => {
  const world = await withPlan(`${V2}\x1b[2J`);
  world.write("old.md", V1);
  const { stdout, code } = await run(world, ["plan.md", "--print", "--width", "40"]);
  expect([code, Math.max(...stdout.split("\n").map((row) => row.length)), stdout.includes("\x1b")]).toEqual([
    0,
    40,
    false,
  ]);
  expect((await run(world, ["-", "--print", "--against", "old.md"], V2)).stdout).toMatch(
    /- +- Retry 3 times.*\n.*\+ +- Retry 8 times/,
  );
});

test("--help and --version answer on standard output", async () => {
  const world = await worldFor();
  expect(await run(world, ["--version"])).toEqual({ stdout: `${manifest.version}\n`, stderr: "", code: 0 });
  expect((await run(world, ["--help"])).stdout).toContain("--against OLD");
});

test.each([
  [["missing\x1b[2J.md"], "Cannot read missing␛[2J.md: no such file or directory."],
  [["empty.md"], "empty.md is empty."],
  [["binary.md"], "binary.md is not UTF-8 text"],
  [["utf16.md"], "utf16.md is not UTF-8 text"],
  [["large.md"], "large.md is larger than 1 MiB."],
  [["folder"], "folder is a folder, not a file."],
  [["plan.md", "--against", "folder"], "folder is a folder"],
  [["plan.md"], "needs a terminal"],
  [["plan.md", "--wat"], "Unknown option '--wat'"],
  [["plan.md", "--print", "--width", "wide"], "--width takes"],
  [["-", "--write"], "--write needs a file"],
  [["demo", "nope"], 'no scene "nope"'],
  [["setup", "cursor"], "setup takes one of claude, codex, gemini"],
  [["setup", "claude", "--remove", "--print"], "setup takes only"],
  [["wait"], "needs a terminal"],
  [["plan.md", "--id", ""], "--id needs a name"],
  [[], "Name one file"],
])("%j gets one clear line and exit 2", async (args, message) => {
  const world = await withPlan();
  world.write("empty.md", "\uFEFF\r\n");
  world.write("binary.md", Buffer.from([0x89, 0x50, 0xff]));
  world.write("utf16.md", Buffer.from("# Plan", "utf16le"));
  world.write("large.md", "x".repeat(2 ** 20 + 1));
  mkdirSync(join(world.project, "folder"));
  const { stdout, stderr, code } = await run(world, args);
  expect([code, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringContaining(message), ""]]);
});

test("when the file has changed under an unsent edit, the review says where the edit is", {
  tags: ["slow"],
}, async () => {
  const world = await withPlan();
  const first = await open(world, "review plan.md");
  await first.press(`eMy ${KEY.save}q`);
  await first.exited;
  world.write("plan.md", REVISED);
  await (await open(world, "review plan.md")).see("The file has changed: your edit is revision 2 in the history.");
});
