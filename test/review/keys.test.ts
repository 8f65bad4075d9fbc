import { expect, test } from "vitest";
import { COMMANDS } from "../../src/review/kit/commands.js";
import { drive, HOST, sessionWith } from "../support/review.js";
import { KEY } from "../support/terminal.js";

const PLAN = "# Plan: x\n\n- one\n- two";

test("commands share a letter only where they do the same thing in two places", () => {
  const SAME = ["comment notes", "select mark", "restore undoChange"];
  const byLetter = new Map();
  for (const [command, { keys }] of Object.entries(COMMANDS)) {
    for (const key of keys.filter(({ length }) => length === 1))
      byLetter.set(key, [...(byLetter.get(key) ?? []), command]);
  }
  const shared = [...byLetter.values()].filter(({ length }) => length > 1).map((commands) => commands.join(" "));
  expect(shared.filter((commands) => !SAME.includes(commands))).toEqual([]);
});

test("the footer offers one way out, however wide it is", () => {
  const { hints } = drive(sessionWith(PLAN), { size: { columns: 300, rows: 40 } });
  expect(hints).toContain("Esc close");
  expect(hints).not.toContain("x exit");
});

test("s and Enter save the plan, and leaving then knows that it is saved", async () => {
  const written = [];
  const files = {
    folder: "plans",
    normalize: (path) => path,
    inspect: async () => (written[0] ? { kind: "file", text: written[0], fileDigest: "1" } : { kind: "absent" }),
    write: async (_path, text) => String(written.push(text)),
  };
  const review = drive(sessionWith(PLAN), { host: { ...HOST, files } });
  await review.press("s", KEY.enter);
  expect(written).toEqual([PLAN]);
  expect(review.notice).toContain("Saved revision 1 to plans/");
  await review.press("x");
  expect(review.paragraphs.join(" ")).toContain("Revision 1 is saved in plans/");
  expect(review.choices).toEqual(["Exit", "Preview", "Continue planning"]);
});

test("? lists the keys of the screen that it was pressed on, also those that need a comment at the cursor", async () => {
  const review = drive(sessionWith(PLAN, `${PLAN}\n- three`), { size: { columns: 100, rows: 90 } });
  await review.press("?");
  expect(review.rows.join("\n")).toMatch(/approve, in two steps.*resolve the thread/s);
  expect(review.rows.join("\n")).not.toContain("close the plan");
  await review.press("q", "h", "?");
  expect(review.rows.join("\n")).toContain("go back to a revision");
  expect(review.rows.join("\n")).not.toContain("approve");
});
