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
  expect([review.notice, review.view.facts]).toEqual(["This question still needs an answer.", ["1 of 2"]]);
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
  await review.press("n", "a note", KEY.escape, KEY.escape);
  expect(review.outcome).toBeUndefined();
  await review.press(KEY.escape);
  expect(review.outcome).toEqual({ kind: "closed", notice: "Not sent:\na note" });
});

test("closing in the middle of an answer hands the text back", async () => {
  const review = ask("a");
  await review.press("G", KEY.enter, "half an ans", KEY.ctrlC);
  expect(review.outcome).toEqual({ kind: "closed", notice: "Not sent:\nhalf an ans" });
});
