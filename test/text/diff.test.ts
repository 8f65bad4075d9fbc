import { visibleWidth } from "@mariozechner/pi-tui";
import { applyPatch } from "diff";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diffTextWidth, paintDiffRow } from "../../src/review/strings/diff-rows.js";
import { stripStyles } from "../../src/text/cells.js";
import { diffLayout, digitsOf, unifiedText } from "../../src/text/diff/layout.js";
import { computeDiff, diffTexts, type TextDiff } from "../../src/text/diff/lines.js";
import { ansiPalette, plainPalette } from "../../src/text/palette.js";
import { rowsFrom, START } from "../../src/text/viewport.js";
import { markdownPlan } from "../support/markdown-arbitrary.js";

function drawn(diff: TextDiff, width: number, palette: typeof plainPalette, mode: "unified" | "split"): string[] {
  const digits = digitsOf(diff);
  const splitWidth = mode === "split" ? diffTextWidth(width, digits, true) : undefined;
  const layout = diffLayout(diff, width, splitWidth ?? diffTextWidth(width, digits, false), splitWidth !== undefined);
  return rowsFrom(layout, START, Infinity).map(({ row }) => paintDiffRow(row, width, digits, palette));
}

const side = (diff: TextDiff, absent: string): string =>
  diff.lines.flatMap((l) => (l.kind === absent ? [] : l.text)).join("\n");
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
