import { expect, test } from "vitest";
import { drive, sessionWith } from "../support/review.js";
import { KEY, pasted } from "../support/terminal.js";

const options = [
  { label: "Yes", description: "y" },
  { label: "No", description: "n" },
];
const ask = (...ids: string[]) =>
  drive(sessionWith(), {
    opening: { screen: "questions", questions: ids.map((id) => ({ id, header: id, question: `${id}?`, options })) },
  });

test("one question is answered with one choice", async () => {
  const review = ask("a");
  await review.press(KEY.down, KEY.enter);
  expect(review.outcome).toMatchObject({ answers: [{ answer: "No", optionIndex: 2, wasCustom: false }] });
});

test("the summary sends nothing while a question is open, and leads to it", async () => {
  const review = ask("a", "b");
  await review.press("\t", KEY.enter, KEY.enter);
  expect([review.notice, review.facts]).toEqual(["This question still needs an answer.", ["1 of 2"]]);
});

test("an answer over 4,000 characters is refused, not cut", async () => {
  const review = ask("a");
  await review.press("G", KEY.enter, pasted("😀".repeat(4001)), KEY.save);
  expect(review.notice).toContain("4001 characters");
  await review.press(KEY.backspace, KEY.save);
  expect(review.outcome).toMatchObject({ answers: [{ answer: "😀".repeat(4000), wasCustom: true }] });
});

test("skipping with typed text takes a second Esc", async () => {
  const review = ask("a");
  await review.press("c", "a note", KEY.escape, KEY.escape);
  expect(review.outcome).toBeUndefined();
  await review.press(KEY.escape);
  expect(review.outcome).toEqual({ kind: "closed", notice: "Not sent:\na note" });
});

test("closing in the middle of an answer hands the text back", async () => {
  const review = ask("a");
  await review.press("G", KEY.enter, "half an ans", KEY.ctrlC);
  expect(review.outcome).toEqual({ kind: "closed", notice: "Not sent:\nhalf an ans" });
});

const several = { id: "a", header: "a", question: "a?", options, multiple: true };
const open = (more: object) =>
  drive(sessionWith(), { opening: { screen: "questions", questions: [several], ...more } });

test("with multiple, Space ticks and unticks, Other asks for words, and Enter takes what is ticked", async () => {
  const review = open({});
  await review.press(" ", KEY.down, " ", KEY.up, " ", "G", " ", "Maybe", KEY.save);
  expect(review.outcome).toBeUndefined();
  await review.press(KEY.enter);
  expect(review.outcome).toMatchObject({ answers: [{ answer: "No, Maybe", wasCustom: true, optionIndexes: [2] }] });
});

test("with nothing ticked, Enter takes the selected choice", async () => {
  const review = open({});
  await review.press(KEY.down, KEY.enter);
  expect(review.outcome).toMatchObject({ answers: [{ answer: "No", optionIndexes: [2] }] });
});

test("a long lead leaves the question in view, can be read to its end, and passes on no escape", async () => {
  const review = open({ lead: `\x1b[31m${"Because.\n".repeat(30)}The end.` });
  await review.press();
  expect(JSON.stringify(review.pane)).toMatch(/a\?.*␛\[31mBecause/);
  await review.press(...Array(8).fill(KEY.pageDown));
  expect(JSON.stringify(review.pane)).toContain("The end.");
});

test("questions come back from aside as they were left, and only where the host offers that", async () => {
  const first = open({ canPutAside: true });
  await first.press(" ", "c", "half a no", KEY.escape, "l");
  expect(first.outcome).toEqual({ kind: "aside", replies: [{ choices: [0], other: "", note: "half a no" }] });
  const second = open({ replies: first.outcome.replies });
  await second.press("l", KEY.enter);
  expect(second.outcome).toMatchObject({ answers: [{ answer: "Yes", note: "half a no" }] });
});
