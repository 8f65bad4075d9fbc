import { expect, test } from "vitest";
import { SECOND_PLAN } from "../../src/demo/sample-plan.js";
import { implementSample } from "../../src/demo/sample-work.js";
import { completeVerb, helpText, standingOf } from "../../src/pi/commands/offered-verbs.js";
import { parseCommand } from "../../src/pi/commands/verbs.js";
import { sessionWith } from "../support/review.js";

test.each([
  ["save docs/fix.md", "reviewing", "save", "docs/fix.md"],
  ["save it to docs/", "building", "save", "docs/"],
  ['save "my plan"', "reviewing", "save", '"my plan"'],
  ["open @plans/计划.md", "idle", "open", "@plans/计划.md"],
  ["amend leave the example alone", "building", "amend", "leave the example alone"],
  ["continue in French", "reviewing", "continue", "in French"],
  ["implement through step 2", "building", "implement", "2"],
  ["implement phase 2", "building", "implement", "phase 2"],
  ["implement the rest", "building", "implement", ""],
  ["diff 1 3", "reviewing", "diff", "1 3"],
])("/plan %s is the verb while %s", (line, situation, verb, argument) => {
  expect(parseCommand(line, situation)).toMatchObject({ kind: "verb", verb, argument });
});

test.each([
  ["save button is broken", "reviewing"],
  ["save button is broken", "building"],
  ["save drafts", "idle"],
  ["open files leak in src/io.ts", "idle"],
  ["amend the licence", "idle"],
  ["continue the migration", "idle"],
  ["diff view is slow", "reviewing"],
  ["implement 2 retries", "reviewing"],
  ["implement phase 2", "idle"],
  ["check the login", "building"],
])("/plan %s is a task while %s", (line, situation) => {
  expect(parseCommand(line, situation)).toEqual({ kind: "task", text: line });
});

test.each(["save drafts", "save src/state.ts", "save button breaks README.md", "open telemetry"])(
  "/plan %s could be either",
  (line) => expect(parseCommand(line, "reviewing").kind).toBe("unclear"),
);

const offered = (typed, situation) => completeVerb(typed, { situation })?.map(({ value }) => value);

test("completion offers only what applies now", () => {
  expect(offered("", "idle")).toEqual(["last", "open", "status", "settings", "help"]);
  expect(offered("d", "reviewing")).toEqual(["diff"]);
  expect(offered("--d", "building")).toEqual(["--done"]);
  expect(offered("done", "building")).toBeUndefined();
});

test.each(["idle", "exploring", "reviewing", "pending", "building", "closed"])(
  "help while %s is short, fits 80 columns and has no jargon",
  (situation) => {
    const lines = helpText({ situation }).split("\n");
    expect(lines.length).toBeLessThanOrEqual(10);
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(78);
    expect(lines.join()).not.toMatch(/handoff|round|publish|preview/);
  },
);

function helpAfterApproving(through?: 1, progress = true) {
  const session = sessionWith(SECOND_PLAN);
  implementSample(session, through);
  return helpText(standingOf(session, { progress }));
}

test("help offers to approve more only while there is more", () => {
  expect(helpAfterApproving(1)).toContain("/plan implement");
  expect(helpAfterApproving()).not.toContain("/plan implement");
});

test("with progress off, help offers nothing that follows the work", () => {
  expect(helpAfterApproving(1, false)).not.toMatch(/check|verify|implement/);
});
