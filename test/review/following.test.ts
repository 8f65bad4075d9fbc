import { expect, test } from "vitest";
import { placeComments } from "../../src/review/comments/placing.js";
import { alignmentOf, follow } from "../../src/text/plan/alignment.js";
import { sessionWith } from "../support/review.js";

const STEPS = ["Read the config", "Open a socket", "Parse each header", "Retry on failure", "Write tests", "Ship it"];
const planOf = (steps: string[]) => `# Plan\n\n${steps.map((step) => `- ${step}`).join("\n")}`;

test("through a long round, each comment is where a direct comparison with its own revision puts it", () => {
  const session = sessionWith(planOf(STEPS));
  for (const [index, text] of STEPS.entries()) {
    const comment = { id: text, revision: 1, start: index + 2, end: index + 2, heading: "", text, sent: true };
    session.dispatch({ type: "commented", comment });
  }
  const without = STEPS.toSpliced(2, 1);
  const statuses = new Set();
  for (const steps of [
    ["Ask first", ...STEPS],
    STEPS.with(3, "Retry twice on failure"),
    ["Ask first", ...STEPS.with(3, "Retry twice on failure")],
    without,
    ["Ask first", "Wait", ...without],
    STEPS,
    [...STEPS.slice(1), STEPS[0]],
    ["Wait", ...STEPS.slice(1), STEPS[0]],
    STEPS,
  ]) {
    const revision = session.revise(planOf(steps), "model");
    for (const placed of placeComments(session.requirePlan().round, revision)) {
      expect(placed).toMatchObject(follow(alignmentOf(planOf(STEPS), revision.text), placed.comment));
      statuses.add(placed.status);
    }
  }
  expect(statuses.size).toBe(4);
});
