import { expect, test } from "vitest";
import { droppedPassages } from "../../src/core/drops.js";
import { sessionWith } from "../support/review.js";

const STEP = "1. Take a full backup first.\n   - Keep it for a week.";
const [BEFORE, AFTER] = [`# Plan\n\n${STEP}\n2. Migrate.`, "# Plan\n\n1. Migrate."];

function afterDrop() {
  const session = sessionWith(BEFORE);
  session.drop(AFTER, [STEP]);
  return session;
}

test("a drop is told at the next feedback, once, and again in the handoff even without the comments", () => {
  const session = afterDrop();
  session.restore(session.records);
  const quote = "> 1. Take a full backup first.\n>    - Keep it for a week.";
  const message = session.composeFeedback("");
  expect(message).toContain(quote);
  session.messageStarted(message);
  expect(session.composeFeedback("More")).not.toContain("backup");
  session.revise(`${AFTER}\n2. Verify.`, "model");
  expect(session.approve(session.openApproval(), { target: "current", withNotes: false }).notes).toContain(quote);
});

test("an undone drop leaves no trace in the feedback", () => {
  const session = afterDrop();
  session.revise(BEFORE, "person");
  expect(session.composeFeedback("Hi")).toBe("Feedback on revision 3 of the plan.\n\nHi");
});

test.each([
  ["under another number", "2. Take a full backup first.\n   - Keep it for a week.", []],
  ["rewrapped", "- Take a full\n  backup first.\n  * Keep it for a week.", []],
  ["as a heading", "### Step 2: Take a full backup first\n\nKeep it for a week.", []],
  ["without its child", "2. Take a full backup first.", ["   - Keep it for a week."]],
  ["only as part of other words", "2. Never take a full backup first.", [STEP]],
])("a step that comes back %s", (_, text, stillDropped) => {
  const session = afterDrop();
  session.revise(`${AFTER}\n${text}`, "person");
  expect(droppedPassages(session.round)).toEqual(stillDropped);
});

test("a twin of the dropped step elsewhere in the plan does not count as its return", () => {
  const session = sessionWith("1. Test.\n2. Build.\n3. Test.");
  session.drop("1. Build.\n2. Test.", ["1. Test."]);
  expect(droppedPassages(session.round)).toEqual(["1. Test."]);
});
