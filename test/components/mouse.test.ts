import { expect, test } from "vitest";
import { V1, V2 } from "../support/plans.js";
import { sessionWith } from "../support/review.js";
import { onScreen, WIDE } from "../support/screen.js";
import { KEY } from "../support/terminal.js";

const PLAN = "# Plan\n\n## Steps\n\n- one\n- two\n- three\n\n## Risks\n\n- none";

test("a click puts the cursor on a line, a drag selects lines, and a click on a hint runs it", async () => {
  const session = sessionWith(PLAN);
  const review = onScreen(session);
  await review.click("two");
  expect(review.cursorRow.text).toBe("• two");
  await review.mouse("drag", "one");
  await review.mouse("release", "one");
  await review.click("c comment");
  await review.press("both");
  await review.click("Ctrl+S save");
  expect(session.round?.comments).toMatchObject([{ start: 4, end: 5, text: "both" }]);
});

test("a click on an outline entry goes there, and leaves the focus in the plan", async () => {
  const review = onScreen(sessionWith(PLAN), { size: WIDE });
  await review.click("Risks", 100);
  expect([review.panes.main.hasFocus, review.cursorRow.text]).toEqual([true, "## Risks"]);
});

test("a click chooses in a dialog, and the plan behind it takes none", async () => {
  const review = onScreen(sessionWith(PLAN));
  await review.press("x");
  await review.click("two");
  expect(review.panes.main.facts.at(-1)).toEqual([{ text: "line 1/11" }]);
  await review.click("Exit without saving");
  expect(review.outcome).toEqual({ kind: "exit" });
});

test("at step 2 a click can only cancel, even with Approve selected", async () => {
  const review = onScreen(sessionWith(PLAN));
  await review.press("a");
  await review.click("In a fresh session");
  await review.click("↑↓ select");
  await review.click("  Approve  ");
  expect([review.content.choices[0].isSelected, review.notice]).toEqual([
    true,
    expect.stringContaining("cannot approve"),
  ]);
  await review.press(KEY.right);
  await review.click("❯ Approve");
  await review.click("Enter confirm");
  expect([review.outcome, review.content.step]).toEqual([undefined, 2]);
  await review.click("Cancel");
  expect([review.content.kind, review.notice]).toEqual(["plan", "Nothing was approved."]);
});

test("the wheel scrolls the pane under the pointer, also behind a form", async () => {
  const review = onScreen(sessionWith(V1, V2));
  await review.press("f", "typed");
  await review.mouse("wheelDown", "## Goal");
  expect([review.lines()[1].includes("# Migrate"), review.content.field.rows[0].text]).toEqual([false, "typed"]);
});

test("a click in the editor places the caret, counting wide letters", async () => {
  const session = sessionWith("first\n界界 target");
  const review = onScreen(session);
  await review.press("e");
  await review.click("target");
  await review.press("my ", KEY.save);
  expect(session.latest?.text).toBe("first\n界界 my target");
});
