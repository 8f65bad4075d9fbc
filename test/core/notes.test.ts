import { expect, test } from "vitest";
import { sessionWith } from "../support/review.js";

test("words before and after a plan are its note, with the narration behind them", () => {
  const session = sessionWith();
  session.modelSaid("Which database?");
  session.messageStarted("Postgres");
  session.modelSaid("Let me look.", "interim");
  session.modelSaid("Here it is.");
  session.revise("A", "model");
  session.modelSaid("Mind the lock.");
  session.restore(session.records);
  expect(session.note()).toEqual({
    text: "Here it is.\n\nMind the lock.",
    earlier: ["Let me look."],
    revision: 1,
    isStreaming: false,
  });
});

test("an answer comes first, and the next revision leaves both behind in the history", () => {
  const session = sessionWith("A");
  session.modelSaid("Mind the lock.");
  session.messageStarted("Why?");
  session.modelSaid("Because.");
  session.messageStarted("Change it");
  session.revise("B", "model");
  expect(session.note()).toBeUndefined();
  expect(session.note(1)).toMatchObject({ text: "Because.", earlier: ["Mind the lock."] });
});

test("a note lasts through the person's edit, and says which revision it is about", () => {
  const session = sessionWith("A");
  session.modelSaid("Mind the lock.");
  session.revise("B", "person");
  expect(session.note()).toMatchObject({ text: "Mind the lock.", revision: 1 });
});

test("words are live while they are written, without the plan, and are stored only when finished", () => {
  const session = sessionWith("A");
  const seen = [];
  session.subscribe(() => seen.push(session.note()?.text));
  const stored = session.records.length;
  for (const text of ["Be", "Because.", "Because.\n<proposed_plan>\n# Pl"]) session.modelIsWriting([text]);
  expect([seen, session.note()?.isStreaming, session.records.length]).toEqual([["Be", "Because."], true, stored]);
  session.runSettled();
  expect(session.note()).toBeUndefined();
});

test("an agent's note counts once, and does not move on to the file's next text", () => {
  const session = sessionWith("A");
  session.addNote("First.\r\nSecond.\r\n");
  session.addNote("First.\nSecond.");
  expect(session.note()).toMatchObject({ text: "First.\nSecond.", earlier: [] });
  session.revise("B", "model");
  expect(session.note()).toBeUndefined();
});
