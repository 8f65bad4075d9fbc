import { expect, test } from "vitest";
import { capturePlan, readReply, salvagePlan } from "../../src/core/capture.js";
import cases from "../fixtures/capture.json" with { type: "json" };

test.each(cases)("$name: $why", ({ text, blocks, expect: kind, plan, cause }) => {
  expect(capturePlan(blocks ?? [text ?? ""])).toEqual({ kind, plan, cause });
});

test.each([
  ["a fence opened on a list item's line", "- ```\n  </proposed_plan>\n  ```\n- last"],
  ["an indented first line", "    code first\n\nthen text"],
  ["a line that ends in a mention", "Stop at </proposed_plan>\nand go on"],
])("keeps %s", (_, plan) => {
  expect(capturePlan([`<proposed_plan>\n\n${plan}\n\n</proposed_plan>  `])).toEqual({ kind: "plan", plan });
});

test("a reply split into single characters gives the same plan", () => {
  const plan = "# Title\n\nUse `<proposed_plan>` here.";
  expect(capturePlan([...`Hi.\n<proposed_plan>\n${plan}\n</proposed_plan>\n`])).toEqual({ kind: "plan", plan });
});

test("a closing tag with nothing to close is rejected", () => {
  expect(capturePlan(["# Plan\n</proposed_plan>"])).toEqual({ kind: "rejected", cause: "unopened" });
});

const PLAN = "# Plan: x\n\n```sh\nls\n```";
const BLOCK = `<proposed_plan>\n${PLAN}\n</proposed_plan>`;

test.each([
  ["a block", `Before.\n${BLOCK}\nAfter.`, "Before.\n\nAfter."],
  ["a glued tag", `Before.${BLOCK}`, "Before."],
  ["a repeated reply", `Before.\n${BLOCK}\nBefore.\n${BLOCK}`, "Before."],
  ["a fence that is never closed", "<proposed_plan>\n```\nls\n</proposed_plan>\nAfter.", "After."],
  ["an unclosed block", "Before.\n<proposed_plan>\n# Pl", "Before."],
])("the prose around %s is kept apart from it", (_, text, prose) => {
  expect(readReply([text]).prose).toBe(prose);
});

test.each([
  ["a fenced block", `Before.\n\`\`\`\`md\n${BLOCK}\n\`\`\`\`\nAfter.`, "Before.\n\nAfter.", true],
  ["an untagged plan", `Before.\n\n${PLAN}`, "Before.", true],
  ["an unclosed block", `Before.\n<proposed_plan>\n${PLAN}`, "Before.", true],
  ["a fenced reply", `\`\`\`markdown\n${PLAN}\n\`\`\``, "", true],
])("the person can take %s", (_, text, prose, isMarked) => {
  expect(salvagePlan([text])).toEqual({ plan: PLAN, prose, isMarked });
});

test("a reply with no sign of a plan is taken whole", () => {
  expect(salvagePlan(["Do this:\n\n1. Add it.\n"])).toEqual({
    plan: "Do this:\n\n1. Add it.",
    prose: "",
    isMarked: false,
  });
});
