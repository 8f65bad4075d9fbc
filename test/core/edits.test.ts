import { expect, test } from "vitest";
import { applyEdits } from "../../src/core/edits.js";

const PLAN = "# Plan\n\n1. Take a **full** backup first.\n2. Run the migration.\n3. Run the tests.\n";
const edit = (...pairs: [string, string][]) =>
  applyEdits(
    PLAN,
    pairs.map(([oldText, newText]) => ({ oldText, newText })),
  );

test("edits match the base in any order, and change nothing else", () => {
  expect(edit(["the tests", "$& 检查"], ["migration", "tests"])).toBe(
    "# Plan\n\n1. Take a **full** backup first.\n2. Run the tests.\n3. Run $& 检查.\n",
  );
});

test.each(["\r\n", "\\n"])("an edit whose line breaks are %j applies", (end) => {
  expect(edit([`migration.${end}3.`, `migration.${end}3. Rest.${end}4.`])).toContain("migration.\n3. Rest.\n4. Run");
});

test.each([
  ["Take a full backup", /^Edit 2: .* nearest text, at line 3:\n\n1\. Take a \*\*full\*\* backup first\.$/],
  ["2. Run migration\n3. Run tests", /at line 4:\n\n2\. Run the migration\.\n3\. Run the tests\.$/],
  ["zzz", /Nothing in the plan is like it/],
  ["Run the", /^Edit 2: .* more than once.*\n\nLine 4: 2\. Run the migration\.\nLine 5: /],
  ["Plan\n", /Edit 2 overlaps edit 1/],
  ["", /Edit 2 has an empty oldText/],
])("a second edit of %j fails, and says why", (oldText, why) => {
  expect(() => edit(["# Plan", "# Other"], [oldText, "x"])).toThrow(why);
});
