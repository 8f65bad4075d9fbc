import { expect, test } from "vitest";
import { drive, HOST, sessionWith } from "../support/review.js";
import { onScreen } from "../support/screen.js";
import { KEY } from "../support/terminal.js";

const PLAN = "# Plan\n\n## Steps\n\n1. Take a backup\n2. Warn the users\n3. Migrate the table\n4. Switch reads";
const WITHOUT_TWO = "# Plan\n\n## Steps\n\n1. Migrate the table\n2. Switch reads";

/** The cursor is on the first of two removed steps. */
async function onRemoval(options = {}) {
  const session = sessionWith(PLAN, WITHOUT_TWO);
  const review = onScreen(session, options);
  await review.press("]");
  return { session, review };
}

test("a selection of removed items is commented on and copied as they were", async () => {
  const copied: string[] = [];
  const { session, review } = await onRemoval({ host: { ...HOST, copy: (text) => void copied.push(text) } });
  await review.press("v", "j", "c");
  expect(review.rowOf("Comment on lines 5-6")).toBe(review.rowOf("Warn the users") + 1);
  await review.press("Keep these.", KEY.save, "v", "k", "y");
  expect(session.composeFeedback("")).toContain("> 1. Take a backup\n> 2. Warn the users\n\nKeep these.");
  expect(copied.map((text) => text.trim())).toEqual(["1. Take a backup\n2. Warn the users"]);
});

test("dropping a selection never takes the item above a removed one", async () => {
  const { session, review } = await onRemoval();
  await review.press("v", "j", "-");
  expect(session.latest?.text).toBe(WITHOUT_TWO);
  await review.press("j", "-");
  expect(session.latest?.text).toBe("# Plan\n\n## Steps\n\n1. Switch reads");
});

test("c on a removed item goes on with its unsent comment", async () => {
  const { session, review } = await onRemoval();
  await review.press("c", "Why", KEY.save, "c", "?", KEY.save);
  expect(session.round?.comments.map(({ text }) => text)).toEqual(["Why?"]);
});

test("an open field stays under its item when a new revision removes that", async () => {
  const session = sessionWith(PLAN);
  const review = onScreen(session);
  await review.press("/Warn\r", "c", "How?");
  session.revise(WITHOUT_TWO, "model");
  expect(review.rowOf("Comment on line 6")).toBe(review.rowOf("Warn the users") + 1);
});

test("a drop leaves the model's marks in the next review, and d compares the same two revisions", async () => {
  const session = sessionWith(PLAN);
  await drive(session).press("q");
  session.revise(PLAN.replace("Switch reads", "Switch all reads"), "model");
  await drive(session).press("/Warn\r", "-", KEY.ctrlC);
  const review = drive(session);
  expect(review.facts[1]).toBe("~1 −1 since 1");
  await review.press("d");
  expect(review.facts[0]).toBe("revision 1 → 3");
});

test("a drop does not warn that the passages of other comments are the same", async () => {
  const review = onScreen(sessionWith(PLAN));
  await review.press("G", "c", "When?", KEY.save, "k", "-");
  expect(review.text()).toMatch(/When\? {2}not sent$/m);
});

test("search finds words that were struck out, and removed items, in their order on the page", async () => {
  const kept = "- keep the first item as it is\n";
  const old = `# Plan\n\n${kept}- retry the upload with a legacy delay\n- delete the legacy poller on cutover day\n- ship it\n\nNo legacy stays.`;
  const review = drive(
    sessionWith(old, `# Plan\n\n${kept}- retry the upload with a growing delay\n- ship it\n\nNo legacy stays.`),
  );
  await review.press("/", "legacy", "\r");
  expect(review.pane.status).toBe('3 lines with "legacy"');
  expect(review.cursorRow.text).toContain("[-legacy-]");
  await review.press("n");
  expect(review.cursorRow.text).toContain("legacy poller");
  await review.press("n");
  expect(review.cursorRow.text).toContain("No legacy stays.");
  await review.press("N");
  expect(review.cursorRow.text).toContain("legacy poller");
});
