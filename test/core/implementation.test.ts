import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { NOTE_FIELD } from "../../src/core/drafts.js";
import { inheritanceOf, numbersOf } from "../../src/core/implementation.js";
import { digestOf } from "../../src/core/plan-text.js";
import { readReport } from "../../src/core/progress-report.js";
import { replay } from "../../src/core/records.js";
import { ROOT } from "../support/hosts.js";
import { sessionWith } from "../support/review.js";

const RECORDS = readFileSync(`${ROOT}/test/fixtures/formats/records-v2-work.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test("version 2 records of an inherited, amended and closed plan open whole", () => {
  const { state } = replay(RECORDS);
  expect(state.damage).toBeUndefined();
  expect(state.stage.implementation).toMatchObject({
    revision: 3,
    isClosed: true,
    steps: [
      { number: 1, title: "Rest.", files: [] },
      { number: 2, title: "Edit a.txt.", status: "done", note: "Kept it short.", files: ["a.txt"] },
    ],
    round: { path: "PLAN.md", revisions: { length: 3 }, comments: [{ file: { quote: "+new", isDiff: true } }] },
  });
  expect(replay(RECORDS.slice(0, -1)).state.stage.implementation?.snapshot).toBe(RECORDS[1].id);
});

test("version 1 records of an empty round after a handoff open whole, and the approved plan stays until a new one", () => {
  const plan = (text: string) => ({ text, digest: digestOf(text), at: "" });
  const records = [
    { type: "inherited", round: "first", number: 2, notes: "", ...plan("# First") },
    { type: "released" },
    { type: "started", round: "second", at: "" },
    { type: "exited" },
    { type: "resumed" },
    { type: "revised", author: "model", kind: "complete", ...plan("# Second") },
  ].map((record) => ({ v: 1, ...record }));
  expect(replay(records.slice(0, -1)).state.stage.implementation).toMatchObject({
    revision: 2,
    retained: false,
    steps: [],
  });
  expect(replay(records).state).toMatchObject({
    damage: undefined,
    stage: { phase: "ready", implementation: undefined },
  });
});

test("a snapshot's name, which is later deleted, cannot be a path", () => {
  expect(replay([RECORDS[0], { ...RECORDS[1], id: "../sessions" }]).state.damage).toContain('"id" is corrupt');
});

test("a plan that is amended in a fresh session is approved with the same note, drops and comments", () => {
  const source = sessionWith("# Plan\n\n1. Keep.\n2. Add a cache.");
  source.drop("# Plan\n\n1. Keep.", ["2. Add a cache."]);
  const comment = { id: "a", revision: 2, start: 2, end: 2, heading: "", text: "Gently.", sent: false };
  source.dispatch({ type: "commented", comment });
  source.dispatch({ type: "drafted", field: NOTE_FIELD, draft: { text: "Be brief.", revision: 2 } });
  const approve = (session: typeof source) => {
    const note = session.round?.drafts[NOTE_FIELD]?.text;
    return session.approve(session.openApproval(), { target: "current", withNotes: true, note });
  };
  const first = approve(source);
  source.messageStarted(first.message);

  const fresh = sessionWith();
  fresh.restore([JSON.parse(JSON.stringify({ v: 2, ...inheritanceOf(source.implementation) }))]);
  expect(fresh.composeFeedback("Hm.")).not.toContain("Gently.");
  fresh.dispatch({ type: "amended" });
  expect(first.notes).toMatch(/Be brief\..*Add a cache\..*Gently\./s);
  expect(approve(fresh).notes).toBe(first.notes);
});

const stepsNumbered = (...numbers: number[]) => numbers.map((number) => ({ number, title: "Do.", files: [] }));

test("three or more steps in a row are named as a range", () => {
  expect(numbersOf(stepsNumbered(0, 1, 3, 4, 5, 9))).toBe("0, 1, 3-5, 9");
});

test.each([
  [
    { step: "2", status: "In progress" },
    { step: 2, status: "started" },
  ],
  [
    { step: 1, status: "completed", note: " a\nb " },
    { step: 1, status: "done", note: "a b" },
  ],
])("a report in another tool's words is understood: %j", (input, report) => {
  expect(readReport(input, stepsNumbered(1, 2))).toEqual(report);
});

test.each([
  [{ step: 2.1, status: "done" }, "no step 2.1. Its steps are:\n1. Do.\n2. Do."],
  [{ step: true, status: "done" }, "no step true"],
  [{ status: "done" }, "no step without a number"],
  [{ step: 1, status: "pending" }, "one of: started, done, skipped, blocked"],
  [{ step: 1, status: "done", note: "x".repeat(1001) }, "at most 1000 characters"],
])("a report that cannot be meant is refused with what would be right (%#)", (input, why) => {
  expect(() => readReport(input, stepsNumbered(1, 2))).toThrow(why);
});
