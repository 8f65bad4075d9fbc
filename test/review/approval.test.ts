import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { KEY_PAUSE_MS } from "../../src/review/controller.js";
import { mouseReport } from "../../src/text/terminal-modes.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { onScreen } from "../support/screen.js";
import { KEY, pasted } from "../support/terminal.js";

const PLAN = "# Plan: x\n\n- one\n- two";

test("a, Enter, an arrow and Enter approve the exact revision", async () => {
  const review = drive(sessionWith(PLAN));
  await review.press("a", KEY.down, KEY.enter, KEY.right, KEY.enter);
  expect(review.outcome).toMatchObject({ kind: "approved", handoff: { target: "fresh", revision: { text: PLAN } } });
});

test("keys do nothing in the first 300 ms of the review, and Enter does nothing in those of step 2", () => {
  const session = sessionWith(PLAN);
  const review = drive(session);
  review.wait(299);
  review.send("a");
  expect(review.content.kind).toBe("plan");
  review.wait(1);
  review.send(`a${KEY.enter}${KEY.right}${KEY.enter}`);
  review.wait(299);
  review.send(KEY.enter);
  expect([review.content.step, session.phase]).toEqual([2, "ready"]);
});

test("a, Enter, an arrow and Enter approve at 200 ms apart", async () => {
  const review = drive(sessionWith(PLAN));
  review.wait();
  for (const key of ["a", KEY.enter, KEY.right, KEY.enter]) {
    review.send(key);
    review.wait(200);
  }
  expect((await review.controller.outcome).kind).toBe("approved");
});

test.each([
  ["at step 2", ["a", KEY.enter], [pasted("x"), KEY.right]],
  ["that seems to type both steps", [], [pasted("x"), "a", KEY.enter, KEY.right]],
  ["in the pause of step 2", ["a"], [KEY.enter, pasted("x"), KEY.right]],
])("an arrow right after a paste %s selects nothing", async (_, before, burst) => {
  const review = drive(sessionWith(PLAN));
  await review.press(...before);
  review.wait();
  for (const chunk of burst) review.send(chunk);
  expect([review.content.step, review.content.choices[0].isSelected]).toEqual([2, true]);
});

test.each([KEY.enter, KEY.escape, KEY.ctrlC])("leaving step 2 with %j says that nothing was approved", async (key) => {
  const review = drive(sessionWith(PLAN));
  await review.press("a", KEY.enter, key);
  expect(review.outcome?.kind === "closed" ? review.outcome.notice : review.notice).toBe("Nothing was approved.");
});

test("with one destination, step 1 is a summary", async () => {
  const review = drive(sessionWith(PLAN), { host: { ...HOST, destinations: () => HOST.destinations().slice(0, 1) } });
  await review.press("a");
  expect([review.choices, review.paragraphs.join("\n")]).toEqual([[], expect.stringContaining("mock/m1")]);
});

test("commands approve only through both steps, and only with a current ticket", async () => {
  const session = sessionWith(PLAN);
  const review = drive(session);
  const run = (...names) => {
    for (const name of names) {
      review.wait();
      review.controller.dispatch({ type: "command", name });
    }
  };
  run("confirm", "approve", "confirm", "confirm", "approve", "confirm", "next");
  session.revise(`${PLAN}\n- three`, "model");
  run("confirm");
  expect(session.phase).toBe("ready");
  run("approve", "confirm", "next", "confirm");
  expect(await review.controller.outcome).toMatchObject({ kind: "approved", handoff: { revision: { number: 2 } } });
});

test("a comment that is added after step 1 opened voids the dialog", async () => {
  const session = sessionWith(PLAN);
  const review = drive(session);
  await review.press("a", KEY.enter, KEY.right);
  const comment = { id: "late", revision: 1, start: 0, end: 0, heading: "", text: "unseen", sent: false };
  session.dispatch({ type: "commented", comment });
  expect(review.notice).toMatch(/approval was closed.*Nothing was approved/);
  await review.press(KEY.enter);
  expect(session.phase).toBe("ready");
});

