import { expect, test } from "vitest";
import { V1 } from "../support/plans.js";
import { drive, sessionWith } from "../support/review.js";
import { KEY } from "../support/terminal.js";

const PLAN = "# Plan\n\n## Steps\n\n- keep this\n- change the second step\n- drop me";
const messageOf = ({ outcome }: ReturnType<typeof drive>) => (outcome?.kind === "feedback" ? outcome.message : "");

test.each([
  ["one list item", "Retry 3", "", 'line 97 under "Plan:":\n>    - Retry 3 times with a fixed delay\n\n'],
  ["one table row", "Add worker", "", 'line 16 under "Files":\n> | `src/webhooks/worker-pool.ts` |'],
  ["one code line", "step2(", "", "line 43 under"],
  [
    "a range",
    "Provider sends",
    "vj",
    'lines 218-219 under "Risks":\n> 1. Provider sends events out of order.\n> 2. Secret',
  ],
])("a comment on %s is sent with its passage", async (_, query, selection, quoted) => {
  const review = drive(sessionWith(V1));
  await review.press(`/${query}\r`, `${selection}c`, "Why?", KEY.save, "f", KEY.save);
  expect(messageOf(review)).toContain(`Comment 1, on ${quoted}`);
});

test("the next revision shows whether each passage changed, went away or stayed the same", async () => {
  const session = sessionWith(PLAN);
  const first = drive(session);
  for (const word of ["keep", "change", "drop"]) await first.press(`/${word}\r`, "c", `on ${word}`, KEY.save);
  await first.press("f", KEY.save);
  session.messageStarted(messageOf(first));
  session.revise("# Plan\n\nNew intro.\n\n## Steps\n\n- keep this\n- change the second step now", "model");
  expect(drive(session).rows.filter((row) => row.startsWith("┃"))).toEqual([
    "┃ #1 on keep  sent · passage is the same",
    "┃ #2 on change  sent · passage changed",
    "┃ #3 on drop  sent · passage is gone",
  ]);
});

test("a comment can be edited and deleted, and survives a restart", async () => {
  const session = sessionWith(PLAN);
  await drive(session).press("c", "one", KEY.save, "c", " two", KEY.save, "q");
  session.restore(session.records);
  const review = drive(session);
  expect(review.rows[1]).toBe("┃ #1 one two  not sent");
  await review.press(KEY.delete);
  expect(session.round?.comments).toHaveLength(1);
  await review.press("j", KEY.delete);
  expect(session.round?.comments).toEqual([]);
  await review.press(KEY.undo);
  expect(review.rows[1]).toBe("┃ #1 one two  not sent");
});

test("an unfinished comment follows its passage into a new revision", async () => {
  const session = sessionWith(PLAN);
  await drive(session).press("G", "c", "half a tho", KEY.ctrlC);
  session.revise(`Intro.\n\n${PLAN}`, "model");
  const review = drive(session);
  expect(review.rows.at(-1)).toBe("┃ half a tho  unfinished · passage is the same");
  await review.press("G", "c", "ught", KEY.save);
  expect([session.round?.comments, session.round?.drafts]).toEqual([
    [expect.objectContaining({ text: "half a thought", start: 8 })],
    {},
  ]);
});

test("feedback stays until its message is seen to start", async () => {
  const session = sessionWith(PLAN);
  const review = drive(session);
  await review.press("f", KEY.save);
  expect(review.notice).toContain("nothing to send");
  await review.press("line one", KEY.enter, "q?", KEY.escape, "c", "x", KEY.save, "f", KEY.save);
  expect(session.round).toMatchObject({ drafts: { feedback: { text: "line one\nq?" } }, comments: [{ sent: false }] });
  session.messageStarted(messageOf(review));
  expect([session.round?.drafts, session.round?.comments[0].sent]).toEqual([{}, true]);
});

test("with submitOnEnter, Enter sends, and Shift+Enter and Ctrl+J add a line", async () => {
  const review = drive(sessionWith(PLAN), { submitOnEnter: true });
  await review.press("f", "a\x1b[13;2ub\nc", KEY.enter);
  expect(review.outcome).toMatchObject({ kind: "feedback", text: "a\nb\nc" });
});

test("an unfinished comment on a range keeps its range, and leaves a saved comment inside it alone", async () => {
  const session = sessionWith(PLAN);
  const review = drive(session);
  await review.press(
    "/change\r",
    "c",
    "saved",
    KEY.save,
    "kvG",
    "c",
    "range",
    KEY.escape,
    "n",
    "c",
    "!",
    KEY.save,
    "G",
    "c",
    KEY.save,
  );
  expect(session.round?.comments).toMatchObject([
    { text: "saved!", start: 5, end: 5 },
    { text: "range", start: 4, end: 6 },
  ]);
});
