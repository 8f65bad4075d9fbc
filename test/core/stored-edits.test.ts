import fc from "fast-check";
import { expect, test } from "vitest";
import { spliced, splicesBetween } from "../../src/core/splices.js";
import { sessionWith } from "../support/review.js";

const PLAN = Array.from({ length: 1500 }, (_, step) => `- Move 🚀 module ${step % 300} behind the flag`).join("\n");

test("editing the top and the end in turn stores only the changes, in drafts and in revisions", () => {
  const session = sessionWith(PLAN);
  const before = session.records.length;
  let text = PLAN;
  for (let revision = 1; revision <= 4; revision++) {
    text = `Top ${revision}\n${text}\nEnd ${revision}`;
    session.dispatch({ type: "drafted", field: "plan", draft: { text, revision } });
    if (revision < 4) session.revise(text, "person");
  }
  expect(JSON.stringify(session.records.slice(before)).length).toBeLessThan(2000);
  const restored = sessionWith();
  restored.restore(JSON.parse(JSON.stringify(session.records)));
  expect(restored.state).toEqual(session.state);
  expect(restored.round?.drafts.plan?.text).toBe(text);
});

test("a damaged revision costs the edits made on it, and not the model's next one", () => {
  const session = sessionWith(PLAN);
  session.revise(`${PLAN}\nMine`, "person");
  session.revise(`${PLAN}\nTheirs`, "model");
  session.restore(session.records.toSpliced(1, 1));
  expect(session.problem).toContain("the text that it changes is missing");
  expect(session.round?.revisions.map(({ text }) => text)).toEqual([`${PLAN}\nTheirs`]);
});

test("any edits come back exactly, and never store half a character", () => {
  const characters = [...PLAN.slice(0, PLAN.indexOf("\n", 6000))];
  const change = fc.tuple(fc.nat(6000), fc.nat(900), fc.constantFrom("", "🚁", "𝚀", "x", "new ".repeat(200)));
  fc.assert(
    fc.property(fc.array(change), (changes) => {
      const base = characters.join("");
      const text = changes
        .reduce((each, [at, count, insert]) => each.toSpliced(at, count, insert), characters)
        .join("");
      const splices = splicesBetween(base, text);
      expect(spliced(base, splices)).toBe(text);
      for (const { insert } of splices) expect(insert).not.toMatch(/\p{Cs}/u);
    }),
    { seed: 4, numRuns: 200 },
  );
});
