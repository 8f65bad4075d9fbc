import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { alignmentOf } from "../../src/text/plan/alignment.js";
import { drop } from "../../src/text/plan/drop.js";
import { editedPlans } from "../support/plan-edits.js";

/** Drops from the first line that has a ^ to the last. */
function dropped(marked: string) {
  const lines = marked.split("\n");
  const hasMark = (line: string) => line.includes("^");
  return drop(marked.replaceAll("^", ""), { start: lines.findIndex(hasMark), end: lines.findLastIndex(hasMark) });
}

describe("dropping", () => {
  it.each([
    ["an entry with its children", "1. a\n2. b^\n   - c\n3. d  \n   1. e\n", "1. a\n2. d  \n   1. e\n"],
    ["the first entry", "Do:\n\n1. a^\n2. b\n\nDone", "Do:\n\n1. b\n\nDone"],
    ["the last entry", "1. a\n2. b^\n\n## Risks\n\n1. c\n", "1. a\n\n## Risks\n\n1. c\n"],
    ["from a loose list", "1) a\n\n2) b^\n\n3) c\n", "1) a\n\n2) c\n"],
    ["from a list of ones", "1. a^\n1. b\n1. c", "1. b\n1. c"],
    ["from a list that counts on across headings", "## A\n1. a^\n2. b\n## B\n3. c", "## A\n1. b\n## B\n2. c"],
    ["from a quoted list", "> 1. a^\n> 2. b", "> 1. b"],
    ["a step with its unindented code", "1. a\n\n```\nx^\n```\n\n2. b\n", "1. b\n"],
    [
      "a step from a line of its prose",
      "# P\n\n## Step 1: A\n\nWhy^\n\n## Step 2: B\n\n### Task 2.1: C\n\nSee step 2.\n",
      "# P\n\n## Step 1: B\n\n### Task 1.1: C\n\nSee step 2.\n",
    ],
    ["only the bullet at the cursor", "## Step 1: A\n- a^\n- b\n## Step 2: B", "## Step 1: A\n- b\n## Step 2: B"],
    ["a numbered task", "- [ ] 1. a^\n- [ ] 2. b\n  - [ ] 2.1 c", "- [ ] 1. b\n  - [ ] 1.1 c"],
    ["a task, but keeps the names of others", "- [ ] T001 a^\n- [ ] T002 b", "- [ ] T002 b"],
    ["an option, but keeps the names of others", "## Option A: x^\n## Option B: y", "## Option B: y"],
    ["half of a step", "## Step 1a: A^\n## Step 1b: B\n## Step 2: C", "## Step 1b: B\n## Step 2: C"],
    ["among Han numerals", "## 第一步：甲^\n## 第二步：乙", "## 第一步：乙"],
    ["among Roman numerals", "## Phase III: A^\n## Phase IV: B", "## Phase III: B"],
    ["a heading that only looks numbered", "## Node 20: A^\n## Node 21: B", "## Node 21: B"],
    ["a table row", "|a|\n|-|\n|b^|\n|c|", "|a|\n|-|\n|c|"],
    ["a numbered table row", "|#|a|\n|-|-|\n| 1 |b^|\n| 2 |c 2|", "|#|a|\n|-|-|\n| 1 |c 2|"],
    ["a selection", "1. a\n2. b^\n3. c^\n   - d\n4. e", "1. a\n2. e"],
    ["a selection out of a code block, but not its fence", "```\na\nb^\n```\n\nc^\n\nd", "```\na\n```\n\nd"],
    [
      "a todo",
      "---\nname: N\ntodos:\n  - id: a\n    content: A^\n    status: pending\n  - id: b\n    content: B\n---\n",
      "---\nname: N\ntodos:\n  - id: b\n    content: B\n---\n",
    ],
  ])("takes out %s", (_, before, after) => {
    expect(dropped(before).text).toBe(after);
  });

  it("takes only the paragraph of a step when that is selected", () => {
    const plan = "## Step 1: A\n\nWhy\n\nHow\n\n## Step 2: B";
    expect(drop(plan, { start: 2, end: 2 }, true).text).toBe("## Step 1: A\n\nHow\n\n## Step 2: B");
  });

  it("returns what went, as it was written", () => {
    expect(dropped("1. a\n2. b^\n   - c\n3. d").passages).toEqual([{ start: 1, end: 2, text: "2. b\n   - c" }]);
    expect(dropped("a\n^\nb")).toEqual({ text: "a\n\nb", passages: [] });
  });

  it("leaves a revision whose only marks are removals", () => {
    fc.assert(
      fc.property(editedPlans, fc.nat(), ({ before }, at) => {
        const line = 2 + (at % (before.split("\n").length - 2));
        const { text, passages } = drop(before, { start: line, end: line });
        const { removed, ...others } = alignmentOf(before, text).counts;
        expect(others).toEqual({ added: 0, changed: 0, moved: 0 });
        expect(removed > 0).toBe(passages.length > 0);
      }),
      { seed: 13, numRuns: 150 },
    );
  });
});
