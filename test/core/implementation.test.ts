import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { NOTE_FIELD } from "../../src/core/drafts.js";
import { stepCount } from "../../src/core/implementation.js";
import { inheritanceOf } from "../../src/core/inheritance.js";
import { digestOf } from "../../src/core/plan-text.js";
import { progressAfter } from "../../src/core/progress.js";
import { readReport } from "../../src/core/progress-report.js";
import { replay } from "../../src/core/records.js";
import { numbersOf } from "../../src/core/step-names.js";
import { ROOT } from "../support/hosts.js";
import { sessionWith } from "../support/review.js";

const fixture = (name: string) =>
  readFileSync(`${ROOT}/test/fixtures/formats/${name}`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const RECORDS = fixture("records-v2-work.jsonl");

test("version 3 records of a plan that is built in parts open whole", () => {
  const { state } = replay(fixture("records-v3-work.jsonl"));
  expect(state.damage).toBeUndefined();
  expect(state.stage.phase).toBe("implementing");
  expect(state.stage.implementation).toMatchObject({
    through: 2,
    verifies: true,
    scope: { commands: [{ command: "grep good a.txt" }] },
    steps: [{ status: "done", note: "stray.txt holds samples.", spans: { length: 1 } }, {}, {}],
    runs: [{ exitCode: 1, by: "review" }],
    reasons: [{ path: "stray.txt" }],
    accepted: ["stray.txt"],
    ticked: ["It looks right."],
    viewed: [{ path: "a.txt" }],
    looks: { length: 1 },
    undos: [{ path: "stray.txt" }],
    round: { comments: [{ isOnWork: true, replies: [{ text: "Because." }] }] },
  });
});

test("a comment on the work that version 2 sent stays ended", () => {
  const sent = { v: 2, type: "feedback_sent", comments: ["c1"] };
  const { state } = replay([...RECORDS.slice(0, 6), sent]);
  expect(state.stage.implementation.round.comments).toMatchObject([{ isResolved: true }]);
});

test("the step that version 2 left started does not get the changes of the finished ones", () => {
  const steps = [{ status: "done" }, { status: "started" }].map((step, at) => ({ ...step, number: at + 1 }));
  const after = progressAfter({ base: "a", steps, verifying: [] }, { type: "checkpointed", id: "b" });
  expect(after).toEqual({ last: "b" });
});

test("a skipped step is not counted as done", () => {
  expect(stepCount({ steps: [{ status: "done" }, { status: "skipped" }, {}] })).toBe("1/3 steps · 1 skipped");
});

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
  expect(replay(RECORDS.slice(0, -1)).state.stage.implementation?.base).toBe(RECORDS[1].id);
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

test("a plan that is amended in a fresh session is approved with the same drops and comments, but not the note", () => {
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
  fresh.restore([JSON.parse(JSON.stringify({ v: 3, ...inheritanceOf(source.implementation) }))]);
  expect(fresh.composeFeedback("Hm.")).not.toContain("Gently.");
  fresh.dispatch({ type: "amended" });
  expect(first.notes).toMatch(/Be brief\..*Add a cache\..*Gently\./s);
  expect(approve(fresh).notes).toBe(first.notes.replace("Be brief.\n\n", ""));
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
  expect(readReport(input, { steps: stepsNumbered(1, 2) })).toEqual(report);
});

test.each([
  [{ step: 2.1, status: "done" }, "no step 2.1. Its steps are:\n1. Do.\n2. Do."],
  [{ step: true, status: "done" }, "no step true"],
  [{ status: "done" }, "no step without a number"],
  [{ step: 1, status: "pending" }, "one of: started, done, skipped, blocked"],
  [{ step: 1, status: "done", note: "x".repeat(1001) }, "at most 1000 characters"],
])("a report that cannot be meant is refused with what would be right (%#)", (input, why) => {
  expect(() => readReport(input, { steps: stepsNumbered(1, 2) })).toThrow(why);
});
