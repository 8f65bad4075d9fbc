import fc from "fast-check";
import { expect, test } from "vitest";
import { drive, HOST, sessionWith } from "../support/review.js";
import { KEY, pasted } from "../support/terminal.js";

const PLAN = "# Plan: x\n\n- one\n- two";

test("a, Enter, an arrow and Enter approve the exact revision", async () => {
  const review = drive(sessionWith(PLAN));
  await review.press("a", KEY.down, KEY.enter, KEY.right, KEY.enter);
  expect(review.outcome).toMatchObject({ kind: "approved", handoff: { target: "fresh", revision: { text: PLAN } } });
});

test("keys do nothing in the first 300 ms of the review and of step 2", () => {
  const session = sessionWith(PLAN);
  const review = drive(session);
  review.wait(299);
  review.send("a");
  expect(review.view.screen).toBe("viewer");
  review.wait(1);
  review.send(`a${KEY.enter}${KEY.right}${KEY.enter}`);
  review.wait(299);
  review.send(KEY.right + KEY.enter);
  expect([review.view.step, review.view.choices[0].isSelected, session.phase]).toEqual([2, true, "ready"]);
});

test("no sequence of printable keys, Enter, Esc and pastes approves, even with keys remapped", async () => {
  const printable = fc.integer({ min: 32, max: 126 }).map((code) => String.fromCharCode(code));
  const paste = fc.constantFrom("a\r\r", `${KEY.right}\r`, `\x1b[201~${KEY.down}\r`, "y").map(pasted);
  const chunk = fc.oneof(
    printable,
    paste,
    fc.constantFrom("a", KEY.enter),
    fc.constantFrom(KEY.enter, KEY.escape, ..."jl[C y"),
  );
  let secondSteps = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(chunk, { maxLength: 40, size: "max" }), async (chunks) => {
      const session = sessionWith(PLAN);
      const review = drive(session, { keys: { next: "y", confirm: "l", down: ["j", "y"] } });
      for (const each of ["a", ...chunks]) {
        await review.press(each);
        if (review.view.step === 2) secondSteps++;
      }
      expect(session.records.map(({ type }) => type)).not.toContain("approved");
    }),
    { seed: 4, numRuns: 500 },
  );
  expect(secondSteps).toBeGreaterThan(500);
});

test("step 1 warns of a draft, of later talk and of unsaved text", async () => {
  const session = sessionWith();
  session.revise(PLAN, "model", "draft");
  session.messageStarted("hm");
  const review = drive(session);
  await review.press("e", "x", KEY.escape, "a");
  expect(review.view.text.join("\n")).toMatch(/revision 1 · \w{12} · 22 bytes.*draft.*moved on.*unsaved edit/s);
  expect(session.phase).toBe("ready");
});

test.each([
  ["go along as notes", [], "> - one\n\nfirst!"],
  ["can be dropped", ["n"], undefined],
])("unsent comments %s", async (_, keys, note) => {
  const review = drive(sessionWith(PLAN));
  await review.press("jc", "first!", KEY.save, "a", ...keys, KEY.enter, KEY.down, KEY.enter);
  const message = review.outcome?.kind === "approved" ? review.outcome.handoff.message : "";
  expect([message.startsWith("Implement the plan."), /> - one\n\nfirst!/.exec(message)?.[0]]).toEqual([true, note]);
});

test("a new revision closes the dialog, even with Approve selected", async () => {
  const session = sessionWith(PLAN);
  const review = drive(session);
  await review.press("a", KEY.enter, KEY.right);
  session.revise(`${PLAN}\n- three`, "model");
  expect(review.notice).toContain("approval was closed");
  await review.press(KEY.enter);
  expect([review.view.facts[0], session.phase]).toEqual(["revision 2", "ready"]);
});

test("nothing is approved while the model works, without a key, or on a screen too small to see", async () => {
  const session = sessionWith(PLAN);
  session.runStarted();
  const busy = drive(session);
  await busy.press("a");
  expect(busy.notice).toContain("still working");

  const keyless = drive(sessionWith(PLAN), {
    host: { ...HOST, destinations: () => [{ target: "current", label: "Here", problem: "No key." }] },
  });
  await keyless.press("a", KEY.enter);
  expect([keyless.notice, keyless.view.step]).toEqual(["No key.", 1]);

  const tiny = drive(sessionWith(PLAN));
  await tiny.press("a", KEY.enter);
  tiny.controller.dispatch({ type: "resize", size: { columns: 19, rows: 8 } });
  await tiny.press(KEY.right, KEY.enter);
  expect(tiny.outcome).toBeUndefined();
});

test("long notes can be read to the end on the smallest screen", async () => {
  const review = drive(sessionWith(PLAN), { size: { columns: 20, rows: 8 } });
  await review.press("c", `${"word ".repeat(30)}FINIS`, KEY.save, "a");
  let seen = "";
  for (let page = 0; page < 30; page++) {
    seen += review.view.text.join(" ");
    await review.press(KEY.pageDown);
  }
  expect(seen).toContain("FINIS");
});
