import { expect, test } from "vitest";
import type { FileChange } from "../../src/core/file-changes.js";
import { replay } from "../../src/core/records.js";
import { Approval } from "../../src/review/decide/approval.js";
import type { WorkCheck } from "../../src/work/check.js";
import { drive, HOST, sessionWith } from "../support/review.js";

const PLAN = "# Plan: greet\n\n1. Edit `a.txt`.\n2. Check it.";
const SAVE = "\x13";
const changed = (path: string, texts: Awaited<ReturnType<FileChange["read"]>>) =>
  ({ path, status: "changed", line: 2, change: { path, kind: "modified", read: async () => texts } }) as const;
const CHECK: WorkCheck = {
  files: [
    changed("a.txt", { before: "one\ntwo\n", after: "one\n2\n" }),
    changed("logo\x1b[2J\n.png", { why: "binary" }),
  ],
};

function implementing(session = sessionWith(PLAN)) {
  const { handoff } = new Approval({ session, host: HOST }, session.openApproval()).approve({ target: "current" });
  session.messageStarted(handoff.message);
  return session;
}

test("comments on a step, a file and a removed line outlast a restart, and go out once, without those on the plan", async () => {
  const session = sessionWith(PLAN);
  const comment = { id: "old", revision: 1, start: 0, end: 0, heading: "", text: "Went as a note.", sent: false };
  session.dispatch({ type: "commented", comment });
  const first = drive(implementing(session), { opening: { screen: "check", check: CHECK } });
  await first.press("c", `Whole file.${SAVE}`, "\r", "c", `Keep this.${SAVE}`);
  expect(first.rows.join("\n")).toMatch(/- two\n.*Keep this\..*\n.*\+ 2/);
  await first.press("q", "G", "c", "Half a thought", "\x03");

  session.restore(session.records);
  const review = drive(session, { opening: { screen: "check", check: CHECK } });
  expect(review.rows.join("\n")).toMatch(
    /a\.txt\n.*Whole file\. +a\.txt · not sent\n.*Keep this.*Check it\.\n.*Half a thought/s,
  );
  expect(review.rows.join("\n")).not.toContain("Went as a note.");
  await review.press("G", "c", SAVE, "f", `Thanks.${SAVE}`);
  const { message } = review.outcome as { message: string };
  expect(message).toBe(`Feedback on your implementation of the plan.

Comment 2, on a.txt:

Whole file.

Comment 3, on line 2 of a.txt, in the diff of the work:
> -two

Keep this.

Comment 4, on line 4 under "Plan: greet":
> 2. Check it.

Half a thought

Thanks.`);
  session.messageStarted(message);
  expect(session.composeFeedback("More.")).toBe("Feedback on your implementation of the plan.\n\nMore.");
  expect(replay(session.records).state).toEqual(session.state);
});

test("a file without lines says why, and its name cannot drive the terminal", async () => {
  const review = drive(implementing(), { opening: { screen: "check", check: CHECK } });
  await review.press("\r", "\x1b[C");
  expect([review.pane.title, review.rows]).toEqual([
    "logo␛[2J␊.png",
    [expect.stringContaining("No lines to compare: binary.")],
  ]);
  expect(review.hints).not.toContain("c comment");
});

test("an open check follows the model's work", async () => {
  const session = implementing();
  const review = drive(session, { opening: { screen: "check", check: { files: [] }, measure: async () => CHECK } });
  expect(review.rows).toContain("No file has changed.");
  session.dispatch({ type: "progressed", step: 1, status: "started" });
  session.dispatch({ type: "touched", path: "a.txt" });
  session.dispatch({ type: "progressed", step: 1, status: "blocked", note: "No key." });
  session.dispatch({ type: "touched", path: "later.txt" });
  await review.press("");
  expect(review.rows.join("\n")).toMatch(
    /┆ ✗ blocked · Model: No key\.\n +┆ +a\.txt +\+1 −1\n2\. Check it\.\n +┆ ○ not reported/,
  );
});

test("an open check shows what a shell command changed once the run ends", async () => {
  const session = implementing();
  session.runStarted();
  const review = drive(session, { opening: { screen: "check", check: { files: [] }, measure: async () => CHECK } });
  await review.press("");
  expect(review.rows).toContain("No file has changed.");
  session.runSettled();
  await review.press("");
  expect(review.rows).toContain("2 changed");
});

test("many untouched files do not push the changed ones out of view", () => {
  const untouched = Array.from({ length: 30 }, (_, n) => ({ path: `${n}.txt`, status: "not_touched" as const }));
  const review = drive(implementing(), {
    opening: { screen: "check", check: { files: [...untouched, ...CHECK.files] } },
  });
  expect(review.rows.join("\n")).toMatch(/2 changed\n +a\.txt.*30 not touched/s);
});

test("asking for the remaining steps shows the request first, and backing out leaves no draft", async () => {
  const session = implementing();
  session.dispatch({ type: "progressed", step: 1, status: "skipped" });
  const review = drive(session, { opening: { screen: "check", check: CHECK } });
  await review.press("r");
  expect(JSON.stringify(review.content.field)).toContain("Step 2 of the plan is not reported as finished.");
  await review.press("\x1b", "A");
  expect([session.round?.drafts, review.outcome]).toEqual([{}, { kind: "amend" }]);
});

test("the history of an approved plan can be read, but not restored", async () => {
  const review = drive(implementing(sessionWith("# Plan: first", PLAN)), { opening: { screen: "preview" } });
  await review.press("h", "j");
  expect([review.pane.title, review.hints.includes("u restore")]).toEqual(["History", false]);
  await review.press("\r");
  expect(review.rows).toContain("# Plan: first");
});

test("the note survives a cancelled approval, and step 2 shows it with the chosen model", async () => {
  const session = sessionWith(PLAN);
  const host = {
    ...HOST,
    models: () => ["mock/m1", "mock/m2"],
    destinations: (model = "mock/m1") => [{ target: "current" as const, label: "Here", model }],
  };
  const review = drive(session, { host });
  await review.press("a", "c", "Only step 1.\r\r\r", "\x1b", "\x1b", "a", "m", "j\r", "\r");
  expect(review.paragraphs.join(" ")).toMatch(
    /mock\/m2 gets exactly this text with your note.*Your note: Only step 1\./,
  );
  await review.press("c", "m", "\x1b[C", "\r");
  expect(review.outcome).toMatchObject({ handoff: { model: "mock/m2", note: "Only step 1.", notes: "Only step 1." } });
});
