import { readdirSync, readFileSync } from "node:fs";
import { visibleWidth } from "@mariozechner/pi-tui";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { titleOf } from "../../src/core/plan-text.js";
import { stripStyles } from "../../src/text/cells.js";
import { panned } from "../../src/text/markdown/drawing.js";
import { renderedLayout } from "../../src/text/markdown/layout.js";
import { languagesOf, libraries, loadLanguages } from "../../src/text/markdown/libraries.js";
import { parsePlan } from "../../src/text/markdown/parse.js";
import { ansiPalette, plainPalette } from "../../src/text/palette.js";

const sample = (name) => readFileSync(new URL(`../fixtures/reading/${name}.md`, import.meta.url), "utf8");
const load = (text) => loadLanguages(languagesOf(parsePlan(text)));
function rowsOf(text, { width = 76, palette = plainPalette, ...options } = {}) {
  const layout = renderedLayout(text, width, palette, options);
  return Array.from({ length: layout.count }, (_, i) => layout.rows(i)).flat();
}
const draw = (text, options) => rowsOf(text, options).map((row) => row.text);
const placed = (text) =>
  rowsOf(text).flatMap(({ blank, start, end, text }) => (blank ? [] : `${start}-${end} ${text}`));

describe.each([76, 156])("plans as people write them, %i cells wide", (width) => {
  it.each([
    ["alert", ["▌ Warning", "▌ This drops data."]],
    ["cjk-bold", ["메모리 캐시(LRU)를 쓴다."]],
    ["label-lines", ["Branch: search-v2", "Owner: platform team", "Risk: low"]],
    ["task-box", ["[x]  1. Build the form", "[ ]* 2. Add optional tests", "[ ]  3. Ship"]],
  ])("%s", (name, rows) => {
    expect(draw(sample(name), { width }).slice(2)).toEqual(rows);
  });

  it.each(readdirSync(new URL("../fixtures/reading", import.meta.url)))("%s fits, even in a fifth of that", (file) => {
    for (const cells of [width, Math.floor(width / 5)]) {
      const rows = draw(sample(file.replace(".md", "")), { width: cells, palette: ansiPalette });
      expect(rows.filter((row) => visibleWidth(row) > cells)).toEqual([]);
    }
  });

  it("fence", () => {
    expect(draw(sample("fence"), { width }).slice(-9).filter(Boolean)).toEqual([
      "│ tool export --all",
      "│ ```",
      "╰─",
      "2. Link it from the index.",
      "## Verify",
      "• Open the README.",
    ]);
  });
});

