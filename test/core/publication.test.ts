import { expect, test } from "vitest";
import { titleOf } from "../../src/core/plan-text.js";
import { slugOf } from "../../src/core/publication.js";

test.each([
  ["# Plan: Fix the `src/a.ts` parser", "fix-the-src-a-ts-parser"],
  ["# Plan: ../../etc/passwd", "etc-passwd"],
  ["# C:\\temp\\$(rm) <x>|?*", "c-temp-rm-x"],
  ["# Plan：迁移计划 🚀", "迁移计划"],
  ["intro\n\n## योजना बनाएँ", "योजना-बनाएँ"],
  ["# \x1b[31m\u202eПлан", "31m-план"],
  ["# 🚀", "plan"],
  ["```sh\n# install deps\n```\n\n# Real title", "real-title"],
  ["No heading at all", "no-heading-at-all"],
])("%j gives the file name %s", (plan, slug) => {
  expect(slugOf(titleOf(plan))).toBe(slug);
});

test("a long title in four-byte letters still fits a file name", () => {
  expect(Buffer.byteLength(`2026-01-01-000000-${slugOf("𠀀".repeat(500))}-99.md`)).toBeLessThan(255);
});
