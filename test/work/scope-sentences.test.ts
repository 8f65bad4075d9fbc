import { describe, expect, it } from "vitest";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { readScope, scopeOf } from "../../src/work/scope/read-scope.js";
import { placeFiles } from "../../src/work/verdict/place-files.js";
import { folderWith } from "../support/workspace.js";

/** What becomes of `lib/x.ts` when the plan's second step, or what follows it, has these words. */
async function standingOf(words: string) {
  const workspace = new DiskWorkspace(folderWith({ "lib/x.ts": "", "lib/y.ts": "", "src/a.ts": "" }));
  const scope = await readScope(
    `# Plan\n\n## Steps\n1. Change \`src/a.ts\`.\n2. ${words.replaceAll("§", "`lib/x.ts`")}\n`,
    { workspace },
  );
  const isPromised = placeFiles(scope, []).untouched.some(({ path }) => path === "lib/x.ts");
  return isPromised ? "promised" : placeFiles(scope, [{ path: "lib/x.ts" }]).placed[0].place;
}

const SENTENCES = {
  promised: [
    "Read the timeout from the environment in §.",
    "Check the token's expiry in §.",
    "Import the helper in § and call it.",
    "Remove the fallback from §.",
    "Add a search box to §.",
    "Add an optional `limit` argument to §.",
    "Use the new helper in §.",
    "Make § return early if the list is empty.",
    "Following `lib/y.ts`, add a guard to §.",
    "Teach § to skip blank lines, like `lib/y.ts` does.",
    "Rename `lib/y.ts` to §.",
    "Delete §, which has no callers.",
    "Replace the calls to `fetch` in §.",
    "Read `lib/y.ts`, then update §.",
    "Update § without changing `lib/y.ts`.",
    "Match case-insensitively in §.",
    "Log a warning when the cache is cold (§).",
    "Go on.\n\n## Files\n- §\n- `src/a.ts`",
    "Go on.\n\n## Affected files\n\n| Path | Why |\n|-|-|\n| § | Timeouts |",
    "Go on.\n\n**Files to change:** `src/a.ts`, §",
    "Go on.\n\n## Files changed\n\n```\nlib/x.ts\nsrc/a.ts\n```",
    "Go on.\n\n## Documentation\nUpdate § to describe the flag.",
    'Like so:\n\n   ```ts title="lib/x.ts"\n   a\n   ```',
    "Like so:\n\n   ```diff\n   --- a/lib/x.ts\n   +++ b/lib/x.ts\n   ```",
    "Like so:\n\n   ```py\n   # File: lib/x.ts\n   a\n   ```",
    "Change `lib/{x,y}.ts`.",
    "§ に再試行を追加する。",
    "Добавить проверку в §.",
  ],
  planned: [
    "(Optional) Tidy §.",
    "Optional: tidy §.",
    "If time permits, tidy §.",
    "Tidy § if needed.",
    "If that proves confusing, add a note to §.",
    "Call the validator from §.",
    "Consider splitting §.",
    "Tidy § (optional).",
    "Go on.\n\n## Nice to have\n- Update §",
    "Convert every module in `lib/` to ESM.",
    "Add a header to `lib/**/*.ts`.",
    "Add a header to all `*.ts` files.",
  ],
  not_in_plan: [
    "Look at § to learn the format.",
    "Skim § first.",
    "Open § and note how errors are wrapped.",
    "Write `lib/z.ts` in the style of §.",
    "Write `lib/z.ts`, copying the structure of §.",
    "Write `lib/z.ts`, with § as a template.",
    "Write `lib/z.ts` after the pattern in §.",
    "Write `lib/z.ts` (see §).",
    "Write `lib/z.ts`, consistent with §.",
    "Write `lib/z.ts`, patterned after §.",
    "Write `lib/z.ts` just as § does.",
    "Take the constants from §.",
    "Use the helper that § exports.",
    "Execute § to rebuild the index.",
    "Run `node lib/x.ts`.",
    "Run the linter over `lib/`.",
    "Run the linter on `lib/`.",
    "Grep for the old name in `lib/`.",
    "Check that nothing in `lib/` still imports it.",
    "Make sure no caller is left in `lib/`.",
    "Type-check `lib/`.",
    "Find the remaining callers under `lib/`.",
    "Confirm § still compiles.",
    "Create `z.ts` in `lib/`.",
    "§ already handles this.",
    "Do not touch anything outside `src/`.",
    "Do not change the exports of § yet.",
    "Go on.\n\n## Design\nThe limits live in §.",
    "Go on.\n\n## Risks\n- § might break.",
    "Go on.\n\n## Alternatives considered\nWe could change § instead.",
    "Go on.\n\n## Future work\n- Refactor §",
    "Go on.\n\n## Overview\n§ holds the parser.",
    "Go on.\n\n## Verification\n- Open § and read the output.",
    "Make it work with what § sends.\n\n## Files to change\n- `src/a.ts`",
    'Like so:\n\n   ```ts\n   // see lib/x.ts\n   import "lib/x.ts";\n   ```',
    "先阅读 §。",
    "§ を参考にする。",
  ],
  ruled_out: [
    "Do not touch §.",
    "Don't modify `lib/y.ts` or §.",
    "§ stays unchanged.",
    "§ must not change.",
    "§ and `lib/y.ts` remain as they are.",
    "Leave § as is.",
    "Keep § untouched.",
    "No changes to §.",
    "No changes are needed in §.",
    "Update `lib/`, but not §.",
    "Update everything in `lib/` except §.",
    "Update §. Do not touch `lib/`.",
    "Update `lib/`.\n\n## Out of scope\n- §",
    "Update §.\n\n## Do not touch\n- `lib/`",
    "Go on.\n\n## Constraints\n- Never edit anything under `lib/`.",
    "Go on.\n\n## Non-goals\n- Changing §",
    "Go on.\n\n## Files\n- `lib/`\n- § (unchanged)",
    "Go on.\n\n## Files not to change\n- §",
    "§ 保持不变。",
  ],
};

