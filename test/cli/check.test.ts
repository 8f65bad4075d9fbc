import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";
import { committedWith, folderWith, shell } from "../support/workspace.js";

const PLAN = "# Plan\n\n1. Edit `src/a.ts`.\n2. Rename `src/old.ts`, and edit `src/b.ts`, as `PLAN.md` says.\n";

function run(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [`${ROOT}/dist/cli.mjs`, "check", ...args], {
    cwd,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

test("check compares with HEAD or an earlier commit, and fails only for a file outside the plan", () => {
  const folder = committedWith({ "src/a.ts": "a", "src/b.ts": "b", "src/old.ts": "o", "PLAN.md": "" });
  shell(folder, `printf '%s' '${PLAN}' > PLAN.md; echo A > src/a.ts; mv src/old.ts src/new.ts`);
  const first = run(folder, "PLAN.md", "--json");
  expect(first.status).toBe(0);
  expect(JSON.parse(first.stdout)).toEqual({
    steps: [
      { number: 1, title: "Edit src/a.ts.", line: 3 },
      { number: 2, title: "Rename src/old.ts, and edit src/b.ts, as PLAN.md says.", line: 4 },
    ],
    files: [
      { path: "src/b.ts", status: "not_touched" },
      { path: "src/a.ts", status: "changed" },
      { path: "src/new.ts", status: "changed" },
      { path: "src/old.ts", status: "changed" },
    ],
  });

  shell(folder, "echo x > 'stray\x1b[2J\n.txt'; git add -A; git commit -m work");
  expect(run(folder, "PLAN.md").status).toBe(0);
  expect(run(folder, "PLAN.md", "--since", "HEAD~1")).toMatchObject({
    status: 1,
    stdout: `not in the plan  stray␛[2J␊.txt (added)
not touched      src/b.ts (line 4 of the plan)
changed          src/a.ts (modified)
changed          src/new.ts (renamed from src/old.ts)
`,
  });
});

test("check names the cause of an error, and exits with 2", () => {
  const folder = committedWith({ "PLAN.md": PLAN });
  for (const [cwd, args, cause] of [
    [folder, ["PLAN.md", "--since=--output=x"], 'no commit "--output=x"'],
    [folder, ["PLAN.md", "--since", "nowhere"], 'no commit "nowhere"'],
    [folder, ["absent.md"], "Cannot read absent.md"],
    [folder, ["PLAN.md", "--write"], "takes only --since and --json"],
    [folderWith({ "PLAN.md": PLAN }), ["PLAN.md"], "not in a git repository"],
  ] as const) {
    expect(run(cwd, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  }
});
