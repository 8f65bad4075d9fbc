import { expect, test } from "vitest";
import { answerTo, parseQuestions } from "../../src/core/questions.js";
import { mendArguments, planInArgument } from "../../src/core/tool-arguments.js";

const PLAN = '# Plan: x\n\n1. Say "hi".\n\n```sh\nls\n```';

test.each([
  ["tags", `<proposed_plan>\n${PLAN}\n</proposed_plan>\n`],
  ["glued tags", `<proposed_plan>${PLAN}</proposed_plan>`],
  ["a fence", `\`\`\`markdown\n${PLAN}\n\`\`\``],
  ["a fence round tags", `~~~\n<proposed_plan>\n${PLAN}\n</proposed_plan>\n~~~`],
  ["literal line breaks", PLAN.replaceAll("\n", "\\n")],
  ["tags and literal line breaks", `<proposed_plan>\n${PLAN}\n</proposed_plan>`.replaceAll("\n", "\\n")],
  ["JSON escapes", JSON.stringify(PLAN).slice(1, -1)],
])("a plan with %s is mended", (_, argument) => {
  expect(planInArgument(argument, true)).toBe(PLAN);
});

test.each([
  "# Plan: split on `\\n`",
  '# Plan\n\nPrint "a\\n\\nb".',
  "```\nls\n```\n\nThen:\n\n```\npwd\n```",
  "Rename the flag.",
])("%j is left alone", (plan) => expect(planInArgument(plan, false)).toBe(plan));

test.each([
  [null, false],
  ["null", false],
  ["See the plan above.", false],
  ["计划见上文。", true],
])("%j is refused", (argument, followsPlan) => {
  expect(() => planInArgument(argument, followsPlan)).toThrow(/holds no plan|only points to a plan/);
});

const options = ["A", "B", "C"].map((label) => ({ label, description: label }));
const question = { id: "q", header: "H", question: "Which?", options };

test.each([JSON.stringify([question]), question, [{ ...question, options: JSON.stringify(options), multiple: null }]])(
  "questions sent as %j are mended",
  (questions) => {
    expect(parseQuestions(mendArguments({ questions }, ["questions", "options"]))).toEqual({ questions: [question] });
  },
);

test("an answer with several choices keeps the fields of a single one", () => {
  expect(answerTo({ ...question, multiple: true }, { choices: [2, 3, 0], other: "D", note: "" })).toMatchObject({
    answer: "A, C, D",
    wasCustom: true,
    optionIndex: 1,
    optionIndexes: [1, 3],
  });
});

test("a whole plan with escaped line breaks is refused if a path could be misread", () => {
  expect(() => planInArgument("# Plan\\n\\n1. Copy C:\\new\\app.", false)).toThrow('the \\n in "1. Copy C:\\new');
});

test("a list that came as a string may hold real line breaks", () => {
  const edits = '[\n{"oldText": "a\nb", "newText": "say \\"c\\"\n\tin C:\\\\new"}]';
  expect(mendArguments({ edits }, ["edits"])).toEqual({
    edits: [{ oldText: "a\nb", newText: 'say "c"\n\tin C:\\new' }],
  });
});

test("such a string is not decoded if a path in it could be misread", () => {
  const edits = '[{"oldText": "a", "newText": "b\nC:\\new"}]';
  expect(mendArguments({ edits }, ["edits"])).toEqual({ edits });
});
