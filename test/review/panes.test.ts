import fc from "fast-check";
import { expect, test } from "vitest";
import { V1, V2, V3 } from "../support/plans.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { onScreen, WIDE } from "../support/screen.js";
import { KEY } from "../support/terminal.js";

const PLAN = "# Plan\n\n## Steps\n\n- one\n- two\n- three\n\n## Risks\n\n- none";
const focusOf = (review: ReturnType<typeof drive>) => Object.keys(review.panes).find((id) => review.panes[id].hasFocus);

test("the outline stands beside the plan from 120 columns, unless the setting is off", () => {
  const panesAt = (columns: number, sidePane?: boolean) =>
    Object.keys(drive(sessionWith(PLAN), { size: { columns, rows: 30 }, sidePane }).panes);
  expect([panesAt(119), panesAt(120), panesAt(160, false)]).toEqual([["main"], ["main", "outline"], ["main"]]);
});

test("the outline follows the cursor, and counts each section's changes and comments", async () => {
  const review = drive(sessionWith(PLAN, PLAN.replace("two", "two and a half")), { size: WIDE });
  await review.press("G", "c", "sure?", KEY.save);
  expect(review.panes.outline.content.rows).toMatchObject([
    { title: "Plan", changes: 0, comments: 0, isCurrent: false },
    { title: "Steps", changes: 0, comments: 0, isCurrent: false },
    { title: "1. one", changes: 0 },
    { title: "2. two and a half", changes: 1 },
    { title: "3. three", changes: 0 },
    { title: "Risks", changes: 0, comments: 1, isCurrent: true },
  ]);
});

test("Tab moves into the outline and back with the plan following, and Esc returns to the old place", async () => {
  const review = drive(sessionWith(PLAN), { size: WIDE });
  await review.press("\t");
  expect(focusOf(review)).toBe("outline");
  await review.press(KEY.down, "\t");
  expect([focusOf(review), review.cursorRow.text]).toEqual(["main", "## Steps"]);
  await review.press("\t", KEY.down, KEY.escape);
  expect([focusOf(review), review.cursorRow.text, review.outcome]).toEqual(["main", "## Steps", undefined]);
});

test("on a narrow screen the history opens below the plan, stays while the plan has the focus, and closes first", async () => {
  const review = onScreen(sessionWith(V1, V2));
  await review.press("h");
  expect(review.rowOf("History")).toBeGreaterThan(10);
  await review.press("\t", "G");
  expect([focusOf(review), review.text()]).toEqual(["main", expect.stringMatching(/END OF PLAN.*History/s)]);
  await review.press(KEY.escape);
  expect([Object.keys(review.panes), review.outcome]).toEqual([["main"], undefined]);
});

test("Tab stays in a text field and in the questions", async () => {
  const review = drive(sessionWith(PLAN), { size: WIDE });
  await review.press("f", "\t", "x", KEY.save);
  expect(review.outcome).toMatchObject({ kind: "feedback" });
  const options = ["Yes", "No"].map((label) => ({ label, description: label }));
  const questions = ["a", "b"].map((id) => ({ id, header: id, question: `${id}?`, options }));
  const asked = drive(sessionWith(PLAN), { size: WIDE, opening: { screen: "questions", questions } });
  await asked.press("\t");
  expect([focusOf(asked), asked.facts]).toEqual(["dialog", ["2 of 2"]]);
});

test.each([["f"], ["h"], ["o"], ["a"], ["a", KEY.enter], ["x"], ["?"], ["c"]])(
  "at 80x24 the plan stays in view after %j",
  async (...keys) => {
    const review = onScreen(sessionWith(V1));
    await review.press(...keys);
    expect([focusOf(review) === "main", review.lines()[1]]).toEqual([false, expect.stringContaining("# Migrate")]);
  },
);

test("a comment is typed under its passage, also on the last row of the screen, and then stands there", async () => {
  const review = onScreen(sessionWith(V1));
  await review.press("G", "c", "first line", KEY.enter, "second", KEY.enter, "third");
  const passage = review.rowOf("END OF PLAN");
  expect(["Comment on line", "first line", "third"].map(review.rowOf)).toEqual([passage + 1, passage + 2, passage + 4]);
  await review.press(KEY.save);
  expect(review.rowOf("┃    third")).toBe(review.rowOf("END OF PLAN") + 3);
});

