import { expect, test } from "vitest";
import { V1, V2, V3 } from "../support/plans.js";
import { drive, sessionWith } from "../support/review.js";
import { KEY } from "../support/terminal.js";

test("it opens at the top, with 21 of 24 rows for the plan", () => {
  const review = drive(sessionWith(V1));
  expect(review.rows).toHaveLength(21);
  expect(review.content.rows[0].isCursor).toBe(true);
  expect(review.facts).toEqual(["revision 1", "line 1/227"]);
});

test("each change is one key away, with what it replaced", async () => {
  const review = drive(sessionWith(V1, V2));
  const visited = [];
  for (const key of "]]][") {
    await review.press(key);
    visited.push([review.facts[2], review.cursorRow.mark]);
  }
  expect(visited).toEqual([17, 97, 17, 97].map((line) => [`line ${line}/227`, "changed"]));
  expect(review.cursorRow.text).toContain("Retry [-3-]{+8+} times with [-a fixed delay-]");
});

test("a risk that a revision drops is marked, and can be read", async () => {
  const review = drive(sessionWith(V2, V3));
  await review.press("]]");
  expect(review.content.rows.map(({ row }) => row)).toContainEqual(
    expect.objectContaining({ mark: "removed", text: "2. Secret rotation needs a dual-key window.  (removed)" }),
  );
});

test("a removal after a code box stands outside it", () => {
  const { rows } = drive(sessionWith("```\ncode\n```\ngone\n\nend", "```\ncode\n```\n\nend"));
  expect(rows.slice(1, 5)).toEqual(["│ code", "╰─", "", "gone  (removed)"]);
});

test("marks cover everything since the revision last seen, and stay when the review is opened again", async () => {
  const session = sessionWith(V1);
  await drive(session).press("q");
  for (const plan of [V2, V3]) session.revise(plan, "model");
  await drive(session).press("q");
  expect(drive(session).facts[1]).toBe("~3 −1 since 1");
});

test("search follows the typing, finds words across markup, and goes round", async () => {
  const review = drive(sessionWith(V1));
  await review.press("/", "the RUNBOOK in");
  expect(review.cursorRow.text).toContain("Build the runbook");
  await review.press(KEY.escape, "/", "rotation", KEY.enter, "gn");
  expect([review.cursorRow.text, review.pane.status]).toEqual([
    expect.stringContaining("Secret rotation"),
    '1 line with "rotation"',
  ]);
  await review.press("/", "step1(", KEY.enter, "N", KEY.escape);
  expect([review.facts[1], review.pane.status, review.outcome]).toEqual(["line 31/227", undefined, undefined]);
});

test("the place is kept through the outline, the source view and a resize", async () => {
  const review = drive(sessionWith(V1));
  await review.press("o", "Gk", KEY.enter);
  expect(review.cursorRow.text).toBe("## Risks");
  await review.press("S");
  expect(review.cursorRow.text).toBe("216 ## Risks");
  await review.press("S");
  review.controller.dispatch({ type: "resize", size: { columns: 33, rows: 10 } });
  expect(review.cursorRow.text).toBe("## Risks");
});

test("every row can be reached with the down key, the page key and the wheel", async () => {
  for (const key of ["j", " ", KEY.wheelDown]) {
    const review = drive(sessionWith(V1), { size: { columns: 40, rows: 8 } });
    await review.press(key.repeat(700));
    expect(review.cursorRow.text).toBe("END OF PLAN");
  }
});

test("history views, compares any two, and restores as a new revision", async () => {
  const session = sessionWith(V1, V2, V3);
  const review = drive(session);
  await review.press("h");
  expect(review.choices[0]).toMatch(/^revision 3 {2}model .* \+1 −2$/);
  await review.press("vG", "d");
  expect(review.facts.slice(0, 2)).toEqual(["revision 1 → 3", "+3 −4"]);
  await review.press("q", KEY.enter);
  expect([review.facts[0], review.hints.join()]).toEqual(["revision 1", expect.not.stringContaining("approve")]);
  await review.press("q", "u");
  expect(session.latest).toMatchObject({ number: 4, author: "person", text: V1 });
});

