import { expect, test } from "vitest";
import { hasNewReply } from "../../src/core/threads.js";
import { V1 } from "../support/plans.js";
import { drive, sessionWith } from "../support/review.js";
import { onScreen } from "../support/screen.js";
import { KEY } from "../support/terminal.js";

type Session = ReturnType<typeof sessionWith>;

/** Sends feedback as a host does, and returns the message. */
async function send(session: Session, review: ReturnType<typeof drive>) {
  await review.press("f", KEY.save);
  const message = review.outcome?.kind === "feedback" ? review.outcome.message : "";
  session.messageStarted(message);
  return message;
}

/** A long plan with a sent question far down, and another at its end. */
async function asked() {
  const session = sessionWith(V1);
  const review = drive(session);
  await review.press("/Retry 3\r", "c", "Why three?", KEY.save, "G", "c", "Is that all?", KEY.save, "g");
  await send(session, review);
  return session;
}

test("the review opens on the first new reply, with the model's other words in view too", async () => {
  const session = await asked();
  session.modelSaid("Comment 1: The **provider** asks for it.\n\nComment 2: Yes.\n\nThe queue may overflow, too.");
  const review = onScreen(session);
  expect(review.rowOf("Model The provider asks for it.")).toBe(review.rowOf("Why three?") + 1);
  expect(review.lines()[1]).toContain("The queue may overflow, too.");
  expect(review.text()).not.toContain("passage is the same");
  expect(review.hints.slice(1, 3)).toEqual(["c answer", "R resolve"]);
});

test("] visits the new replies, and each is read once the cursor has left it", async () => {
  const session = await asked();
  session.modelSaid("Comment 1: One.\n\nComment 2: Two.");
  const review = drive(session);
  const unread = () => session.round?.comments.map(({ replies }) => replies[0].isNew);
  expect([review.pane.status, unread()]).toEqual(["1 more new reply: ] goes there", [true, true]]);
  await review.press("]");
  expect([review.cursorRow.text, unread()]).toEqual([expect.stringContaining("Two."), [false, true]]);
  await review.press("q");
  expect(unread()).toEqual([false, false]);
});

test("an answer is typed under the reply, goes out with the next feedback, and earlier threads stay", async () => {
  const session = await asked();
  session.modelSaid("Comment 1: The provider asks for it.");
  const review = onScreen(session);
  await review.press("c", "Which provider");
  expect(review.rowOf("Answer in #1")).toBe(review.rowOf("asks for it") + 1);
  await review.press(KEY.escape);
  expect(review.text()).toMatch(/You +Which provider {2}unfinished/);
  await review.press("c", "?", KEY.save, "g", "c", "Rename it.", KEY.save);
  const message = await send(session, review);
  expect(message).toMatch(/Comment 3, .*Rename it\..*Comment 1, .*My answer: Which provider\?$/s);
  expect(session.round?.comments.map(({ number }) => number)).toEqual([1, 2, 3]);
});

test("Del in a thread takes only the unsent answer, and undo brings it back", async () => {
  const session = await asked();
  session.modelSaid("Comment 1: Because.");
  const review = drive(session);
  await review.press("c", "Hm.", KEY.save, KEY.delete);
  expect(session.round?.comments[0]).toMatchObject({ answer: undefined, replies: [{ text: "Because." }] });
  await review.press(KEY.undo);
  expect(session.round?.comments[0].answer).toBe("Hm.");
});

test("a resolved thread folds to one row that Enter opens, and approval counts only the open ones", async () => {
  const session = await asked();
  session.modelSaid("Comment 1: Because.");
  const review = onScreen(session);
  await review.press("R");
  expect([review.cursorRow.text.trim(), review.text().includes("Because.")]).toEqual([
    "┃ #1 Why three?  resolved · 1 reply",
    false,
  ]);
  await review.press(KEY.enter);
  expect(review.text()).toContain("Because.");
  await review.press("a");
  expect(review.text()).toContain("1 comment got no reply and no change: #2");
});

