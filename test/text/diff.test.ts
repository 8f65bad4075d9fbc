import { readFileSync } from "node:fs";
import { visibleWidth } from "@mariozechner/pi-tui";
import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diffTextWidth, paintDiffRow } from "../../components/diff-rows.js";
import { stripStyles } from "../../src/text/cells.js";
import { changeMarks, followLines, removedAt } from "../../src/text/diff/changes.js";
import { diffLayout, digitsOf, unifiedText } from "../../src/text/diff/layout.js";
import { computeDiff, diffTexts, type TextDiff } from "../../src/text/diff/lines.js";
import { ansiPalette, plainPalette } from "../../src/text/palette.js";
import { rowsFrom, START } from "../../src/text/viewport.js";
import { markdownPlan } from "../support/markdown-arbitrary.js";

const plan = (name: string): string => readFileSync(new URL(`../fixtures/plans/${name}.md`, import.meta.url), "utf8");

function drawn(diff: TextDiff, width: number, palette: typeof plainPalette, mode: "unified" | "split"): string[] {
  const digits = digitsOf(diff);
  const splitWidth = mode === "split" ? diffTextWidth(width, digits, true) : undefined;
  const layout = diffLayout(diff, width, splitWidth ?? diffTextWidth(width, digits, false), splitWidth !== undefined);
  return rowsFrom(layout, START, Infinity).map(({ row }) => paintDiffRow(row, width, digits, palette));
}

const side = (diff: TextDiff, absent: string): string =>
  diff.lines.flatMap((l) => (l.kind === absent ? [] : l.text)).join("\n");
const marks = (before: string, after: string): object => Object.fromEntries(changeMarks(computeDiff(before, after)));
const shortText = fc
  .array(fc.constantFrom("", "", "a", "b", "a b", "a b c", "```", "# h"), { maxLength: 30, size: "max" })
  .map((lines) => lines.join("\n"));

