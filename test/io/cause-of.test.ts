import { expect, test } from "vitest";
import { causeOf } from "../../src/io/text-file.js";

const notFound = (syscall) => Object.assign(new Error("ENOENT"), { errno: -2, code: "ENOENT", syscall });

test("a folder that cannot be made is not called missing", () => {
  expect(causeOf(notFound("mkdir"))).toBe("the folder cannot be made, as on a read-only disk");
  expect(causeOf(notFound("open"))).toBe("no such file or directory");
});