test("a long note is folded, leaves the plan 20 rows once it is scrolled, and can be read to its end", async () => {
  const session = sessionWith(V1);
  session.addNote(`${"Many words here. ".repeat(200)}\n\nFINIS`);
  const review = onScreen(session);
  expect([review.panes.main.content.note.rows.length, review.lines()[4]]).toEqual([
    4,
    expect.stringContaining("w more"),
  ]);
  await review.press(" ");
  expect(review.panes.main.content.rows).toHaveLength(20);
  await review.click("w more");
  await review.press("G");
  expect(review.text()).toMatch(/Model Many.*What the model said.*FINIS/s);
});

test("the note follows the model as it writes, wherever the person is reading, and stays text", async () => {
  const session = sessionWith(V1);
  const review = onScreen(session);
  await review.press("G");
  session.modelIsWriting(["I am not"]);
  expect(review.lines()[1]).toContain("I am not");
  session.modelSaid("I am not sure\x1b[2J.");
  expect([review.lines()[1], review.cursorRow.text]).toEqual([expect.stringContaining("not sure␛[2J."), "END OF PLAN"]);
});

test("the feedback form and the approval show what was dropped, as the model is told of it", async () => {
  const review = onScreen(sessionWith("# Plan\n\n1. Back up\n2. Migrate"));
  await review.press("j", "-", "f");
  expect(review.paragraphs.join("\n")).toContain("Dropped\n> 1. Back up");
  await review.press(KEY.escape, "a");
  expect(review.paragraphs.join("\n")).toMatch(/also told.*> 1\. Back up/s);
});

test("a reply stays new when it arrives in a thread that was resolved while it was being read", async () => {
  const session = await asked();
  session.modelSaid("Comment 1: One.");
  const review = drive(session);
  await review.press("R", "g");
  session.modelSaid("Comment 1: On second thought, no.");
  expect(review.pane.status).toBe("1 new reply: ] goes there");
});

test("a reply is no longer new once it is answered, or approval starts from it", async () => {
  const session = await asked();
  session.modelSaid("Comment 1: One.\n\nComment 2: Two.");
  const review = onScreen(session);
  await review.press("c", "Why?", KEY.save);
  expect(review.text()).toMatch(/Why three\?$/m);
  await review.press("]", "a");
  expect(review.content.step).toBe(1);
  expect(session.round.comments.some(hasNewReply)).toBe(false);
});

test("the review opens on the whole of a reply that fits, with its passage", async () => {
  const session = await asked();
  session.modelSaid(`Comment 1: Reasons:\n${Array.from({ length: 16 }, (_, index) => `- reason ${index}\n`).join("")}`);
  expect(onScreen(session).text()).toMatch(/Retry 3 times.*reason 15/s);
});

test("an answer to a reply that is taller than the screen is in view once it is saved", async () => {
  const session = await asked();
  session.modelSaid(`Comment 1: ${"It is a long story. ".repeat(120)}`);
  const review = onScreen(session);
  await review.press("c", "Be brief.", KEY.save);
  expect(review.text()).toMatch(/You +Be brief\. {2}not sent/);
});

test("a folded note runs on past its heading", async () => {
  const session = sessionWith(V1);
  session.modelSaid("## Warning\n\nThe queue may overflow.\n\nSo may the disk.");
  const review = onScreen(session);
  await review.press("G");
  expect(review.lines()[1]).toContain("Warning The queue may overflow.");
});

test("a click on the note opens it while the outline has the focus", async () => {
  const session = sessionWith(V1);
  session.modelSaid("The queue may overflow.");
  const review = onScreen(session, { size: { columns: 160, rows: 45 } });
  await review.press("\t");
  await review.click("The queue may");
  expect(review.panes.second.title).toBe("What the model said");
});

test("a front end that draws strings is told of the rest of a folded note", async () => {
  const session = sessionWith(V1);
  session.modelSaid("A long note. ".repeat(40));
  const review = drive(session);
  await review.press("G");
  expect(review.content.note).toMatchObject({ rows: [expect.stringContaining("A long note")], more: "w more" });
});