test("an open comment field follows its passage into a new revision", async () => {
  const session = sessionWith(PLAN);
  const review = onScreen(session);
  await review.press("/two\r", "c", "why?");
  session.revise(`Intro.\n\nMore.\n\n${PLAN}`, "model");
  expect(review.rowOf("Comment on line")).toBe(review.rowOf("• two") + 1);
});

test.each([
  ["a removed line", "]", "> - two", "of revision 1"],
  ["an added line", "]]", "> - four", "line 7 under"],
  ["a selection", "]]kvj", "> - three\n> - four", "lines 6-7 under"],
])("in the diff, a comment on %s is shown there and sent with its passage", async (_, keys, quote, where) => {
  const review = onScreen(sessionWith(PLAN, PLAN.replace("- two\n- three", "- three\n- four")));
  await review.press("d", keys, "c", "Why?", KEY.save);
  expect(review.lines()[review.rowOf("┃ #1 Why?") - 1]).toContain(quote.slice(-5));
  await review.press("f", KEY.save);
  expect(review.outcome).toMatchObject({ message: expect.stringContaining(`${quote}\n\nWhy?`) });
  expect(review.outcome).toMatchObject({ message: expect.stringContaining(where) });
});

test("a closed review reopens where it was, also after a restart, but a new revision opens at its top", async () => {
  const session = sessionWith(V1);
  await drive(session).press("/Retry 3\r", KEY.ctrlC);
  session.restore(session.records);
  expect(drive(session).cursorRow.text).toContain("Retry 3");
  session.revise(V2, "model");
  expect(drive(session).content.rows[0].isCursor).toBe(true);
});

test("y copies the selection, or else the whole plan, as Markdown", async () => {
  const copied: string[] = [];
  const review = drive(sessionWith(PLAN), { host: { ...HOST, copy: (text) => void copied.push(text) } });
  await review.press("jjvj", "y");
  expect(review.notice).toBe("Copied lines 5-6 as Markdown.");
  await review.press("y");
  expect(copied).toEqual(["- one\n- two", PLAN]);
});

test("the footer names a key that the multiplexer lets through, and that key works", async () => {
  const session = sessionWith(PLAN);
  const review = drive(session, { host: { ...HOST, takenKeys: ["ctrl+s"] } });
  await review.press("c", "note");
  expect(review.hints[0]).toBe("Alt+S save");
  await review.press("\x1bs");
  expect(session.round?.comments).toHaveLength(1);
});

test("under Caps Lock or a Cyrillic layout a key acts by its place, and types its own letter", async () => {
  const session = sessionWith(PLAN);
  const cyrillicC = "\x1b[1089::99u";
  await drive(session).press(cyrillicC, cyrillicC, "\x1b[99;65u", KEY.save, "\x1b[99;65u", "!", KEY.save);
  expect(session.round?.comments).toMatchObject([{ text: "сC!" }]);
});

test("drawing changes no state: the same actions end on the same screen with and without frames between them", {
  tags: ["slow"],
}, async () => {
  const keys = fc.constantFrom(
    ..."jjkgG ]cefdhotmv\t\r/x",
    KEY.pageDown,
    KEY.down,
    KEY.up,
    KEY.backspace,
    KEY.save,
    KEY.escape,
  );
  const size = fc.record({ columns: fc.integer({ min: 30, max: 170 }), rows: fc.integer({ min: 10, max: 40 }) });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(keys, keys, keys, size), { maxLength: 25, size: "max" }), async (steps) => {
      const ends = [];
      for (const draws of [true, false]) {
        const review = drive(sessionWith(V1, V3));
        for (const step of steps) {
          if (typeof step === "string") await review.press(step);
          else review.controller.dispatch({ type: "resize", size: step });
          if (review.outcome) return;
          if (draws) review.controller.getSnapshot();
        }
        ends.push(JSON.stringify(review.panes).replace(/\d\d:\d\d/g, ""));
      }
      expect(ends[0]).toBe(ends[1]);
    }),
    { seed: 10, numRuns: 60 },
  );
});
