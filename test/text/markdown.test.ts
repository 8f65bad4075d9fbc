import { describe, expect, it, vi } from "vitest";
import { stripStyles } from "../../src/text/cells.js";
import {
  outlineOf,
  type PlanLayout,
  type PlanRow,
  renderedLayout,
  sourceLayout,
} from "../../src/text/markdown/layout.js";
import { loadLanguages } from "../../src/text/markdown/libraries.js";
import { ansiPalette, type Palette, plainPalette } from "../../src/text/palette.js";

const rowsOf = (layout: PlanLayout): PlanRow[] => Array.from({ length: layout.count }, (_, i) => layout.rows(i)).flat();
const draw = (text: string, width = 40, palette: Palette = plainPalette): string[] =>
  rowsOf(renderedLayout(text, width, palette)).map((row) => row.text);

describe("rendered Markdown", () => {
  it.each([
    ["heading levels", "One\n===\n### Three", ["# One", "", "### Three"]],
    ["an empty plan", "", [""]],
    ["reflowed lines and hard breaks", "a\nb  \nc", ["a b", "c"]],
    ["step numbers as written", "9. a\n12. b", [" 9. a", "12. b"]],
    ["repeated numbers counted up", "1. a\n1. b", ["1. a", "2. b"]],
    ["tight and loose tasks", "- [x] a\n- [ ] b\n\n1. [ ] c\n\n2. d", ["[x] a", "[ ] b", "", "1. [ ] c", "", "2. d"]],
    ["markup in nested items", "- **a**\n  - `b`\n-", ["• a", "  ◦ `b`", "• "]],
    ["quotes", "> a\n>\n> > b", ["▌ a", "▌", "▌ ▌ b"]],
    ["links", '[a](b+c "d") <http://e.f> ![g](h "i")', ['a (b+c "d") http://e.f ![g](h "i")']],
    ["definitions", "[a]\n\n[a]: b\n[TODO]: c", ["a (b)", "", "[a]: b", "[TODO]: c"]],
    ["HTML and comments", "<!-- a\nb -->\n\nc <i>d</i>", ["<!-- a", "b -->", "", "c <i>d</i>"]],
    ["entities, outside code only", "&copy; &amp;lt; `&amp;` &#27;[2J", ["© &lt; `&amp;` ␛[2J"]],
    ["names that look like markup", "__init__.py 2*3*4 a:x:b ~/a~", ["__init__.py 2*3*4 a:x:b ~/a~"]],
    ["globs", "src/**/*.ts and lib/**/*.js", ["src/**/*.ts and lib/**/*.js"]],
    ["struck text", "~~a~~", ["~~a~~"]],
    ["a lone carriage return", "a\rb", ["a␍b"]],
    ["fence info and tabs", "```ts title=a\nb\tc\n```", ["╭─ ts title=a", "│ b   c", "╰─"]],
    ["an unclosed fence", "```\na", ["╭─", "│ a"]],
  ])("shows %s", (_, text, rows) => {
    expect(draw(text)).toEqual(rows);
  });

  it("hangs wrapped text under its marker", () => {
    expect(draw("10. one two three four", 16)).toEqual(["10. one two", "    three four"]);
  });

  it("keeps prose to a readable width, and lets tables and code use all of it", () => {
    const words = "word ".repeat(24).trim();
    const widest = (text: string, options = {}) =>
      Math.max(...rowsOf(renderedLayout(text, 160, plainPalette, options)).map((row) => row.text.length));
    const prose = [words, `# ${words}`, `- ${words}`, `> ${words}`, "---"];
    expect(prose.map((text) => widest(text))).toEqual([84, 86, 86, 86, 88]);
    expect([`    ${words}`, `| ${words} |\n|-|`].map((text) => widest(text))).toEqual([121, 123]);
    expect(widest(words, { proseWidth: 160 })).toBe(119);
  });

  it("marks where code continues, and keeps the space there", () => {
    expect(draw("    rm -rf /tmp/aa /bbbbbbbbbbbbbb", 16)).toEqual(["│ rm -rf /tmp/aa", "↪  /bbbbbbbbbbbb", "↪ bb"]);
  });

  it("fits and aligns a table, surplus cells included", () => {
    expect(draw("| n | what |\n|--:|---|\n| 1 | a \\| b | extra |", 30)).toEqual([
      "┌────┬───────────────┐",
      "│  n │ what          │",
      "├────┼───────────────┤",
      "│  1 │ a | b | extra │",
      "└────┴───────────────┘",
    ]);
  });

  it("stacks a table that is too wide", () => {
    expect(draw("| File | Risk |\n|-|-|\n| a.ts | low |", 14)).toEqual([
      "File │ Risk",
      "─".repeat(14),
      "File: a.ts",
      "Risk: low",
    ]);
  });

  it("draws a block the same whichever was drawn before it", () => {
    const text = "x <a href=y> z\n\nhttp://example.com";
    expect(draw(text, 40, ansiPalette).at(-1)).toBe(ansiPalette.link(ansiPalette.underline("http://example.com")));
  });

  it.each([
    ["quotes", `${"> ".repeat(3000)}deep`],
    ["lists", `${"- ".repeat(3000)}deep`],
    ["emphasis", `${"*".repeat(8000)}deep${"*".repeat(8000)}`],
  ])("keeps the text of %s nested too deep, and still renders the rest", (_, text) => {
    const rows = draw(`${text}\n\n**after**`, 76);
    expect(rows.join("").replace(/[ ▌]/g, "")).toContain("deep");
    expect(rows.at(-1)).toBe("after");
  });

  it.each([
    ["a vast table", `${"|a".repeat(2000)}\n${"|-".repeat(2000)}\n${"b\n".repeat(2000)}`],
    ["an endless list item", `- a\n${"  more words\n".repeat(10_000)}`],
    ["endless lazy continuation", "> a\nmore words\n".repeat(10_000)],
  ])("shows the source when %s is too much work to parse", (_, text) => {
    expect(renderedLayout(`**first**\n\n${text}`, 40, plainPalette).rows(0)[0]?.text).toBe("**first**");
  });

  it.each([
    ["list", "- `a`\n".repeat(5000)],
    ["table", `| a |\n|-|\n${"| `a` |\n".repeat(5000)}`],
    ["fence", `\`\`\`ts\n${'"a";\n'.repeat(5000)}\`\`\``],
  ])("lays out little of a huge %s to reach a line in it", async (_, text) => {
    await loadLanguages(["ts"]);
    const paint = vi.fn(ansiPalette.code);
    const layout = renderedLayout(text, 76, { ...ansiPalette, code: paint, syntaxString: paint });
    const { block, row } = layout.positionOf(4000);
    expect(layout.rows(block)[row]).toMatchObject({ start: 4000, end: 4000 });
    expect(paint.mock.calls.length).toBeLessThan(200);
  });
});