test("the diff compares A, B, A with B, steps through changes and moves its base", async () => {
  const review = drive(sessionWith(V1, V3, V1), { size: { columns: 80, rows: 12 } });
  await review.press("d");
  expect(review.facts[0]).toBe("revision 2 → 3");
  await review.press("]]]");
  expect(review.rows.join("\n")).toContain("Delete the poller");
  await review.press(KEY.left);
  expect(review.rows).toEqual([expect.stringContaining("No changes")]);
});

test("a preview changes nothing, whatever is pressed", async () => {
  const session = sessionWith(V1);
  const before = session.records.length;
  await drive(session, { opening: { screen: "preview" } }).press(..."acefxsh", KEY.enter);
  expect(session.records).toHaveLength(before);
});

test("a remapped key replaces the default in matching, hints and help, and wins over another default", async () => {
  const review = drive(sessionWith(V1), { keys: { approve: "Shift+Y", help: "e" } });
  expect(review.hints[0]).toBe("Y approve");
  await review.press("a", "e");
  expect(review.rows[1]).toMatch(/^Y +approve/);
});

test("x starts on continuing, and exits only when asked to", async () => {
  const review = drive(sessionWith(V1));
  await review.press("x", KEY.enter);
  expect([review.content.kind, review.outcome]).toEqual(["plan", undefined]);
  await review.press("x", "g", KEY.enter);
  expect(review.outcome).toEqual({ kind: "exit" });
});

test("search crosses a line break, visits each row of one paragraph, and says at once when nothing matches", async () => {
  const review = drive(sessionWith(`# Plan\n\nneedle one\ntwo ${"filler ".repeat(20)}\nlast needle`));
  await review.press("/", "one twoz");
  expect(review.facts).toEqual(['no match with "one twoz"']);
  await review.press(KEY.backspace);
  expect(review.cursorRow.text).toContain("one two");
  await review.press(KEY.escape, "/needle\r", "n");
  expect(review.cursorRow.text).toContain("last needle");
});

test("an edit of one's own leaves the model's changes marked", async () => {
  const review = drive(sessionWith(V1, V2));
  await review.press("e", KEY.end, "!", KEY.save, "]");
  expect([review.facts, review.cursorRow.mark]).toEqual([["revision 3", "~3 since 1", "line 17/227"], "changed"]);
});

test("a draft that the person never saw does not paint the first plan as all new", () => {
  const session = sessionWith();
  session.revise("# Notes so far", "model", "draft");
  session.revise(V1, "model");
  const review = drive(session);
  expect([review.facts, review.cursorRow.mark]).toEqual([["revision 2", "line 1/227"], undefined]);
  expect(review.hints).toContain("d diff");
});

test("revisions that arrive behind a form count as seen only once the form is left", async () => {
  const session = sessionWith(V1);
  const review = drive(session);
  await review.press("f");
  for (const plan of [V2, V3]) session.revise(plan, "model");
  expect(session.round?.seen).toEqual([1]);
  await review.press(KEY.escape);
  expect([review.facts[1], session.round?.seen]).toEqual([expect.stringContaining("since 1"), [3, 1]]);
});

test("keeping a feedback draft leaves the cursor on its row of a long paragraph", async () => {
  const review = drive(sessionWith(Array.from({ length: 99 }, (_, index) => `word${index}`).join(" ")));
  await review.press("jjj");
  const { text } = review.cursorRow;
  await review.press("f", "later", KEY.escape);
  expect([review.cursorRow.text, text.startsWith("word0")]).toEqual([text, false]);
});

test.each([
  ["user_id", "user_id"],
  ["userid", "userid"],
  ["2*3", "2*3"],
  ["a bold move", "a bold move"],
  ["init.py", "init.py too"],
])("a search for %s finds only that", async (query, found) => {
  const lines = ["user_id", "userid", "23", "2*3", "a **bold** `move`", "__init__.py", "init.py too"];
  const review = drive(sessionWith(["# Plan", ...lines].join("\n\n")));
  await review.press(`/${query}\r`);
  expect([review.cursorRow.text.replaceAll("`", ""), review.pane.status]).toEqual([found, `1 line with "${query}"`]);
});
