import { expect, test } from "vitest";
import { capturePlan } from "../../src/core/capture.js";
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