describe("source lines", () => {
  const text = "# T\n\n- a\n  b\n  - c\n\n| h |\n|---|\n| r |\n\n```\nx\n```\n";
  const layout = renderedLayout(text, 40, plainPalette);

  it("gives each row the lines of its own item", () => {
    const ranges = rowsOf(layout).flatMap(({ blank, start, end }) => (blank ? [] : `${start}-${end}`));
    expect(ranges).toEqual(["0-0", "2-3", "4-4", "6-7", "8-8", "11-11"]);
  });

  it.each([
    [3, "• a b"],
    [1, "• a b"],
    [7, "│ h  │"],
    [10, "│ x"],
    [99, "│ x"],
  ])("finds line %i at %j", (line, shown) => {
    const { block, row } = layout.positionOf(line);
    expect(layout.rows(block)[row]?.text).toBe(shown);
  });

  it("counts lines through lazy continuations", () => {
    const rows = rowsOf(renderedLayout("> - a\nb\n> - c\n>\n> d\n\ne", 40, plainPalette)).filter(({ blank }) => !blank);
    expect(rows.map(({ start }) => start)).toEqual([0, 2, 4, 6]);
  });
});

describe("the source view", () => {
  it("numbers and wraps the exact text, one block a line", () => {
    const layout = sourceLayout("**a**\x1b\n\nbbbbbbbb cccccccc", 14, ansiPalette);
    expect(rowsOf(layout).map((row) => stripStyles(row.text))).toEqual(["1 **a**␛", "2 ", "3 bbbbbbbb", "↪  cccccccc"]);
    expect([layout.positionOf(1).block, layout.positionOf(9).block]).toEqual([1, 2]);
  });
});

describe("the outline", () => {
  it("lists headings with plain, safe titles, and skips comments in code", () => {
    expect(outlineOf("# Use `a` &amp; [b](c)\x1b\n\n```\n# no\n```\n\n*Two*\nlines\n---")).toEqual([
      { depth: 1, title: "Use a & b␛", line: 0 },
      { depth: 2, title: "Two lines", line: 6 },
    ]);
  });
});
