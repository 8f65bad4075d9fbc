import { expect, test } from "vitest";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { checkFiles } from "../../src/work/files.js";
import { repositoryWith } from "../support/workspace.js";

const FILES = ["package.json", "web/package.json", "src/a.ts", "src/b.ts", "src/deep/c.ts", "docs/guide.md"];

async function statuses(plan: string, changed: string[], notes = "") {
  const workspace = new DiskWorkspace(repositoryWith(Object.fromEntries(FILES.map((path) => [path, "x"]))));
  const changes = changed.map((path) => ({ path, kind: "modified" as const, read: async () => ({ why: "" }) }));
  return Object.fromEntries(
    (await checkFiles(plan, changes, workspace, { notes })).map(({ path, status }) => [path, status]),
  );
}

test("a name may be the end of a path, a folder in a step, or a file that is gone or was never made", async () => {
  const plan =
    "# Plan\n\n1. Edit `c.ts` and `package.json`.\n2. Update `docs/`.\n3. Delete `gone.ts`, add `src/new.ts`; test `new.ts`.";
  expect(await statuses(plan, ["src/deep/c.ts", "web/package.json", "docs/guide.md", "lib/gone.ts"])).toEqual({
    "src/deep/c.ts": "changed",
    "web/package.json": "not_in_plan",
    "package.json": "not_touched",
    "docs/guide.md": "changed",
    "lib/gone.ts": "changed",
    "src/new.ts": "not_touched",
  });
});

test("background puts a file in the plan, but not a folder, and leaves nothing untouched", async () => {
  const plan = "# Plan\n\n## Context\n\nSee `src/a.ts`, `docs/guide.md` and `src/`.\n\n## Steps\n\n1. Think.\n2. Act.";
  expect(await statuses(plan, ["src/a.ts", "src/b.ts"])).toEqual({ "src/a.ts": "changed", "src/b.ts": "not_in_plan" });
});

test("a file that a note asks for is in the plan, and one of a dropped step is not", async () => {
  const notes = "Also update docs/guide.md.\n\nI dropped the following:\n\n> 3. Edit `src/b.ts`.";
  expect(await statuses("# Plan\n\n1. Think.\n2. Act.", ["docs/guide.md", "src/b.ts"], notes)).toEqual({
    "docs/guide.md": "changed",
    "src/b.ts": "not_in_plan",
  });
});

test.each([
  "Do not touch `package.json`.",
  "Don't change the `src/b.ts` or `package.json` files.",
  "Do it without modifying package.json.",
  "No new dependencies in `package.json`.",
  "`package.json` stays unchanged.",
  "\n\n## Out of scope\n\n- Upgrading `package.json`",
  "\n\n**Non-goals:**\n- `package.json`",
])("a file that the plan rules out is not in it: %j", async (words) => {
  const plan = `# Plan\n\n1. Edit \`src/a.ts\`.\n2. Check. ${words}`;
  expect(await statuses(plan, ["src/a.ts"])).toEqual({ "src/a.ts": "changed" });
  expect((await statuses(plan, ["package.json"]))["package.json"]).toBe("not_in_plan");
});

test.each([
  "Do not touch `src/b.ts`, but edit `package.json`.",
  "Do not change the API in `package.json`.",
  "Do not forget to update `package.json`.",
])("a negation about something else leaves the file in the plan: %j", async (words) => {
  expect(await statuses(`# Plan\n\n1. ${words}\n2. Check.`, ["package.json"])).toEqual({ "package.json": "changed" });
});
