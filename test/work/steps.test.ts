import { expect, test } from "vitest";
import { stepCount } from "../../src/core/implementation.js";
import { building } from "../support/work.js";

const PLAN = `# Plan: greet

1. Parse the name.
   Files: \`a.txt\`, \`b.txt\`
2. Print it.
   Files: \`a.txt\`, \`c.txt\`

Do not touch \`config.json\`.`;
const FILES = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n", "config.json": "{}\n" };

test("each step has its own line counts, and a change through the shell belongs to its step", async () => {
  const job = await building(PLAN, FILES);
  await job.report(1, "started");
  job.write("a.txt", "a\n1\n2\n");
  job.write("b.txt", "B\n");
  await job.report(1, "done");
  await job.report(2, "started");
  job.write("a.txt", "a\n1\n2\n3\n");
  job.write("c.txt", "");
  await job.report(2, "done");
  const { steps } = await job.verdict();
  expect(
    steps.map(({ files }) => files.map(({ file, lines }) => `${file.path} +${lines.added} -${lines.removed}`)),
  ).toEqual([
    ["a.txt +2 -0", "b.txt +1 -1"],
    ["a.txt +1 -0", "c.txt +0 -1"],
  ]);
  expect(await job.line()).toBe("Steps 1–2 done · not verified");
});

test("a step that is reported done with a promised file unchanged is doubtful, and the model hears it once", async () => {
  const job = await building(PLAN, FILES);
  await job.edit("a.txt", "A\n");
  expect(await job.report(1, "done")).toBe(
    "Step 1 is done. Open steps: 2.\nPlan check: b.txt is unchanged, although named by step 1. Correct that, or name the file and give your reason in the note of your next plan_progress.",
  );
  expect(await job.report(1, "done", "It already did that.")).toBe("Step 1 is done. Open steps: 2.");
  expect(await job.line()).toBe("Step 1 doubtful (b.txt unchanged) · step 2 open · not verified");
  expect((await job.verdict()).files.find(({ path }) => path === "b.txt").claim).toBe("It already did that.");
  expect(stepCount(job.session.work)).toBe("1/2 steps · 1 doubtful");

  job.session.dispatch({ type: "departure_accepted", path: "b.txt", isAccepted: true });
  expect(stepCount(job.session.work)).toBe("1/2 steps");
  expect(await job.line()).toMatch(/^Step 1 done · step 2 open/);
});

test("a ruled-out file stands first, and each departure is told once, with the edit or with the next report", async () => {
  const job = await building(PLAN, FILES);
  expect(await job.edit("a.txt", "A\n")).toBeUndefined();
  expect(await job.edit("config.json", "[]\n")).toMatch(/^Plan check: config\.json is ruled out by the plan\./);
  expect(await job.edit("config.json", "[1]\n")).toBeUndefined();
  job.write("added.txt", "");
  expect(await job.report(1, "started", "config.json needed a list.")).toMatch(
    /\nPlan check: added\.txt is not in the plan\./,
  );
  await job.fresh().endTurn({ lastWords: "Two things:\n- `added.txt` holds the samples.\n- Nothing else." });

  const { files } = await job.verdict();
  expect(files.slice(0, 2)).toMatchObject([
    { path: "config.json", isRuledOut: true, claim: "config.json needed a list." },
    { path: "added.txt", status: "not_in_plan", claim: "`added.txt` holds the samples." },
  ]);
  expect(await job.line()).toContain("1 file ruled out by the plan (config.json) · 1 file not in the plan (added.txt)");
});

test("a note that names no file is the reason only for the departures that it hints at", async () => {
  const job = await building(PLAN, FILES);
  await job.edit("invoice.txt", "");
  await job.edit("stray.txt", "");
  await job.report(1, "started", "The invoice needed a public field.");
  const claimOf = async (name: string) => (await job.verdict()).files.find(({ path }) => path === name).claim;
  expect(await claimOf("invoice.txt")).toBe("The invoice needed a public field.");
  expect(await claimOf("stray.txt")).toBeUndefined();
});

test("a note on a later step is not taken for the reason", async () => {
  const job = await building(PLAN, FILES);
  await job.edit("a.txt", "A\n");
  await job.edit("stray.txt", "");
  await job.report(1, "blocked");
  await job.report(2, "started", "Printing now.");
  expect((await job.verdict()).files[0]).toMatchObject({ path: "stray.txt", claim: undefined });
});

test("a file that changed before its step is marked, unless the model reported only the ends of steps", async () => {
  const earlyFiles = async (starts: boolean) => {
    const job = await building(PLAN, FILES);
    if (starts) await job.report(1, "started");
    job.write("c.txt", "C\n");
    await job.report(1, "done");
    await job.report(2, "done");
    return (await job.verdict()).steps[1].files.flatMap(({ file, isEarly }) => (isEarly ? file.path : []));
  };
  expect(await earlyFiles(true)).toEqual(["c.txt"]);
  expect(await earlyFiles(false)).toEqual([]);
});

