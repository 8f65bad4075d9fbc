import { expect, test } from "vitest";
import { NOTE_FIELD } from "../../src/core/drafts.js";
import { continuationOf } from "../../src/core/inheritance.js";
import { stepsNamed } from "../../src/core/step-names.js";
import { Coverage } from "../../src/review/decide/coverage.js";
import { scopeOf } from "../../src/work/scope/read-scope.js";
import { sessionWith } from "../support/review.js";
import { building } from "../support/work.js";

const PLAN = `# Plan: greet

1. Parse.
   Files: \`a.txt\`
   Verify: \`test -s a.txt\`
2. Print.
   Files: \`a.txt\`, \`b.txt\`
   Verify: \`test -s b.txt\`
3. Explain.
   Files: \`c.txt\``;
const FILES = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" };

test("the model gets the whole plan, and is told where to stop, again with its last report", async () => {
  const job = await building(PLAN, FILES, { through: 1 });
  expect(job.message).toContain(PLAN);
  expect(job.message).toContain("2. Print. [not approved yet]");
  expect(job.message).toMatch(/Finish step 1, .* and then stop\. Steps 2, 3 are not approved yet: do not start them\./);
  await job.edit("a.txt", "A\n");
  expect(await job.report(1, "done")).toBe(
    "Step 1 is done. The approved part is finished: run its verification (`test -s a.txt`), and stop. Steps 2, 3 are not approved yet: do not start them.",
  );
});

test("a step that forgot its list of files is held to the files that its words change", async () => {
  const plan = "1. Parse.\n   Files: `a.txt`\n2. Update `b.txt`.\n3. Edit `c.txt`.";
  const job = await building(plan, FILES, { through: 2 });
  expect(await job.edit("c.txt", "C\n")).toMatch(/^Nothing was changed: c\.txt belongs to step 3/);
  await job.report(2, "done");
  expect(await job.line()).toContain("2 doubtful (b.txt unchanged)");
});

test("the next part's model is not told that a doubtful step is simply done", async () => {
  const job = await building(PLAN, FILES, { through: 1 });
  await job.report(1, "done", "Easy.");
  expect(await job.approve()).toContain("1. Parse. [done, but a.txt did not change: Easy.]");
});

test("later steps are not due, and the model is held to that", async () => {
  const job = await building(PLAN, FILES, { through: 1 });
  await expect(job.report(2, "started")).rejects.toThrow("Step 2 is not approved yet. Stop after step 1");
  expect(await job.edit("b.txt", "B\n")).toMatch(/^Nothing was changed: b\.txt belongs to step 2/);
  expect(await job.edit("a.txt", "A\n")).toBeUndefined();
  await job.report(1, "done");
  await job.fresh().verify(["test -s a.txt"]);
  expect(await job.statuses()).toEqual({ "a.txt": "changed", "b.txt": "not_due", "c.txt": "not_due" });
  expect(await job.line()).toBe("Step 1 done · test -s a.txt passed");

  job.write("c.txt", "C\n");
  expect(await job.line()).toContain("1 file ahead of the approval (c.txt)");
});

test("a further part counts only once its message starts, and repeats neither the plan nor the note", async () => {
  const job = await building(PLAN, FILES, { through: 1, note: "Phase 1 only." });
  const { session } = job;
  await job.report(1, "done");
  const choice = {
    target: "current",
    withNotes: true,
    scope: session.work.scope,
    through: 2,
    isPlanKnown: true,
  } as const;
  const lost = session.approve(session.openApproval(), choice);
  job.fresh();
  expect(() => session.messageStarted(lost.message)).toThrow("no longer held");
  expect(session.work.through).toBe(1);

  const message = await job.approve(choice);
  expect(message).toMatch(/^Go on with the approved plan\..*Finish step 2, .*Step 3 is not approved yet/s);
  expect(message).not.toMatch(/Files:|Phase 1 only/);
  expect(session.work).toMatchObject({ through: 2, steps: [{ status: "done" }, {}, {}] });
});

test("the draft of a note ends with its approval", () => {
  const session = sessionWith(PLAN);
  session.dispatch({ type: "drafted", field: NOTE_FIELD, draft: { text: "Phase 1 only.", revision: 1 } });
  session.messageStarted(session.approve(session.openApproval(), { target: "current", withNotes: true }).message);
  session.dispatch({ type: "amended" });
  expect(session.round.drafts).toEqual({});
});

test("approving through the last step is approving everything, and through finished steps is refused", async () => {
  const job = await building(PLAN, FILES, { through: 1 });
  await job.report(1, "done");
  await expect(job.approve({ through: 1 })).rejects.toThrow("Every step through 1 is finished");
  await job.approve({ through: 3 });
  expect(job.session.work.through).toBeUndefined();
});