describe.each(Object.entries(SENTENCES))("a file is %s", (standing, sentences) => {
  it.each(sentences)("%j", async (words) => {
    expect(await standingOf(words)).toBe(standing);
  });
});

const commandsOf = (plan: string) => scopeOf(plan).commands.map(({ command }) => command);
const inBlock = (command: string) => commandsOf(`## Verification\n\n\`\`\`sh\n${command}\n\`\`\``);

describe("a command among the checks", () => {
  it.each([
    "make",
    "pytest",
    "CI=1 npm test",
    "npm run test:server",
    "pnpm --filter server test",
    "npm run format && npm test",
    "npm ci && npm run build",
    "npx prettier --check .",
    "cargo build --release",
    "cargo test --features watch",
    "go test ./server/... -run TestDelete",
    "python manage.py test",
    "python manage.py makemigrations --check --dry-run",
    "pytest tests/test_deploy.py -k 'not slow'",
    "node scripts/check-links.mjs",
    "./gradlew :app:test",
    "./gradlew :app:assembleDebug",
    "dotnet test src/App.Tests",
    "docker compose run --rm api pytest",
    "git diff --check",
    "test -f dist/index.js",
    "npx playwright test",
    "mix test",
    "ruby -Itest test/a_test.rb",
    'pytest "$TEST_DIR"',
    "npm test 2>&1 | tail -5",
    "black --check src",
    "php artisan test",
    "golangci-lint run",
    "pre-commit run --all-files",
  ])("is offered: %s", (command) => {
    expect(inBlock(command)).toEqual([command]);
  });

  it.each([
    "npm start",
    "yarn dev",
    "npm run test:watch",
    "jest --watchAll",
    "cargo watch -x test",
    "tsc -w",
    "npx vite",
    "next dev",
    "python -m http.server 8000",
    "python manage.py runserver",
    "flask run",
    "rails s",
    "bin/rails server",
    "node server.js &",
    "uvicorn app:api --reload",
    "docker run -p 80:80 api",
    "tail -f log/a.log",
    "npm publish",
    "cargo publish",
    "twine upload dist/*",
    "gh pr create --fill",
    "git tag v1.0.0",
    "npm test && git commit -am done",
    "make test deploy",
    "make clean",
    "rm -rf dist && npm run build",
    "alembic upgrade head",
    "rails db:migrate",
    "dropdb app_test",
    "curl -X POST localhost:3000/jobs",
    "pytest <file>",
    "pytest tests/{name}.py",
    "tool check YOUR_TOKEN",
    "tool show [id]",
    "npm test # should fail",
    "npm install",
    "cargo fmt",
  ])("is never offered: %s", (command) => {
    expect(inBlock(command)).toEqual([]);
  });
});

it.each([
  ["1. Write the test and watch it fail: `npm test -- a`\n2. Fix it; `npm test` passes.", ["npm test"]],
  ["1. Run `pytest -k a`. It should fail.\n2. Fix it.\n3. Run `pytest -k a` again.", ["pytest -k a"]],
  ["1. Run `pytest -k a` (expected to fail).\n2. Fix it.", []],
  ["1. Add `npm run lint` to the CI job.\n2. Document `make test` in the README.", []],
  ["1. Make `npm test` run the linter too.\n2. Tidy.", []],
  ["1. Add to the README:\n\n   ```sh\n   npm test\n   ```\n2. Tidy.", []],
  ["1. Add the job:\n\n   ```yaml\n   run: npm test\n   ```\n2. Tidy.", []],
  ["## Context\nCI runs `npm test`, which passes today.\n## Steps\n1. a", []],
  ["## Testing\n```\ncd web\nnpm test\n```", ["cd web && npm test"]],
  ["## Done when\n- `tox` is green\n- `README.md` mentions `--fast`", ["tox"]],
  ["## Success criteria\n- [ ] `cargo test` passes\n- [ ] `acme sync` prints a table", ["cargo test"]],
  ["## Validation\n| Command | Expected |\n|-|-|\n| `make lint` | clean |\n| `make run` | serves |", ["make lint"]],
  ["## Проверка\n`npm test`", ["npm test"]],
  ["## Tarkistus\n```sh\nnpm test\n```", ["npm test"]],
  ["## テスト\n- `npm test` を実行する", ["npm test"]],
  ["1. a\n   Verify: npm test\n2. b\n   **Verify:** `make a`, `make b`", ["npm test", "make a", "make b"]],
  ["1. a\n   - Verify: `mytool`\n2. b. Verify: `node a.js`", ["mytool", "node a.js"]],
])("the commands of %j", (plan, commands) => {
  expect(commandsOf(plan)).toEqual(commands);
});