describe("front matter", () => {
  it("gives the title and a task list, each on its own source lines", () => {
    expect(titleOf(sample("front-matter"))).toBe("Cache the price list");
    expect(placed(sample("front-matter")).map((row) => row.slice(0, 24))).toEqual([
      "1-1 # Cache the price li",
      "2-2 overview: Keep the p",
      "2-2 checkout page stops ",
      "4-6 [ ] Add a small time",
      "4-6     expose a way to ",
      "7-9 [x] Cover expiry",
      "12-12 ## Goals",
      "14-14 Fewer queries.",
    ]);
  });

  it("folds a long rest, except where nobody could unfold it", () => {
    const text = `---\n${[..."abcdef"].map((key) => `${key}: 1\n`).join("")}---\n# T`;
    const [{ fold }] = rowsOf(text);
    expect(draw(text)).toEqual(["a: 1", "b: 1", "c: 1", "… 3 more lines", "", "# T"]);
    expect(draw(text, { unfolded: new Set([fold]) })).toContain("f: 1");
    expect(draw(text, { isStatic: true })).toContain("f: 1");
    expect(titleOf(text)).toBe("T");
  });

  it.each([
    ["quoted and folded values", "- content: 'it''s'\n- content: >-\n    a\n    b", ["[ ] it's", "[ ] a b"]],
    ["an unquoted colon", "- content: Step 1: go\n  status: done\n- content: b", ["[x] Step 1: go", "[ ] b"]],
    ["a task begun", "- content: a\n  status: in_progress", ["[-] a"]],
    [
      "other fields",
      "- id: a\n  content: b\n  status: cancelled\n  needs: [c]",
      ["[ ] b (status: cancelled needs: [c])"],
    ],
    ["an escape", '- content: "a\\u001b[2J"', ["[ ] a␛[2J"]],
    ["entries of another shape", "- plain\n- text: b", ["- plain", "- text: b"]],
  ])("reads todos with %s", (_, todos, rows) => {
    expect(draw(`---\ntodos:\n${todos}\n---\n`)).toEqual(rows);
  });

  it("loses no word, however broken the YAML is", () => {
    const line = fc.constantFrom(
      "name: W",
      "todos:",
      "  - id: a",
      "    content: W",
      "  - content: W: W",
      "  - W",
      "    x: W",
      'k: "W',
      "# W",
      "\tW",
      "k: |",
      "  W",
      "",
      "name: W # W",
      "todos: # W",
      "  - content: W # W",
      "  - content: &W !W W",
    );
    const property = fc.property(fc.array(line, { maxLength: 10 }), (lines) => {
      let count = 0;
      const text = `---\na: b\n${lines.join("\n")}\n---\nend`.replace(/W/g, () => `w${count++}z`);
      const rows = rowsOf(text, { width: 300, isStatic: true });
      expect(
        rows
          .map((row) => row.text)
          .join(" ")
          .match(/w\d+z/g)
          ?.sort(),
      ).toEqual(text.match(/w\d+z/g)?.sort());
      expect(rows.filter(({ start }, i) => start < (rows[i - 1]?.start ?? 0))).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("markup beyond CommonMark", () => {
  it.each([
    ["an alert with a title", "> [!tip] Quick\n>\n> - a", ["0-0 ▌ Tip: Quick", "2-2 ▌ • a"]],
    ["an unknown alert", "> [!ODD]\n> a", ["0-1 ▌ [!ODD] a"]],
    [
      "details",
      "<details>\n<summary><b>Why</b></summary>\n- **a**\n</details>\n\nb",
      ["0-1 ▾ Why", "2-2   • a", "5-5 b"],
    ],
    ["a closing tag with no opening", "</details>", ["0-0 </details>"]],
    ["other task boxes", "1. [-] a\n2. [X] b\n3. [~] c", ["0-0 1. [-] a", "1-1 2. [x] b", "2-2 3. [~] c"]],
    ["labels with wrapped values", "**A:** b\nc\n**D**: e", ["0-1 A: b c", "2-2 D: e"]],
    ["steps that go on after a label", "**UI**\n3. a\n4. b", ["0-0 UI", "1-1 3. a", "2-2 4. b"]],
    ["plain labels", "Owner: me\nRisk: low", ["0-0 Owner: me", "1-1 Risk: low"]],
    ["status lines", "✅ a\n⚠️ b", ["0-0 ✅ a", "1-1 ⚠️ b"]],
    ["bold in Chinese", "**注意：**Redis 和**“缓存”**层", ["0-0 注意：Redis 和“缓存”层"]],
    ["a tree without a fence", "src\n├── a_b\n└── c_d", ["0-0 │ src", "1-1 │ ├── a_b", "2-2 │ └── c_d"]],
  ])("shows %s", (_, text, rows) => {
    expect(placed(text)).toEqual(rows);
  });

  it.each([
    ["[`src/a.ts`](src/a.ts)", "src/a.ts"],
    ["[a.ts](./src/a.ts)", "src/a.ts"],
    ["[a.ts:12](src/a.ts#L12)", "src/a.ts:12"],
    ["[src/a.ts](file:///p/src/a.ts#L3-L4)", "/p/src/a.ts#L3-L4"],
    ["[a.ts:12](a.ts#L40)", "a.ts:12 (a.ts#L40)"],
    ["[a.ts](src/data.ts)", "a.ts (src/data.ts)"],
  ])("shows the link %s as %s", (text, row) => {
    expect(draw(text)).toEqual([row]);
  });
});

describe("a stray fence", () => {
  const codeIn = (text) =>
    parsePlan(text).items.flatMap(({ content: c }) => (c.kind === "code" ? c.code.lines[c.index] : []));
  it.each([
    ["left open", "```ts\na\n\n## Next\n\nb", ["a"]],
    ["left open before another", "```ts\na\n\n2. Next\n\n```sh\nb\n```\n\nc", ["a", "b"]],
    ["closed twice", "```ts\na\n```\n```\n\nb\n\n```sh\nc\n```\n\nd", ["a", "c"]],
    ["closed twice before a bare one", "```ts\na\n```\n```\n\n## b\n\n```\nc\n```\n\nd", ["a", "c"]],
    [
      "nested twice over",
      "```md\n```a\nb\n```\n```\n\nc\n\n```md\n```d\ne\n```\n```",
      ["```a", "b", "```", "```d", "e", "```"],
    ],
    ["not stray at all", "```\n\n## a\n```\n\n```sh\n# b\n\n# c\n```", ["", "## a", "# b", "", "# c"]],
  ])("%s leaves the rest of the plan as prose", (_, text, code) => {
    expect(codeIn(text)).toEqual(code);
  });
});

describe("a wide drawing", () => {
  it("keeps its shape, shows that there is more, and pans to its end", () => {
    const rows = rowsOf(sample("diagram")).filter(({ wide }) => wide);
    expect(rows.map(({ text }) => text.slice(-22))).toEqual([
      "───────┐      ┌──────▸",
      "ue     │ ───► │    Wo▸",
      "───────┘      └──────▸",
    ]);
    expect(panned(rows[1].wide, 99, plainPalette)).toMatch(/^│ ◂.* │ {4}Worker {4}│$/);
    expect(rowsOf(sample("diagram"), { width: 156 }).filter(({ wide }) => wide)).toEqual([]);
  });

  it("never outgrows its room, and keeps wide letters in their columns", () => {
    const [{ wide }] = rowsOf("    ├── 汉字很宽 👨‍👩‍👧‍👦 한국어 ──► e\u0301 汉字很宽汉字很宽 │", {
      width: 20,
      palette: ansiPalette,
    });
    const views = Array.from({ length: wide.excess + 1 }, (_, offset) => panned(wide, offset, ansiPalette));
    expect(new Set(views.map(visibleWidth))).toEqual(new Set([20]));
  });

  it("is followed by the lines that were cut, where nobody can pan", () => {
    const tree = "```\na\n└── b # a long remark\n```";
    expect(draw(tree, { width: 18, isStatic: true }).slice(2, -1)).toEqual([
      "│ └── b # a long ▸",
      "├─ source",
      "│ └── b # a long",
      "↪  remark",
    ]);
  });
});

describe("libraries", () => {
  it("loads none for a plan that needs none, and Mermaid only for a plan that has some", async () => {
    expect(load("```\na\n```\n```unheard-of\nb\n```")).toBeUndefined();
    await load("```ts\na\n```");
    expect(libraries.mermaid).toBeUndefined();
    expect(draw(sample("mermaid"))).toContain("│ flowchart LR");
    await load(sample("mermaid"));
    expect(draw(sample("mermaid")).slice(3, -1)).toEqual([
      "│ ┌────────┐    ╔════════╗ yes  ┌───────┐",
      "│ │ Upload ├───▶║ Valid? ╟─────▶│ Store │",
      "│ └────────┘    ╚════════╝      └───────┘",
    ]);
  });

  it("shows a diagram's source when it is unfolded, cut for good, incomplete or not drawn", async () => {
    const text = sample("mermaid");
    await load(text);
    const { fold } = rowsOf(text)[3];
    expect(draw(text, { unfolded: new Set([fold]) })).toContain("│ flowchart LR");
    expect(draw(text, { width: 30, isStatic: true })).toContain("│ flowchart LR");
    expect(draw(text, { width: 30 })).not.toContain("│ flowchart LR");
    expect(draw(text.replace("C[Store]", "C[Store]\n  ?? what"))).toContain("│   ?? what");
    expect(draw("```mermaid\ngantt\n```")).toEqual(["╭─ mermaid", "│ gantt", "╰─"]);
  });

  it("passes on no escape that a diagram spells as an entity", async () => {
    await loadLanguages(["mermaid"]);
    expect(draw('```mermaid\ngraph LR\nA["a&#27;[2J #27; &#x202e;"]\n```').join("")).not.toMatch(/[\x1b\u202e]/);
  });

  it.each([
    ["ts", "const a = 1;", "syntaxKeyword", "const"],
    ["12:30:src/a.py", "def a(): pass", "syntaxKeyword", "def"],
    ["hcl", 'resource "a" "b" { count = 2 }', "syntaxNumber", "2"],
    ["vue", "<script>const a = 1</script>", "syntaxKeyword", "const"],
    ["graphql", "query { a }", "syntaxKeyword", "query"],
    ["JSONC", '{ "a": 1 } // why', "syntaxComment", "// why"],
  ])("highlights %s with the palette", async (language, line, role, word) => {
    const text = `\`\`\`${language}\n${line}\n\`\`\``;
    await load(text);
    const row = draw(text, { palette: ansiPalette })[1];
    expect(row).toContain(ansiPalette[role](word));
    expect(stripStyles(row)).toBe(`│ ${line}`);
  });
});
