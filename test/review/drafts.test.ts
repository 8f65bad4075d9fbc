import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { replay } from "../../src/core/records.js";
import { DRAFT_INTERVAL_MS } from "../../src/review/controller.js";
import { V1 } from "../support/plans.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { KEY } from "../support/terminal.js";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

type Session = ReturnType<typeof sessionWith>;

const afterCrash = (session: Session) =>
  Object.values(replay(session.records).state.stage.round?.drafts ?? {}).map(({ text }) => text);

test.each([
  ["an edit", "e", "one two plan"],
  ["a comment", "c", "one two "],
  ["feedback", "f", "one two "],
])("%s is stored while it is typed, with no pause and the field still open", async (_name, key, expected) => {
  const session = sessionWith("plan");
  const review = drive(session);
  await review.press(key);
  for (const word of ["one ", "two "]) {
    await review.press(word);
    vi.advanceTimersByTime(DRAFT_INTERVAL_MS / 2);
  }
  expect(afterCrash(session)).toEqual([expected]);
  expect(review.content.field.rows[0].text).toBe("one two ");
});

test.each(["e", "c"])("saving after %s leaves no draft behind, then or later", async (key) => {
  const session = sessionWith("plan");
  const review = drive(session);
  await review.press(key, "one ");
  vi.advanceTimersByTime(DRAFT_INTERVAL_MS);
  await review.press("two ", KEY.save);
  vi.runAllTimers();
  expect(afterCrash(session)).toEqual([]);
});

test("text from the external editor is stored without a further key", async () => {
  const session = sessionWith("plan");
  const editExternally = async () => {
    vi.runAllTimers();
    return { text: "from outside" };
  };
  await drive(session, { host: { ...HOST, editExternally } }).press("f", KEY.ctrlG);
  vi.runAllTimers();
  expect(afterCrash(session)).toEqual(["from outside"]);
});

test("a long edit stores what was typed, and no copy of the plan", async () => {
  const session = sessionWith(V1);
  const review = drive(session);
  await review.press("e");
  const before = session.records.length;
  for (let count = 0; count < 20; count++) {
    await review.press("word ");
    vi.runAllTimers();
  }
  expect(afterCrash(session)).toEqual(["word ".repeat(20) + V1]);
  expect(session.records.slice(before).map(({ insert }) => insert)).toEqual(Array(20).fill("word "));
});

test("any series of drafts is restored exactly, from records that hold whole characters", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "😀", "😁", "🈀", "界"), maxLength: 6 });
  const step = fc.record({ field: fc.constantFrom("plan", "feedback"), text: fc.option(text, { nil: undefined }) });
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const session = sessionWith("a😀b");
      for (const { field, text } of steps) {
        session.dispatch({ type: "drafted", field, draft: text === undefined ? undefined : { text, revision: 1 } });
        expect(replay(session.records).state.stage.round?.drafts[field]?.text).toBe(text);
      }
      expect(JSON.stringify(session.records)).not.toContain("\\ud");
    }),
    { seed: 11, numRuns: 500 },
  );
});

test.each([
  ["e", "+late plan"],
  ["c", "late "],
  ["f", "late "],
])("what is typed after %s while a slow handoff starts is handed back", async (key, expected) => {
  const session = sessionWith("plan");
  const { message } = session.approve(session.openApproval(), { target: "current", withNotes: false });
  const review = drive(session);
  await review.press(key, "late ");
  session.messageStarted(message);
  const outcome = await review.controller.outcome;
  expect(outcome).toMatchObject({ kind: "closed", notice: expect.stringContaining("The review closed") });
  expect(outcome).toMatchObject({ notice: expect.stringContaining(expected) });
});
