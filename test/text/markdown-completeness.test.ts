import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { visibleWidth } from "@mariozechner/pi-tui";
import { decodeHTML } from "entities";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { stripStyles } from "../../src/text/cells.js";
import { type PlanLayout, type PlanRow, renderedLayout, sourceLayout } from "../../src/text/markdown/layout.js";
import { ansiPalette, createPalette, plainPalette } from "../../src/text/palette.js";
import { markdownPlan } from "../support/markdown-arbitrary.js";

const PLANS = new URL("../fixtures/plans/", import.meta.url);
/** One odd colour for every role, so that an escape from anywhere else stands out. */
const palette = createPalette(() => "\x1b[38;5;99m");
const OUR_ESCAPES = /\x1b\[(?:38;5;99|39|[13479]|2[23479])m/g;
const DANGEROUS = /[\p{Cc}\p{Cs}\u200b\u2028\u202e\u{e0041}]/u;

const rowsOf = (layout: PlanLayout): PlanRow[] => Array.from({ length: layout.count }, (_, i) => layout.rows(i)).flat();
const lettersOf = (text: string): string[] => text.match(/[\p{L}\p{N}\p{Extended_Pictographic}]/gu) ?? [];

/** Counts rather than order, because the cells of a table row wrap side by side. */
function missingLetters(source: string, shown: string): string[] {
  const available = new Map<string, number>();
  for (const letter of lettersOf(shown)) available.set(letter, (available.get(letter) ?? 0) + 1);
  return lettersOf(source).filter((letter) => {
    available.set(letter, (available.get(letter) ?? 0) - 1);
    return (available.get(letter) ?? 0) < 0;
  });
}

function expectFaithful(text: string, width: number, layout: PlanLayout): void {
  const rows = rowsOf(layout);
  const lines = text.split("\n");
  expect(rows.filter((row) => visibleWidth(row.text) > width)).toEqual([]);
  expect(rows.filter((row) => DANGEROUS.test(row.text.replace(OUR_ESCAPES, "")))).toEqual([]);
  expect(
    rows.filter(({ start, end }, i) => start < (rows[i - 1]?.start ?? 0) || end < start || end >= lines.length),
  ).toEqual([]);

  for (const [line, source] of lines.entries()) {
    // A list item may start with its marker alone, and the tags of a details element are not shown.
    if (lettersOf(source.replace(/<\/?(?:details|summary)>|^[\s>\d.-]+/g, "")).length === 0) continue;
    const { block, row } = layout.positionOf(line);
    const own = layout.rows(block).filter(({ blank }) => !blank);
    const { start = -1, end = -1 } = layout.rows(block)[row] ?? {};
    expect(layout.rows(block)[row]).toBe(own[0]);
    expect(start <= line && line <= end, `line ${line} is in ${start}-${end}`).toBe(true);
    const shown = stripStyles(own.map((r) => r.wide?.text ?? r.text).join(""));
    // Steps that are all numbered "1." are counted up.
    const written = lines
      .slice(start, end + 1)
      .join("\n")
      .replace(/\b1\. |<\/?(?:details|summary)>|\[!NOTE]/g, "");
    expect(missingLetters(written, shown), `line ${line}`).toEqual([]);
    if (source.includes("|")) continue;
    for (const word of source.match(/w\d+n\d+z/g) ?? []) expect(shown.replace(/\W/g, "")).toContain(word);
  }
}

describe("everything in a plan is shown, safely, within the width and on its own lines", () => {
  it.each(readdirSync(PLANS))("for %s", (name) => {
    const text = readFileSync(new URL(name, PLANS), "utf8");
    for (const width of [14, 15, 20, 33, 40, 76, 120, 200]) {
      expectFaithful(text, width, renderedLayout(text, width, palette));
      expectFaithful(text, width, sourceLayout(text, width, palette));
    }
  });

  it.each([
    ["rendered", renderedLayout],
    ["as source", sourceLayout],
  ])("for generated Markdown, %s", { tags: ["slow"] }, (_, layOut) => {
    const widths = fc.oneof(fc.integer({ min: 14, max: 30 }), fc.integer({ min: 14, max: 200 }));
    const property = fc.property(markdownPlan, widths, (text, width) => {
      expectFaithful(text, width, layOut(text, width, palette));
      expect(rowsOf(layOut(text, width, plainPalette)).filter((row) => DANGEROUS.test(row.text))).toEqual([]);
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });
});

describe("the CommonMark examples", () => {
  const spec: { tests: { markdown: string; html: string; number: number }[] } = createRequire(import.meta.url)(
    "commonmark-spec",
  );

  function isSubsequence(wanted: string, shown: string): boolean {
    let at = 0;
    return [...wanted.replace(/\s/g, "")].every((character) => {
      at = shown.indexOf(character, at) + 1;
      return at > 0;
    });
  }

  it.each([
    ["alone", (markdown: string) => markdown],
    ["inside a list item", (markdown: string) => `-   item\n\n${markdown.replace(/^(?=.)/gm, "    ")}`],
  ])("lose no visible text %s", (_, place) => {
    const lossy = spec.tests.filter(({ markdown, html }) => {
      const rows = rowsOf(renderedLayout(place(markdown.replaceAll("→", "\t")), 60, ansiPalette));
      const wanted = decodeHTML(html.replaceAll("→", "\t").replace(/<[^>]*>/g, ""));
      const shown = stripStyles(rows.map((row) => row.text).join(""));
      // Raw HTML is shown as written, so its entities are still encoded.
      return !isSubsequence(wanted, shown) && !isSubsequence(wanted, decodeHTML(shown));
    });
    expect(spec.tests.length).toBeGreaterThan(600);
    expect(lossy.map(({ number, markdown }) => `${number}: ${markdown}`)).toEqual([]);
  });
});
