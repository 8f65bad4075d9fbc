import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { Refusal } from "../../src/core/refusal.js";
import { explainError } from "../../src/io/bug-log.js";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "bug-log-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

test("a refusal is shown in its own words, and is not logged", () => {
  expect(explainError(new Refusal("There is no plan yet."), folder)).toBe("There is no plan yet.");
  expect(existsSync(join(folder, "plan-review.log"))).toBe(false);
});

test("any other error is called a bug, and each stack is kept in the log that the sentence names", () => {
  const log = join(folder, "new", "plan-review.log");
  expect(explainError(new TypeError("x is undefined"), join(folder, "new"))).toBe(
    `This is a bug in pi-plan-review: x is undefined. The details are in ${log}`,
  );
  explainError(new RangeError("second"), join(folder, "new"));
  expect(readFileSync(log, "utf8")).toMatch(/TypeError: x is undefined\n +at .*bug-log\.test.*RangeError: second/s);
});

test("a log that cannot be written does not hide the bug", () => {
  writeFileSync(join(folder, "file"), "");
  expect(explainError(new Error("boom"), join(folder, "file"))).toMatch(
    /bug in pi-plan-review: boom\. .*not be written/,
  );
});
