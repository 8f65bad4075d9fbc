import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";
import { until } from "../support/until.js";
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
    verification: [],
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

test("check leaves no copies when it is interrupted", async () => {
  const folder = committedWith({ "PLAN.md": PLAN, ".gitattributes": "slow filter=slow\n" });
  shell(folder, "git config filter.slow.clean 'touch .git/busy; while test -e .git/busy; do sleep 0.1; done; cat'");
  shell(folder, "echo secret > slow");
  const check = spawn(process.execPath, [`${ROOT}/dist/cli.mjs`, "check", "PLAN.md"], { cwd: folder });
  await until(() => existsSync(join(folder, ".git/busy")) && existsSync(join(folder, ".git/plan-review")));
  check.kill("SIGINT");
  const [code] = await once(check, "exit");
  shell(folder, "rm .git/busy");
  expect(code).toBe(130);
  expect(existsSync(join(folder, ".git/plan-review"))).toBe(false);
});

test("check names the cause of an error, and exits with 2", () => {
  const folder = committedWith({ "PLAN.md": PLAN });
  for (const [cwd, args, cause] of [
    [folder, ["PLAN.md", "--since=--output=x"], 'no commit "--output=x"'],
    [folder, ["PLAN.md", "--since", "nowhere"], 'no commit "nowhere"'],
    [folder, ["PLAN.md", "--since", ""], 'no commit ""'],
    [folder, ["PLAN.md", "--since", "...HEAD"], 'no commit ""'],
    [folder, ["absent.md"], "Cannot read absent.md"],
    [folder, ["PLAN.md", "--write"], "takes only --since, --json"],
    [folderWith({ "PLAN.md": PLAN }), ["PLAN.md"], "not in a git repository"],
  ] as const) {
    expect(run(cwd, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  }
});

test("with --strict, a promised file that is not touched fails too", () => {
  const folder = committedWith({ "src/a.ts": "a", "PLAN.md": "1. Edit `src/a.ts`.\n" });
  expect(run(folder, "PLAN.md", "--strict").status).toBe(1);
  shell(folder, "git branch -M main; git switch -c work; echo A > src/a.ts; git commit -am work");
  expect(run(folder, "PLAN.md", "--strict", "--since", "main...HEAD").status).toBe(0);
  expect(existsSync(join(folder, ".git/plan-review"))).toBe(false);
});

test("the JSON gives reasons, and escapes every control character", () => {
  const plan = "1. Edit `src/a.ts`. Do not touch `src/b.ts`.\n";
  const folder = committedWith({ "src/a.ts": "a", "src/b.ts": "b", "PLAN.md": plan });
  shell(folder, "echo A | tee src/a.ts src/b.ts src/a.test.ts 'x\u009b2J\u202e'");
  const { stdout } = run(folder, "PLAN.md", "--json");
  expect(stdout).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(stdout).files).toEqual([
    { path: "src/b.ts", status: "not_in_plan", reason: "ruled out by the plan" },
    { path: "x\u009b2J\u202e", status: "not_in_plan" },
    { path: "src/a.ts", status: "changed" },
    { path: "src/a.test.ts", status: "changed", reason: "test of src/a.ts" },
  ]);
});

test("the plan's verification runs only with --verify, and what it writes is not blamed on the work", {
  tags: ["slow"],
}, () => {
  const plan = "1. Edit `a.js`.\n\n## Verification\n\n- Run `node --test a.test.js`.\n";
  const folder = committedWith({
    "a.js": "",
    "a.test.js": 'fs = require("fs"); fs.writeFileSync("ran", ""); require("./a")',
    "PLAN.md": plan,
  });
  const statusOf = ({ stdout }) => JSON.parse(stdout).verification.map(({ status }) => status);
  shell(folder, `echo 'throw new Error("it is broken")' > a.js`);
  expect(statusOf(run(folder, "PLAN.md", "--json"))).toEqual(["not_run"]);
  expect(existsSync(join(folder, "ran"))).toBe(false);

  const failed = run(folder, "PLAN.md", "--verify");
  expect(failed.status).toBe(1);
  expect(failed.stdout).toMatch(/failed +node --test a.test.js \(exit code 1\).*it is broken/s);
  shell(folder, "rm ran; echo 1 > a.js");
  const passed = run(folder, "PLAN.md", "--verify", "--json");
  expect(passed.status).toBe(0);
  expect(statusOf(passed)).toEqual(["passed"]);
});

test("what git ignores is unknown if the plan promises it, and left out if it is only cited", () => {
  const plan = "The key is read from `.env`.\n\n## Steps\n\n1. Edit `config/local.json`.\n";
  const folder = committedWith({
    ".gitignore": ".env\nlocal.json\n",
    ".env": "",
    "config/local.json": "",
    "PLAN.md": plan,
  });
  expect(JSON.parse(run(folder, "PLAN.md", "--json").stdout).files).toEqual([
    { path: "config/local.json", status: "unknown", reason: "git ignores it" },
  ]);
});

test("check needs no temporary folder where it can write to git's", () => {
  const folder = committedWith({ "src/a.ts": "a", "PLAN.md": PLAN });
  shell(folder, "echo A > src/a.ts");
  const env = { ...process.env, TMPDIR: join(folder, "PLAN.md") };
  const args = [`${ROOT}/dist/cli.mjs`, "check", "PLAN.md"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, env, encoding: "utf8" });
  expect(stderr).toBe("");
  expect(stdout).toMatch(/changed +src\/a\.ts/);
  expect(status).toBe(0);
});
