import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { stepsOf } from "../../src/text/plan/steps.js";
import { ROOT } from "../support/hosts.js";

/** Each plan opens with `=== name => how each step's title starts +children | ...`. The labels are model-labelled. */
function misread(file: string) {
  const plans = readFileSync(`${ROOT}/test/fixtures/steps/${file}`, "utf8").split(/^=== /m).slice(1);
  const wrong = plans.flatMap((plan) => {
    const [, name, labels, text] = /^(.*) =>(.*)\n([\s\S]*)/.exec(plan);
    const expected = labels.trim() === "" ? [] : labels.split("|").map((label) => label.trim().split(" +"));
    const steps = stepsOf(text);
    const isRight =
      steps.length === expected.length &&
      expected.every(
        ([title, count = 0], at) => steps[at].title.startsWith(title) && steps[at].children.length === +count,
      );
    return isRight ? [] : `${name}: ${steps.map(({ title, children }) => `${title} +${children.length}`).join(" | ")}`;
  });
  return { total: plans.length, wrong };
}

describe("steps", () => {
  it("are read rightly in the plans that the rules were written for", () => {
    expect(misread("tuning.txt")).toEqual({ total: 20, wrong: [] });
  });

  it("are read rightly in 95% of all the plans, half of which were written after the rules", () => {
    const { total, wrong } = misread("later.txt");
    expect(total).toBe(20);
    expect(wrong.length, wrong.join("\n")).toBeLessThanOrEqual(2);
  });

  it("have the lines of everything under them", () => {
    const plan = "# Plan\n\n## Step 1: A\n\ntext\n\n1. one\n   more\n2. two\n\n## Step 2: B\n\n## Risks\n";
    expect(stepsOf(plan)).toMatchObject([
      {
        number: 1,
        title: "A",
        start: 2,
        end: 8,
        children: [
          { start: 6, end: 7 },
          { number: 2, title: "two" },
        ],
      },
      { number: 2, title: "B", start: 10, end: 10 },
    ]);
  });

  it("keep the plan's numbers, unless those repeat", () => {
    const numbers = (plan: string) => stepsOf(plan).map(({ number }) => number);
    expect(numbers("## Phase 0: A\n## Phase 1: B\n## Phase 3: C")).toEqual([0, 1, 3]);
    expect(numbers("## Server\n1. a\n2. b\n## Client\n1. c")).toEqual([1, 2, 3]);
  });

  it.each(["**Frontend**", "\n**Frontend**", "Frontend:", "\nFrontend"])("go on after the label %j", (label) => {
    const steps = stepsOf(`**Backend**\n1. a\n2. b\n${label}\n3. c\n4. d`);
    expect(steps.map(({ title }) => title)).toEqual(["a", "b", "c", "d"]);
  });

  const titles = (plan: string) => stepsOf(plan).map(({ title }) => title);

  it.each([
    "1. a\n   ```sh\n   make\n```\n2. b\n3. c",
    "1. a\n\n   ```sh\n   cat <<EOF\nport: 1\n\n# note\nEOF\n   ```\n\n2. b\n3. c",
    "1. a\n   ```sh\n   cat <<EOF\n1. x\nEOF\n   ```\n2. b\n   ```\n   y\n   ```\n3. c",
    "1. a\n   ```sh\nmake\n```\n2. b\n3. c",
    "1. a\n   ```sh\n   left open\n2. b\n3. c\n\n```\nmake\n```",
  ])("go on after code that leaves its indentation: %j", (plan) => {
    expect(titles(plan)).toEqual(["a", "b", "c"]);
  });

  it("keep ranges and hyphens out of the way of their titles", () => {
    expect(titles("## Phase 0–4: Graph\n## Phase 5: Ship")).toEqual(["Graph", "Ship"]);
    expect(titles("## A. Setup\n## B. Stage-Level Baseline")).toEqual(["Setup", "Stage-Level Baseline"]);
  });

  it("are not the lists that take stock of existing code", () => {
    const stock = "# Move\n## Calls in use\n1. get\n2. put\n## Editor\n1. `a.ts` line 3\n2. `b.ts` line 9\n";
    expect(titles(stock)).toEqual([]);
    expect(titles(`${stock}## Migration\n1. Swap it\n2. Test it`)).toEqual(["Swap it", "Test it"]);
  });

  it("are read through no-break spaces", () => {
    const plan = "## Step 1: A\n\n## Step 2: B\n\n## Out of scope\n\n1. x";
    expect(titles(plan.replaceAll(" ", "\u00a0"))).toEqual(["A", "B"]);
    expect(titles("1.\u00a0a\n\u00a0\u00a0\u00a0-\u00a0x\n2.\u00a0b")).toEqual(["a", "b"]);
  });

  it("have titles that cannot drive the terminal", () => {
    expect(stepsOf("1. red \x1b[31m&#27;[0m\n2. b")[0].title).toBe("red ␛[31m␛[0m");
  });
});