test("a skipped step is said to be skipped, and its files raise no second alarm", async () => {
  const job = await building(PLAN, FILES);
  for (const path of ["a.txt", "b.txt"]) job.write(path, "new\n");
  await job.report(1, "done");
  await job.report(2, "skipped");
  expect(await job.line()).toBe("Step 1 done · step 2 skipped · not verified");
});

test("without reports a step is judged by its files, and said to be", async () => {
  const job = await building(PLAN, FILES);
  for (const path of ["a.txt", "b.txt"]) job.write(path, "new\n");
  expect(await job.line()).toBe("Step 1 done, judging by the files · not verified · 1 file not touched (c.txt)");
});

test("a step that the file ticks counts as done, and its files need not change again", async () => {
  const job = await building("# Plan\n\n- [x] Edit `a.txt`.\n- [ ] Edit `b.txt`.", FILES);
  expect(job.message).toContain("1. Edit a.txt. [done]");
  expect((await job.verdict()).steps[0]).toMatchObject({ state: "done", source: "plan", doubts: [] });
  expect(await job.statuses()).toEqual({ "b.txt": "not_touched" });
});

test("a plan that names none of the changed files says so once", async () => {
  const job = await building("# Plan\n\nTidy the wording everywhere.", FILES);
  expect(await job.edit("a.txt", "A\n")).toBeUndefined();
  job.write("b.txt", "B\n");
  expect(await job.line()).toBe("2 files changed · not verified · the plan names none of the changed files");
});

test("when the first checkpoint was skipped, promised files are unknown and the line says why", async () => {
  const job = await building(PLAN, FILES);
  job.session.dispatch({ type: "closed" });
  job.session.dispatch({ type: "amended" });
  const { scope } = job.session.implementation;
  job.session.messageStarted(
    job.session.approve(job.session.openApproval(), { target: "current", withNotes: true, scope }).message,
  );
  await job.fresh().begin(AbortSignal.abort());
  job.write("a.txt", "A\n");
  await job.report(1, "done");
  const verdict = await job.verdict();
  expect(await job.statuses()).toEqual({ "a.txt": "changed", "b.txt": "unknown", "c.txt": "unknown" });
  expect(verdict.steps[0].doubts).toEqual([]);
  expect(await job.line()).toMatch(/skipped/);
});

test("the line at the end of a turn comes again only with news", async () => {
  const job = await building(PLAN, FILES);
  job.write("a.txt", "A\n");
  expect(await job.fresh().endTurn()).toMatchObject({ line: expect.stringContaining("not touched"), hasChanges: true });
  expect(await job.fresh().endTurn()).toMatchObject({ line: undefined, hasChanges: false });
});

test("the model is not asked to correct what the person changed or undid between its turns", async () => {
  const job = await building(PLAN, FILES);
  for (const path of ["a.txt", "b.txt"]) job.write(path, "new\n");
  await job.report(1, "done");
  const { from, to } = (await job.fresh().endTurn()).verdict;
  await job.fresh().undo({ from, to, path: "b.txt" });
  job.write("mine.txt", "");
  await job.fresh().begin();
  job.write("its.txt", "");
  expect(await job.report(2, "started")).toMatch(/\nPlan check: its\.txt is not in the plan\. Correct/);
  expect(await job.statuses()).toMatchObject({ "mine.txt": "not_in_plan", "b.txt": "not_touched" });
});

test("a model that stops to ask, or is stopped, raises no warning of what is only not done yet", async () => {
  const job = await building(`${PLAN}\n\nVerify: \`sh check.sh\``, FILES);
  const asks = { lastWords: "**Which name?**\n- The first\n- The last" };
  expect((await job.fresh().endTurn(asks)).summary).toMatchObject({
    text: "No file changed · not verified",
    needsAttention: false,
  });
  await job.report(1, "started");
  expect((await job.fresh().endTurn({ isAborted: true })).summary.needsAttention).toBe(false);
  expect((await job.fresh().endTurn({ lastWords: "Done." })).summary.needsAttention).toBe(true);
  job.write("config.json", "[]");
  expect((await job.fresh().endTurn(asks)).summary.text).toContain("ruled out");
});

test("a promised file is no departure while a model that has reported nothing is still at work", async () => {
  const job = await building(PLAN, FILES);
  const work = job.fresh();
  const alarms = () => work.verdict.files.filter(({ isAlarm }) => isAlarm);
  job.session.runStarted();
  await work.refresh();
  expect(alarms()).toEqual([]);
  job.session.runSettled();
  expect(alarms()).toHaveLength(3);
});
