import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stripStyles, widthOf } from "../../src/text/cells.js";
import { renderedLayout, sourceLayout } from "../../src/text/markdown/layout.js";
import { ansiPalette, monochromePalette, plainPalette } from "../../src/text/palette.js";
import { alignmentOf, follow } from "../../src/text/plan/alignment.js";
import { markedLayout } from "../../src/text/plan/marked-layout.js";
import { markWords } from "../../src/text/plan/marked-words.js";
import { rowsFrom, START } from "../../src/text/viewport.js";
import { editedPlans } from "../support/plan-edits.js";

const SIGNS = { added: "+", changed: "~", moved: ">", removed: "-" };
const EVERY_FOLD = { has: () => true } as unknown as Set<string>;

function rowsOf(
  before,
  after,
  { width = 80, palette = plainPalette, layout = renderedLayout, unfolded = EVERY_FOLD } = {},
) {
  const [was, is] = [before, after].map((text) => layout(text, width, palette));
  const marked = markedLayout(alignmentOf(before, after), was, is, width, palette, unfolded);
  return rowsFrom(marked, START, Infinity).map(({ row }) => row);
}
const drawn = (before, after, options?) =>
  rowsOf(before, after, options).map(({ mark, text }) => `${SIGNS[mark] ?? " "} ${text}`.trimEnd());
const marked = (before, after) => drawn(before, after).filter((row) => /^\S/.test(row));

const todo = (status) => `---\ntodos:\n  - content: Ship\n    status: ${status}\n---\n`;