test("a comment on the work is a thread, which a new session takes over with the progress", async () => {
  const job = await building(PLAN, FILES);
  const { session } = job;
  await job.report(1, "done", "Short.");
  const file = { path: "a.txt", start: 0, end: 0, quote: "+A", isDiff: true };
  const comment = { id: "c", revision: 1, start: 2, end: 2, heading: "", text: "Why?", sent: false, file };
  session.dispatch({ type: "commented", comment });
  const feedback = session.composeFeedback("");
  expect(feedback).toContain('as in "Comment 1: …"');
  session.messageStarted(feedback);
  session.modelSaid("Comment 1: Because.");

  const next = sessionWith(PLAN);
  next.dispatch(JSON.parse(JSON.stringify(continuationOf(session.work))));
  expect(next.work).toBeUndefined();
  const choice = { target: "current", withNotes: true, scope: session.work.scope } as const;
  next.messageStarted(next.approve(next.openApproval(), choice).message);
  expect(next.work.base).toBe(session.work.base);
  expect(next.work.steps[0]).toMatchObject({ status: "done", note: "Short." });
  expect(next.round.comments).toMatchObject([{ isOnWork: true, isResolved: false, replies: [{ text: "Because." }] }]);
});

test("the model hears of an undone change with the next message, unless it was brought back first", async () => {
  const job = await building(PLAN, FILES);
  job.write("a.txt", "A\n");
  const { from, to } = await job.verdict();
  await job.fresh().undo({ from, to, path: "a.txt" });
  expect(job.session.composeFeedback("Go on.")).toContain("I undid your change to a.txt.");
  await job.fresh().redo();
  expect(job.session.composeFeedback("Go on.")).not.toContain("a.txt");
  expect((await job.statuses())["a.txt"]).toBe("changed");
});

test("a plan whose phases hold steps of their own is spoken of in phases", async () => {
  const phase = (number: number, file: string) => `## Phase ${number}: Work\n\n1. Edit \`${file}\`.\n2. Look.`;
  const job = await building(`# Plan\n\n${phase(1, "a.txt")}\n\n${phase(2, "b.txt")}`, FILES, { through: 1 });
  expect(job.message).toMatch(/Finish phase 1, .* Phase 2 is not approved yet/);
  expect(await job.edit("b.txt", "")).toMatch(/belongs to phase 2, .* Stop after phase 1\./);
  await job.edit("a.txt", "A\n");
  expect(await job.report(1, "done")).toMatch(/^Phase 1 is done/);
  expect(await job.line()).toMatch(/^Phase 1 done/);
});

test.each([
  [[undefined, undefined], "steps 1–2"],
  [["Task 1", "Task 2"], "tasks 1–2"],
  [["1.1", "1.2", "2.1"], "1.1–2.1"],
  [["Schritt 1"], "Schritt 1"],
])("steps labelled %j are called %s", (labels, name) => {
  const steps = labels.map((label, index) => ({ number: index + 1, label }));
  expect(stepsNamed(steps, "–")).toBe(name);
});

test("a further part's note can allow a file, and an earlier note no longer rules one out", async () => {
  const session = sessionWith(`${PLAN}\n\nDo not touch \`config.json\`.`);
  const scopeWith = (note: string) => new Coverage({ session, host: {} }, session.latest.text, note).scope;
  const note = "Do not touch `c.txt`.";
  const scope = scopeWith(note);
  expect(scope.ruledOut.map(({ path }) => path)).toEqual(["config.json", "c.txt"]);
  const choice = { target: "current", withNotes: true, scope, note, through: 1 } as const;
  session.messageStarted(session.approve(session.openApproval(), choice).message);

  const next = scopeWith("Also update `docs/notes.md`.");
  expect(next.ruledOut.map(({ path }) => path)).toEqual(["config.json"]);
  expect(next.files.map(({ path }) => path)).toEqual(["a.txt", "b.txt", "c.txt", "docs/notes.md"]);
});

test("an amendment opens a finished step again if its text changes, but not if it is renumbered or rewrapped", async () => {
  const job = await building("# Plan\n\n1. Retry.\n   - on 429\n2. Wait.\n   - for one second", { "a.txt": "" });
  await job.report(1, "done");
  await job.report(2, "done");
  const amended = "# Plan\n\n1. Log.\n2. Retry.\n   - on 503\n3. Wait.\n   - for one\n     second";
  job.session.dispatch({ type: "amended" });
  job.session.revise(amended, "model");
  expect(await job.approve({ scope: scopeOf(amended) })).toContain("1. Log.\n2. Retry.\n3. Wait. [done]");
});

test("a file that a note allowed raises no alarm after an amendment", async () => {
  const note = "Also update `NEWS.md`.";
  const job = await building(PLAN, FILES, { through: 1, note, scope: scopeOf(PLAN, { notes: note }) });
  for (const path of ["a.txt", "NEWS.md"]) job.write(path, "new\n");
  job.session.dispatch({ type: "amended" });
  await job.approve();
  expect((await job.verdict()).files[0]).toMatchObject({ path: "NEWS.md", isAlarm: false });
});

test("a model that never reported the first part is told not to build it again", async () => {
  const job = await building(PLAN, FILES, { through: 1 });
  expect(await job.approve({ through: 2 })).toContain("not reported as finished: step 1. Do not redo what is built.");
});
