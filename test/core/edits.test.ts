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

test.each([
  "migration in C:\\new\\app.\\n3.",
  "migration in C:\\new\\temp.\\n3.",
  "migration in src\\new.ts.\\n3.",
  "migration, split on `\\n`.\\n3.",
  'migration: print "a\\n\\n- b".\\n3.',
  "migration: print 'a\\n- b'.\\n3.",
])("among escaped line breaks, %s is refused and not guessed at", (newText) => {
  expect(() => edit(["migration.\\n3.", newText])).toThrow(/escaped twice.*Use real line breaks/);
});

test.each([
  ["migration.\\n3.", "migration in C:\\temp\\app.\\n3.", "C:\\temp\\app"],
  ["migration.\\n3.", "migration in C:\\\\new\\\\app.\\n3.", "C:\\new\\app"],
  ["migration.\\n3.", "migration in C:\\new\\app.\n3.", "C:\\new\\app"],
  ["migration.", "migration in C:\\new\\app.", "C:\\new\\app"],
])("replacing %j by %j keeps the path", (oldText, newText, path) => {
  expect(edit([oldText, newText])).toContain(`2. Run the migration in ${path}.\n3. Run`);
});

test("plain quotes, dashes and spaces match typographic ones, which stay where the edit repeats them", () => {
  const edits = [{ oldText: `"Save" - it's slow, "really"`, newText: `"Save" - it's quick, "really"` }];
  expect(applyEdits("1. “Save” –\u00a0it’s slow, “really”.", edits)).toBe("1. “Save” –\u00a0it’s quick, “really”.");
});

test("an exact match wins over one that differs in its quotes", () => {
  expect(applyEdits("it’s, it's", [{ oldText: "it's", newText: "x" }])).toBe("it’s, x");
});
