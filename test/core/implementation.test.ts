import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { digestOf } from "../../src/core/plan-text.js";
import { replay } from "../../src/core/records.js";
import { ROOT } from "../support/hosts.js";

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
