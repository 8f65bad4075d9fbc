// @module-tag slow
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits } from "../../src/core/edits.js";
import { Refusal } from "../../src/core/refusal.js";
import { stepsOf } from "../../src/text/plan/steps.js";
import { mentionsIn } from "../../src/text/references/mentions.js";
import { seeded, soupOf } from "./seed.js";

const RUNS = seeded(1000);

test("file references lie in order inside their text, and their lines are a range", () => {
  const text = soupOf(
    "src/a.ts",
    "b.py",
    "`",
    "[",
    "](",
    ")",
    " ",
    "/",
    ".",
    ":",
    "#L",
    "12",
    "-",
    "3",
    " (line ",
    "*",
  );
  fc.assert(
    fc.property(text, (source) => {
      let previous = 0;
      for (const { path, from, to, lines } of mentionsIn(source)) {
        expect([path !== "", from >= previous, to > from, to <= source.length]).toEqual([true, true, true, true]);
        expect(lines.filter(({ start, end }) => !(start >= 0 && end >= start))).toEqual([]);
        previous = from;
      }
    }),
    RUNS,
  );
});

test("steps have numbers of their own, and lines inside the plan that no other step has", () => {
  const blocks = ["\n1. a", "\n2. b", "\n   - c", "\n- [ ] d", "\n## Step 1", "\n## 2. e", "\n**F**", "\n```", "\n"];
  const frontMatter = fc.constantFrom("", "---\ntodos:\n- content: g\n- content: h\n---\n", "---\ntodos:\n");
  fc.assert(
    fc.property(frontMatter, soupOf(...blocks), (head, body) => {
      const plan = (head + body).replaceAll("\r", "");
      const steps = stepsOf(plan);
      expect(new Set(steps.map(({ number }) => number)).size).toBe(steps.length);
      for (const [index, { start, end }] of steps.entries()) {
        expect(start).toBeGreaterThan(steps[index - 1]?.end ?? -1);
        expect([start <= end, end < plan.split("\n").length]).toEqual([true, true]);
      }
    }),
    RUNS,
  );
});

test("edits are refused, or replace exactly their one match whatever their order", () => {
  const piece = fc.string({ unit: fc.constantFrom(..."abc\n$&汉"), maxLength: 3 });
  const edits = fc.array(fc.record({ oldText: piece, newText: piece }), { minLength: 1, maxLength: 2 });
  const plans = fc.array(piece, { minLength: 3, maxLength: 6 }).map((pieces) => pieces.join(""));
  let applied = 0;
  fc.assert(
    fc.property(plans, edits, (plan, edits) => {
      let result: string;
      try {
        result = applyEdits(plan, edits);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
        return;
      }
      applied++;
      expect(edits.map(({ oldText }) => plan.split(oldText).length)).toEqual(edits.map(() => 2));
      const fromTheEnd = edits.toSorted((a, b) => plan.indexOf(b.oldText) - plan.indexOf(a.oldText));
      const expected = fromTheEnd.reduce((text, { oldText, newText }) => {
        const at = plan.indexOf(oldText);
        return text.slice(0, at) + newText + text.slice(at + oldText.length);
      }, plan);
      expect([result, applyEdits(plan, edits.toReversed())]).toEqual([expected, expected]);
    }),
    RUNS,
  );
  expect(applied).toBeGreaterThan(20);
});