describe("a line diff", () => {
  it("holds both texts, with the right numbers and counts", () => {
    const property = fc.property(shortText, shortText, (before, after) => {
      const diff = computeDiff(before, after);
      expect([side(diff, "added"), side(diff, "removed")]).toEqual([before, after]);
      for (const { kind, text, oldLine, newLine } of diff.lines) {
        if (kind !== "added") expect(before.split("\n")[oldLine]).toBe(text);
        if (kind !== "removed") expect(after.split("\n")[newLine]).toBe(text);
      }
      expect(diff.added).toBe(diff.lines.filter(({ kind }) => kind === "added").length);
      expect(diff.removed).toBe(diff.lines.filter(({ kind }) => kind === "removed").length);
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });

  it("numbers an absent line by the one it comes before", () => {
    expect(computeDiff("a\nb\nc", "a\nc\nd").lines.filter(({ kind }) => kind !== "same")).toEqual([
      { kind: "removed", text: "b", oldLine: 1, newLine: 1 },
      { kind: "added", text: "d", oldLine: 3, newLine: 2 },
    ]);
  });

  it("removes nothing from an empty text", () => {
    expect(computeDiff("", "a")).toMatchObject({ added: 1, removed: 0 });
    expect(computeDiff("", "a\n")).toMatchObject({ added: 1, removed: 0 });
  });

  it("is remembered", () => {
    expect(diffTexts("a", "b")).toBe(diffTexts("a", "b"));
    expect(diffTexts("a", "c").lines[1]?.text).toBe("c");
  });

  it("gives up on a reversed text, stays correct and says so", () => {
    const lines = Array.from({ length: 30_000 }, (_, i) => `line ${i}`);
    const [before, after] = [lines.join("\n"), lines.toReversed().join("\n")];
    const diff = computeDiff(before, after);
    expect([diff.simplified, side(diff, "added") === before, side(diff, "removed") === after]).toEqual([
      true,
      true,
      true,
    ]);
    expect(diffLayout(diff, 80, plainPalette, "unified").rows(0)[0]?.text).toContain("simplified");
  });
});

describe("change marks", () => {
  it("show the risk that a revision silently drops", () => {
    const diff = computeDiff(plan("plan-v2"), plan("plan-v3"));
    expect(Object.fromEntries(changeMarks(diff))).toEqual({ 192: "changed", 217: "removed" });
    expect(removedAt(diff, 217, 217)).toEqual(["2. Secret rotation needs a dual-key window."]);
    expect(removedAt(diff, 192, 192)).toEqual(["    - Delete the poller on cutover day"]);
    expect(removedAt(diff, 193, 216)).toEqual([]);
  });

  it.each([
    ["a removal at the top", "a\n\nb", "b", { 0: "removed" }],
    ["a removal after code", "```\na\n```\n\nb\n\nc", "```\na\n```\n\nc", { 1: "removed" }],
    ["a new paragraph, but not its blank line", "a\n", "a\n\nb\n", { 2: "added" }],
    ["a blank line alone", "a\nb", "a\n\nb", { 0: "changed" }],
    [
      "an inserted step apart from those renumbered",
      "1. a b\n2. c d",
      "1. new\n2. a b\n3. c d",
      { 0: "added", 1: "changed", 2: "changed" },
    ],
  ])("mark %s", (_, before, after, expected) => {
    expect(marks(before, after)).toEqual(expected);
  });

  it("exist for every change, and account for every line lost", () => {
    const property = fc.property(shortText, shortText, (before, after) => {
      const diff = computeDiff(before, after);
      const lines = [...changeMarks(diff).keys()];
      expect(lines.length > 0).toBe(before !== after);
      expect(lines.filter((line) => line >= after.split("\n").length)).toEqual([]);
      const lost = diff.lines.flatMap(({ kind, text }) => (kind === "removed" && text ? text : []));
      expect(
        lines
          .flatMap((line) => removedAt(diff, line, line))
          .filter(Boolean)
          .sort(),
      ).toEqual(lost.sort());
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe("following a passage", () => {
  const before = "top\nretry 3 times\nlog it\nend";
  it.each([
    ["pushed down", "new\ntop\nretry 3 times\nlog it\nend", 1, 2, { status: "same", start: 2, end: 3 }],
    ["moved", "top\nlog it\nend\nretry 3 times", 1, 1, { status: "same", start: 3, end: 3 }],
    [
      "reworded below a new line",
      "top\nnew\nretry 8 times\nlog it\nend",
      1,
      1,
      { status: "changed", start: 2, end: 2 },
    ],
    ["split by a new line", "top\nretry 3 times\nnew\nlog it\nend", 1, 2, { status: "changed", start: 1, end: 3 }],
    ["partly removed", "top\nlog it\nend", 1, 2, { status: "changed", start: 1, end: 1 }],
    ["removed beside a rewording", "top\nlog it all\nend", 1, 1, { status: "gone", start: 1, end: 1 }],
    ["removed at the end", "top", 3, 3, { status: "gone", start: 0, end: 0 }],
  ])("that was %s", (_, after, start, end, expected) => {
    expect(followLines(computeDiff(before, after), start, end)).toEqual(expected);
  });
});

describe("the diff pane", () => {
  const diff = computeDiff(
    "# T\n```\n# no\n```\na\nb\nretry 3 times\nz\n",
    "# T\n```\n# no\n```\na\nb\nnew\nretry 8 times\nz\n",
  );

  it("is unified, with context, numbers, signs and the nearest heading", () => {
    expect(drawn(diff, 40, plainPalette, "unified")).toEqual([
      "@@ -4,5 +4,6 @@ # T",
      " 4  4   ```",
      " 5  5   a",
      " 6  6   b",
      " 7    - retry 3 times",
      "    7 + new",
      "    8 + retry 8 times",
      " 8  9   z",
    ]);
    expect(diffLayout(diff, 40, 32, false).changes).toEqual([4]);
  });

  it("puts a line beside its rewrite", () => {
    expect(drawn(diff, 43, plainPalette, "split").slice(4, 6)).toEqual([
      "                     │  7 + new",
      " 7 - retry 3 times   │  8 + retry 8 times",
    ]);
  });

  it("highlights only the changed words", () => {
    const rows = drawn(diff, 40, { ...plainPalette, inverse: ansiPalette.inverse }, "unified");
    expect(rows.flatMap((text) => text.match(/(?<=\[7m).*(?=\x1b)/) ?? [])).toEqual(["3", "8"]);
  });

  it("says when nothing changed", () => {
    expect(drawn(computeDiff("a", "a"), 40, plainPalette, "split")).toEqual(["No changes"]);
  });

  it("as text, patches the old text into the new", () => {
    const property = fc.property(shortText, shortText, (before, after) => {
      fc.pre(before !== after);
      expect(applyPatch(`${before}\n`, `${unifiedText(computeDiff(`${before}\n`, `${after}\n`))}\n`)).toBe(
        `${after}\n`,
      );
    });
    fc.assert(property, { seed: 6, numRuns: 300 });
  });

  it("fits any width, shows every changed word and passes on no escape", () => {
    const mode = fc.constantFrom("unified" as const, "split" as const);
    const property = fc.property(
      markdownPlan,
      markdownPlan,
      fc.integer({ min: 14, max: 200 }),
      mode,
      (before, after, width, view) => {
        const changed = computeDiff(before, after);
        const styled = drawn(changed, width, ansiPalette, view);
        const plain = drawn(changed, width, plainPalette, view);
        expect(styled.map(stripStyles)).toEqual(plain);
        expect(plain.filter((row) => visibleWidth(row) > width || /[\p{Cc}\u202e]/u.test(row))).toEqual([]);
        const words = (text: string): number => text.split("z").length - 1;
        const wanted = changed.lines.flatMap(({ kind, text }) => (kind === "same" ? [] : text));
        expect(words(plain.join(""))).toBeGreaterThanOrEqual(words(wanted.join("")));
      },
    );
    fc.assert(property, { seed: 7, numRuns: 40 });
  });
});