test("no mix of printable keys, Enter, Esc, pastes and mouse events approves, however their bytes are split", {
  tags: ["slow"],
}, async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const printable = fc.integer({ min: 32, max: 126 }).map((code) => String.fromCharCode(code));
  const paste = fc
    .constantFrom("a\r\r", `${KEY.right}\r`, `\x1b[201~${KEY.down}\r`, `\x1b[201~a\r${KEY.down}`)
    .map(pasted);
  // The dialog's choices and the footer are in the last rows.
  const cell = fc.tuple(fc.integer({ min: 0, max: 40 }), fc.integer({ min: 16, max: 23 }));
  const action = fc.constantFrom("press", "press", "drag", "release", "wheelDown", "wheelUp");
  const mouse = fc.tuple(action, cell).map(([action, at]) => mouseReport(action, ...at));
  const oldMouse = fc
    .tuple(fc.constantFrom(..." #@`a"), cell)
    .map(([button, [x, y]]) => `\x1b[M${button}${String.fromCharCode(33 + x, 33 + y)}`);
  const bytes = fc.oneof(
    printable,
    paste,
    mouse,
    mouse,
    oldMouse,
    fc.constantFrom("a", KEY.enter),
    fc.constantFrom(KEY.enter, KEY.escape, ..."jl[CO y"),
  );
  const event = fc.tuple(bytes, fc.array(fc.nat(24), { maxLength: 3 }));
  let secondSteps = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(event, { maxLength: 30, size: "max" }), async (events) => {
      const session = sessionWith(PLAN);
      const review = onScreen(session, { keys: { next: "y", confirm: "l", down: ["j", "y"] } });
      for (const [sent, cuts] of [["a", []], ...events]) {
        review.wait();
        const edges = [...new Set([0, ...cuts.filter((cut) => cut < sent.length)])].sort((a, b) => a - b);
        for (const [index, from] of edges.entries()) review.ink.write(sent.slice(from, edges[index + 1]));
        vi.advanceTimersByTime(KEY_PAUSE_MS);
        await new Promise(setImmediate);
        review.ink.frame();
        if (review.content.step === 2) secondSteps++;
      }
      review.ink.unmount();
      expect(session.records.map(({ type }) => type)).not.toContain("approved");
    }),
    { seed: 4, numRuns: 150 },
  );
  expect(secondSteps).toBeGreaterThan(250);
});

test("step 1 warns of a draft and of unsaved text, and step 2 only confirms", async () => {
  const session = sessionWith();
  session.revise(PLAN, "model", "draft");
  const review = drive(session);
  await review.press("e", "x", KEY.escape, "a");
  expect(review.paragraphs.join("\n")).toMatch(/! This is a draft.*! Your unsaved edit/s);
  expect(review.paragraphs.join("\n")).not.toMatch(/[\da-f]{12}|bytes/);
  await review.press(KEY.enter);
  expect(review.paragraphs).toEqual(["Approve the plan?", "In this session: mock/m1 may then change your files.", ""]);
});

test("step 1 warns of a comment that the model passed over, and not of one that it answered or acted on", async () => {
  const session = sessionWith("# Plan\n\n- answered\n- acted on it\n- passed over");
  for (const line of [2, 3, 4]) {
    const comment = { id: `c${line}`, revision: 1, start: line, end: line, heading: "", text: "Why?", sent: false };
    session.dispatch({ type: "commented", comment });
  }
  session.messageStarted(session.composeFeedback(""));
  session.revise("# Plan\n\n- answered\n- acted on it at once\n- passed over", "model");
  session.modelSaid("Comment 1: Because.");
  session.messageStarted("One more question.");
  const review = drive(session);
  await review.press("a");
  expect(review.paragraphs.filter((row) => row.startsWith("!"))).toEqual([
    "! 1 comment got no reply and no change: #3",
  ]);
});

test.each([
  ["go along", [], "> - one\n\nfirst!"],
  ["can be dropped", [" "], undefined],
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
  expect([review.facts[0], session.phase]).toEqual(["revision 2", "ready"]);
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
  expect([keyless.notice, keyless.content.step]).toEqual(["No key.", 1]);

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
    seen += review.paragraphs.join(" ");
    await review.press(KEY.pageDown);
  }
  expect(seen).toContain("FINIS");
});

test("the dialog asks for PgDn only when there are words out of sight", async () => {
  for (let rows = 8; rows <= 14; rows++) {
    const review = drive(sessionWith("# Plan\n\nOne step."), { size: { columns: 30, rows } });
    await review.press("a");
    const [{ status }, text] = [review.pane, review.paragraphs];
    await review.press(KEY.pageDown);
    const hadMore = review.paragraphs.some((row) => row !== "" && !text.includes(row));
    expect([rows, status]).toEqual([rows, hadMore ? "PgDn for more" : undefined]);
  }
});
