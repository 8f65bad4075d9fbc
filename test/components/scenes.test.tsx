import fc from "fast-check";
import { Box } from "ink";
import { render } from "ink-testing-library";
import { describe, expect, test } from "vitest";
import { ReviewApp } from "../../components/ReviewApp.js";
import { playScene, SCENES, type SceneName } from "../../src/demo/scenes.js";
import { stripStyles, widthOf } from "../../src/text/cells.js";
import { ansiPalette } from "../../src/text/palette.js";
import { markdownPlan } from "../support/markdown-arbitrary.js";
import { PLAN_NAMES, planNamed } from "../support/plans.js";
import { drive, sessionWith } from "../support/review.js";
import { mounted } from "../support/screen.js";
import { KEY, pasted } from "../support/terminal.js";

const SIZES = [
  { columns: 80, rows: 24 },
  { columns: 160, rows: 45 },
  { columns: 40, rows: 12 },
];

function expectToFit(frame: readonly string[], { columns, rows }: { columns: number; rows: number }) {
  expect(frame).toHaveLength(rows);
  expect(frame.filter((row) => widthOf(row) > columns)).toEqual([]);
  expect(stripStyles(frame.join(""))).not.toMatch(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/u);
}

describe.each(Object.keys(SCENES) as SceneName[])("the %s scene", (name) => {
  test.each(SIZES)("at $columns x $rows, the same through plain Ink and through the hosts' fast path", async (size) => {
    const controller = await playScene(name, size);
    const plain = render(<Box />);
    Object.defineProperty(plain.stdout, "columns", { value: size.columns });
    plain.rerender(<ReviewApp controller={controller} />);
    const fast = mounted(controller);
    expect(plain.lastFrame()).toMatchSnapshot();
    expect(
      fast
        .frame()
        .map((row) => row.trimEnd())
        .join("\n"),
    ).toBe(plain.lastFrame());
    plain.unmount();
  });

  test("fits every size down to 1x1", async () => {
    const controller = await playScene(name);
    controller.dispatch({ type: "theme", palette: ansiPalette });
    const review = mounted(controller);
    for (const [columns, rows] of [
      [1, 1],
      [19, 8],
      [20, 7],
      [20, 8],
      [21, 9],
      [80, 16],
      [120, 8],
      [120, 24],
      [200, 60],
    ]) {
      controller.dispatch({ type: "resize", size: { columns, rows } });
      expectToFit(review.frame(), { columns, rows });
    }
  });
});

/** Visits the screens that show a plan's own text. */
async function expectEveryScreenToFit(before: string, plan: string, size: { columns: number; rows: number }) {
  const review = drive(sessionWith(before, plan), { size, palette: ansiPalette });
  const ink = mounted(review.controller);
  const tour = [
    "",
    "]",
    " ",
    "m",
    "vGc",
    pasted(plan.slice(0, 200)),
    KEY.save,
    "m",
    "f",
    KEY.escape,
    "a",
    KEY.escape,
    "e",
    KEY.pageDown + KEY.end,
    KEY.escape,
    "/",
    pasted(plan.slice(0, 30)),
    KEY.escape,
    "d",
    "t",
    "q",
    "o",
  ];
  for (const keys of tour) {
    await review.press(keys);
    expectToFit(ink.frame(), size);
  }
  ink.unmount();
}

test.each(PLAN_NAMES)("no frame of %s is too wide or too tall", async (name) => {
  for (const columns of [20, 47, 80, 200])
    await expectEveryScreenToFit("# Before", planNamed(name), { columns, rows: 8 + (columns % 17) });
});

test("no frame of a generated plan is too wide or too tall, or carries the plan's escapes", {
  tags: ["slow"],
}, async () => {
  const plan = markdownPlan.filter((text) => text.trim() !== "");
  const size = fc.record({ columns: fc.integer({ min: 20, max: 200 }), rows: fc.integer({ min: 8, max: 40 }) });
  await fc.assert(fc.asyncProperty(plan, plan, size, expectEveryScreenToFit), { seed: 6, numRuns: 80 });
});
