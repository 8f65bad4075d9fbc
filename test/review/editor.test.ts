import fc from "fast-check";
import { expect, test } from "vitest";
import { markdownPlan } from "../support/markdown-arbitrary.js";
import { V1 } from "../support/plans.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { KEY, pasted } from "../support/terminal.js";

test("one step is edited at the cursor's line, and becomes an unapproved revision of the person's", async () => {
  const session = sessionWith(V1);
  const review = drive(session);
  await review.press("/Retry 3\r", "e", KEY.end, "\x17\x17", "backoff", KEY.save);
  expect([session.latest, session.phase]).toMatchObject([
    { number: 2, author: "person", text: V1.replace("fixed delay", "backoff") },
    "ready",
  ]);
  expect(review.cursorRow).toMatchObject({ mark: "changed", text: expect.stringContaining("{+backoff+}") });
});

test("opening and saving an untouched plan changes no byte", async () => {
  await fc.assert(
    fc.asyncProperty(
      markdownPlan.filter((plan) => plan.trim() !== ""),
      async (plan) => {
        const session = sessionWith(plan);
        const review = drive(session);
        await review.press("e", KEY.down + KEY.end + KEY.pageDown, KEY.save);
        expect([review.notice, session.round?.revisions.length]).toEqual(["Nothing changed.", 1]);
        await review.press("e", "x", KEY.save);
        expect(session.latest?.text.length).toBe(plan.length + 1);
      },
    ),
    { seed: 5, numRuns: 60 },
  );
});

test("moving up and down remembers the column across a short line and wide letters", async () => {
  const session = sessionWith("abcdef\nx\n界界界界");
  await drive(session).press("e", KEY.right.repeat(4) + KEY.down + KEY.down, "!", KEY.save);
  expect(session.latest?.text).toBe("abcdef\nx\n界界!界界");
});

test("Esc keeps the edit for next time, and it can be reverted", async () => {
  const session = sessionWith("plan");
  await drive(session).press("e", "my ", KEY.escape, "q");
  session.restore(session.records);
  const review = drive(session);
  await review.press("e", "all ");
  expect(review.content.field.rows[0]).toMatchObject({ text: "all ", caret: { under: "m", after: "y plan" } });
  await review.press("\x12", KEY.escape);
  expect(session.round?.drafts).toEqual({});
});

test("a refused save keeps the text", async () => {
  const session = sessionWith("plan");
  session.maxPlanBytes = 10;
  const review = drive(session);
  await review.press("e", pasted("far too long "), KEY.save);
  expect([review.notice, review.content.field.rows[0].text]).toEqual([
    expect.stringContaining("over the limit"),
    "far too long ",
  ]);
});

test("saving over a newer revision asks first", async () => {
  const session = sessionWith("plan");
  const review = drive(session);
  await review.press("e", "my ");
  session.revise("newer", "model");
  await review.press(KEY.save, KEY.enter);
  expect([review.content.kind, session.latest?.text]).toEqual(["editor", "newer"]);
  await review.press(KEY.save, KEY.down, KEY.enter);
  expect(session.round?.revisions.map(({ text }) => text)).toEqual(["plan", "newer", "my plan"]);
});

test("when the external editor fails, what it saved stays in the field and is no revision", async () => {
  const session = sessionWith("plan");
  const review = drive(session, {
    host: { ...HOST, editExternally: async () => ({ text: "half done", failure: "It crashed." }) },
  });
  await review.press(KEY.ctrlG);
  expect([review.notice, session.latest?.text, session.round?.drafts.plan.text]).toEqual([
    "It crashed. Your text is kept here.",
    "plan",
    "half done",
  ]);
  await review.press(KEY.undo, KEY.save);
  expect(review.notice).toBe("Nothing changed.");
});

test("undoing a revert does not get around the question about a newer revision", async () => {
  const session = sessionWith("plan");
  const review = drive(session);
  await review.press("e", "my ");
  session.revise("newer", "model");
  await review.press("\x12", KEY.undo, KEY.save);
  expect(review.pane.title).toBe("Save over a newer revision?");
});

test("reverting takes the latest revision as the base, so saving warns of no conflict", async () => {
  const session = sessionWith("plan");
  const review = drive(session);
  await review.press("e", "my ");
  session.revise("newer", "model");
  await review.press("\x12", "even ", KEY.save);
  expect(session.latest?.text).toBe("even newer");
});

test("a page key in the same burst as the key that opens the editor moves a whole page", async () => {
  const review = drive(sessionWith("line\n".repeat(60)));
  await review.press(`e${KEY.pageDown}`);
  expect(review.facts[1]).toBe("line 22/61");
});

test("the review names the text that a killed editor left", async () => {
  const review = drive(sessionWith("plan"), { host: { ...HOST, abandonedEdits: async () => ["/tmp/x/plan.md.save"] } });
  await expect.poll(() => review.notice).toBe("Your editor was cut off. Its text is kept in /tmp/x/plan.md.save");
});