describe("marks by item", () => {
  it.each([
    ["list numbers", "1. a\n2. b", "3) a\n4) b"],
    ["numbered headings", "## Step 1: A\n## 2. B\n## 第三步：丙", "## Step 2: A\n## 3. B\n## 第四步：丙"],
    ["numbers in tasks", "- [ ] 1. A\n  - [ ] 1.1 B", "- [ ] 2. A\n  - [ ] 2.1 B"],
    ["wrapping", "> one two\n> three `a b`", "> one\ntwo   three `a\nb`"],
    ["wrapping without spaces", "先备份数据库，\n再删除旧表", "先备份数据\n库，再删除旧表"],
    ["table padding", "|a|b|\n|-|-|\n|1|2|", "| a   | b |\n| :-- | - |\n| 1   | 2 |"],
    ["bullet signs, spacing and indentation", "- a\n  - b\n- c", "* a\n\n    * b\n\n* c\n"],
  ])("sees no change in %s", (_, before, after) => {
    expect(marked(before, after)).toEqual([]);
  });

  it.each([
    ["a ticked box", "- [ ] ship", "- [x] ship", "~ [x] ship  (was [ ])"],
    ["nesting", "- one\n- two", "- one\n  - two", "~   ◦ two  (was indented less)"],
    ["heading depth", "## Risks", "### Risks", "~ ### Risks  (was a level 2 heading)"],
    ["a link's target", "[docs](http://a/b)", "[docs](http://a/c)", "~ docs (http://a/[-b-]{+c+})"],
    ["markup", "do not run", "do **not** run", "~ do {+**+}not{+**+} run"],
    ["spaces in a code span", "run `a b`", "run `a  b`", "~ run `a[- -]{+  +}b`"],
    ["indentation in code", "```\nif a:\n  b\n```", "```\nif a:\nb\n```", "~ │ [-  -]b"],
    ["a fence's language", "```sh\nls\n```", "```\nls\n```", "~ ╭─ [-sh-]"],
    [
      "a version in a heading",
      "## Node 20: drop support",
      "## Node 22: drop support",
      "~ ## Node [-20-]{+22+}: drop support",
    ],
    ["a quantity", "- 1.5 seconds at most", "- 2.5 seconds at most", "~ • [-1-]{+2+}.5 seconds at most"],
    ["words beside a new number", "## Step 1: Test it", "## Step 2: Test it all", "~ ## Step 2: Test it {+all+}"],
    ["a todo's status", todo("pending"), todo("completed"), "~ [x] Ship  (was [ ])"],
    [
      "a todo's other fields",
      todo("pending\n    owner: ann"),
      todo("pending\n    owner: bob"),
      "~ [ ] Ship (owner: [-ann-]{+bob+})",
    ],
    ["ideographs", "先备份数据库", "先删除数据库", "~ 先[-备份-]{+删除+}数据库"],
  ])("marks %s", (_, before, after, row) => {
    expect(marked(before, after)).toEqual([row]);
  });

  it("shows unrelated items as removed and added", () => {
    expect(marked("- Take a full backup first", "- Tell the support team")).toEqual([
      "- • Take a full backup first  (removed)",
      "+ • Tell the support team",
    ]);
  });

  it("takes a lone replacement on the same subject for a rewording", () => {
    expect(marked("- Delete the poller on cutover day", "- Keep the poller for 30 days behind the flag")).toEqual([
      expect.stringMatching(/^~ • \[-Delete-\]\{\+Keep\+\} the poller \[-on cutover day-\]/),
      expect.stringMatching(/^~/),
    ]);
    expect(marked("- Fix the cron", "- Add the docs").map(([sign]) => sign)).toEqual(["-", "+"]);
  });

  it("takes a table's column of row numbers for numbering", () => {
    const table = (...rows) => `|#|Risk|\n|-|-|\n${rows.map((row, at) => `|${at + 1}|${row}|`).join("\n")}`;
    expect(marked(table("locks", "lost mail", "slow copy job"), table("lost mail", "slow copy"))).toEqual([
      "- │ 1  │ locks             │  (removed)",
      "~ │ 2  │ slow copy [-job-] │",
    ]);
  });

  it("finds an item that was both moved and reworded", () => {
    expect(marked("- Drop the legacy users table\n- a\n- b", "- a\n- b\n- Drop the legacy users table later")).toEqual([
      "~ • Drop the legacy users table {+later+}  (moved)",
    ]);
  });

  it("moves an entry past a heading, not the heading past the entry", () => {
    expect(marked("## In\n- a\n- b\n## Out\n- c", "## In\n- a\n## Out\n- b\n- c")).toEqual(["> • b  (moved)"]);
  });

  it("keeps repeated lines, and a removal, with the section that they are in", () => {
    const task = (name, more = "") => `## ${name}\n- Run the tests\n${more}- Commit\n`;
    const before = task("Parser", "- Fuzz it\n") + task("Cache") + task("Docs");
    expect(marked(before, task("Cache") + task("Docs") + task("Parser"))).toEqual([
      "> ## Parser  (moved)",
      "> • Run the tests",
      "- • Fuzz it  (removed)",
      expect.stringMatching(/^> • Commit/),
    ]);
  });

  it("knows a heading that is only a number by what is under it", () => {
    expect(marked("## Step 1\nBack up\n## Step 2\nMigrate", "## Step 1\nMigrate")).toEqual([
      "- ## Step 1  (removed)",
      "- Back up",
    ]);
  });

  it("draws removed rows and columns in their table, and a removed paragraph outside it", () => {
    const before = "|Part|Who|Risk|\n|-|-|-|\n|cache|ann|low|\n|queue|bob|none|\n\nAsk first.";
    expect(drawn(before, "|Part|Risk|\n|-|-|\n|cache|high|\n|mail|some|")).toEqual([
      "  ┌───────┬─────────┬─────────────────┐",
      "~ │ Part  │ [-Who-] │ Risk            │",
      "  ├───────┼─────────┼─────────────────┤",
      "~ │ cache │ [-ann-] │ [-low-]{+high+} │",
      "- │ queue │ bob     │ none            │  (removed)",
      "+ │ mail  │         │ some            │",
      "  └───────┴─────────┴─────────────────┘",
      "",
      "- Ask first.  (removed)",
    ]);
  });

  it("shows the old version of a diagram whole", () => {
    const diagram = (to) => `\`\`\`mermaid\ngraph TD\n  api --> ${to}\n\`\`\``;
    expect(marked(diagram("db"), diagram("cache"))).toEqual([
      "- │ graph TD",
      "- │   api --> db",
      "~ │ graph TD",
      "~ │   api --> cache",
    ]);
  });

  it("keeps a rewritten phrase in one piece", () => {
    expect(
      marked(
        "Workers restart quickly on the hour and keep their queue",
        "Workers drain slowly on deploys and keep their queue",
      ),
    ).toEqual(["~ Workers [-restart quickly on the hour-]{+drain slowly on deploys+} and keep", "~ their queue"]);
  });

  it("gives both versions of any text exactly, but for a space beside a mark", () => {
    const text = fc
      .array(fc.constantFrom("a", "bb", "cache", " ", " ", ",", "字"), { maxLength: 30, size: "max" })
      .map((parts) => parts.join(""));
    const bare = (each: string) => each.replaceAll(" ", "");
    fc.assert(
      fc.property(text, text, (before, after) => {
        const both = markWords(before, after, plainPalette);
        expect(bare(both.replace(/\{\+.*?\+\}|\[-|-\]/g, ""))).toBe(bare(before));
        expect(bare(both.replace(/\[-.*?-\]|\{\+|\+\}/g, ""))).toBe(bare(after));
      }),
      { seed: 14 },
    );
  });

  it("tells old words from new without colour", () => {
    const row = (palette) => rowsOf("it is to fail open", "it is to fail closed", { palette })[0].text;
    expect(stripStyles(row(monochromePalette))).toBe("it is to fail [-open-]{+closed+}");
    expect(stripStyles(row(ansiPalette))).toBe("it is to fail open closed");
    expect(row(ansiPalette)).toContain(ansiPalette.removed(ansiPalette.strike("open")));
    expect(row(ansiPalette)).toContain("\x1b[4mclosed");
  });

  it("follows a passage of several items", () => {
    const before = "- one\n- two\n- three\n- four\n- five\n- six";
    const fate = (after) => follow(alignmentOf(before, after.replace(/(\w+) ?/g, "- $1\n")), { start: 1, end: 2 });
    expect(fate("zero one two three four five six")).toEqual({ status: "same", start: 2, end: 3 });
    expect(fate("one four five six two three")).toEqual({ status: "moved", start: 4, end: 5 });
    expect(fate("one two extra three four five six")).toEqual({ status: "changed", start: 1, end: 3 });
    expect(fate("one three four five six")).toEqual({ status: "changed", start: 1, end: 1 });
    expect(fate("one four five six")).toEqual({ status: "gone", start: 0, end: 0 });
  });

  it("marks each edited item of a generated plan, and no other", { tags: ["slow"] }, () => {
    fc.assert(
      fc.property(editedPlans, ({ before, after, marks }) => {
        const rows = rowsOf(before, after, { width: 120 }).filter(({ fold }) => !fold);
        for (const [name, mark] of marks)
          expect(
            rows.filter(({ text }) => text.includes(name)).map((row) => row.mark),
            name,
          ).toEqual([mark]);
        expect(rows.filter(({ mark, text }) => mark && !/item\d|w\w{3}|\(/.test(text))).toEqual([]);
      }),
      { seed: 11, numRuns: 300 },
    );
  });

  it("loses no item and overflows no row, whatever the two texts are", { tags: ["slow"] }, () => {
    const line = fc.constantFrom(
      ..."# a b,## Step 1: c,- a b,  - c d,1. e,2. a b c,```,```js,> q r,|a|b|,|-|-|,|c|d e|,|c|,---,,,a b c d,    x,<b>,- [ ] 汉字".split(
        ",",
      ),
    );
    const text = fc.array(line, { maxLength: 24, size: "max" }).map((lines) => lines.join("\n"));
    fc.assert(
      fc.property(text, text, fc.integer({ min: 16, max: 60 }), (before, after, width) => {
        const alignment = alignmentOf(before, after);
        expect(alignment.changes.flatMap((change) => change.after?.index ?? [])).toEqual([
          ...alignment.after.nodes.keys(),
        ]);
        expect(alignment.changes.filter((change) => change.before)).toHaveLength(alignment.before.nodes.length);
        expect(alignmentOf(after, after).changes.filter(({ mark }) => mark)).toEqual([]);
        for (const layout of [renderedLayout, sourceLayout]) {
          for (const { text } of rowsOf(before, after, { width, layout, palette: ansiPalette }))
            expect(widthOf(text)).toBeLessThanOrEqual(width);
        }
      }),
      { seed: 12, numRuns: 400 },
    );
  });
});
