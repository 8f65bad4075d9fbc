import fc from "fast-check";
import { expect, test } from "vitest";
import { widthOf } from "../../src/text/cells.js";
import { createBuffer, type Edit, edit, textOf } from "../../src/text/editing/buffer.js";
import { MOTIONS } from "../../src/text/editing/motions.js";
import { caretAt, createWrapper, locate } from "../../src/text/editing/soft-wrap.js";
import { graphemesOf } from "../../src/text/graphemes.js";
import { rowsFrom, START } from "../../src/text/viewport.js";
import { markdownPlan } from "../support/markdown-arbitrary.js";

const after = (text: string, ...edits: Edit[]) =>
  textOf(edits.reduce(edit, edit(createBuffer(text), { type: "move", motion: "textEnd" })));
const typing = (text: string) => [...text].map((character): Edit => ({ type: "type", text: character }));

test.each(["👩‍👩‍👧", "e\u0301", "🇯🇵", "한", "👍🏽"])("%s is deleted as a whole from either side", (grapheme) => {
  expect(after(`a${grapheme}`, { type: "delete", motion: "left" })).toBe("a");
  expect(after(`a${grapheme}`, { type: "move", motion: "left" }, { type: "delete", motion: "right" })).toBe("a");
});

test("words stop at signs, and deleting at an edge joins lines", () => {
  expect(after("see src/größe  ", { type: "delete", motion: "wordLeft" })).toBe("see src/");
  expect(after("a\nb", { type: "delete", motion: "restLeft" }, { type: "delete", motion: "restLeft" })).toBe("a");
});

test("undo goes back a word at a time, and a paste is one step with LF line ends", () => {
  expect(after("", ...typing("one two"), { type: "undo" })).toBe("one");
  expect(after("", ...typing("one two"), { type: "undo" }, { type: "redo" })).toBe("one two");
  expect(after("x", { type: "paste", text: "a\r\nb\rc\td" })).toBe("xa\nb\nc\td");
  expect(after("x", { type: "paste", text: "a\n".repeat(300_000) }, { type: "undo" })).toBe("x");
});

const motion = fc.constantFrom(...(Object.keys(MOTIONS) as (keyof typeof MOTIONS)[]));
const anyEdit: fc.Arbitrary<Edit> = fc.oneof(
  fc.record({
    type: fc.constantFrom("type", "paste"),
    text: fc.constantFrom("a", " ", "\n", "👩‍💻", "\u0301", "界\r\n\t"),
  }),
  fc.record({ type: fc.constantFrom("move", "delete"), motion }),
  fc.record({ type: fc.constantFrom("undo", "redo") }),
);

test("undoing every edit gives the original, also past the history's limit, and no edit splits a character", () => {
  fc.assert(
    fc.property(markdownPlan, fc.array(anyEdit, { maxLength: 1200, size: "max" }), (text, edits) => {
      let buffer = edits.reduce(edit, createBuffer(text));
      if (!/\p{Cs}/u.test(text)) expect(textOf(buffer)).not.toMatch(/\p{Cs}/u);
      while (buffer.done.length > 0) buffer = edit(buffer, { type: "undo" });
      expect(textOf(buffer)).toBe(text);
    }),
    { seed: 2, numRuns: 60 },
  );
});

test("the buffer never understates its longest line", () => {
  const replacement = fc.record({ type: fc.constant("replace"), text: fc.constantFrom("a\nlonger line\nb", "") });
  fc.assert(
    fc.property(fc.array(fc.oneof(anyEdit, anyEdit, replacement), { size: "medium" }), (edits) => {
      const { lines, longestLine } = edits.reduce(edit, createBuffer("ab\ncd\nef"));
      expect(lines.filter(({ length }) => length > longestLine)).toEqual([]);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test("soft wrap covers every column of a line, and leaves a cell for the caret", () => {
  fc.assert(
    fc.property(markdownPlan, fc.integer({ min: 14, max: 120 }), (text, width) => {
      const lines = text.split("\n");
      const wrapped = createWrapper(width)(lines);
      for (const [index, line] of lines.entries()) {
        const rows = wrapped.rows(index);
        expect(rows.map(({ from, to }) => line.slice(from, to)).join("")).toBe(line);
        for (const row of rows) expect(widthOf(row.text)).toBeLessThan(width);
      }
    }),
    { seed: 3, numRuns: 100 },
  );
});

test("very long lines are wrapped whole and between graphemes, and the caret finds each row", () => {
  const long = "界👩‍👩‍👧e\u0301🇯🇵🇯🇵 word".repeat(900);
  const lines = ["first", long, "between", `x${long}`, ""];
  const wrapped = createWrapper(40)(lines);
  const rows = rowsFrom(wrapped, START, Infinity);
  const graphemesShown = (index: number) =>
    rows.flatMap(({ row }) => (row.line === index ? graphemesOf(row.text) : []));
  expect(lines.map((_, index) => graphemesShown(index).join("|"))).toEqual(
    lines.map((line) => graphemesOf(line).join("|")),
  );
  for (const { row, at } of rows) {
    const caret = { line: row.line, column: row.from };
    expect([locate(wrapped, lines, caret).at, caretAt(wrapped, lines, at, 0)]).toEqual([at, caret]);
  }
  expect(after(long, { type: "delete", motion: "restLeft" })).toBe("");
  expect(after(`${long}🇯🇵🇯🇵`, { type: "delete", motion: "left" })).toBe(`${long}🇯🇵`);
});
