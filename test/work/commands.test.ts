import { describe, expect, it } from "vitest";
import { scopeOf } from "../../src/work/scope/read-scope.js";

const commandsOf = (plan: string) => scopeOf(plan).commands.map(({ command }) => command);
const inBlock = (command: string) => commandsOf(`## Verification\n\n\`\`\`sh\n${command}\n\`\`\``);

describe("a command among the checks", () => {
  it.each([
    "make",
    "./gradlew assembleRelease",
    "cargo test delete",
    "node --check server.js",
    "(cd web && npm test)",
    "mix format --check-formatted",
    'grep -rn "<Button>" src',
    "./bin/tool --help",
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
    './gradlew clean :core:test --tests "a.BTest"',
    "mvn -B clean install",
    "tox -e lint,py311",
    "npx nx test web",
    "timeout 60 env CI=1 uv run --with pytest-cov pytest",
    "bash -c 'cd a && go test ./...'",
    "mkdir -p build && cd build && cmake .. && make",
    "source .venv/bin/activate && pytest",
    'test -z "$(gofmt -l .)"',
    "[[ -x bin/a ]]",
    'python -c "import app.models"',
  ])("is offered: %s", (command) => {
    expect(inBlock(command)).toEqual([command]);
  });

  it.each([
    "npm start",
    "npm run docs:serve",
    "npx vitest watch",
    "sam build && sam sync",
    "del /q build",
    "./gradlew bootRun",
    "go run ./cmd/api",
    "jupyter lab",
    "npx mocha -w",
    "./gradlew test --continuous",
    "while true; do make test; done",
    "npx turbo run build deploy",
    "./scripts/deploy-and-verify.sh",
    "hg ci -m done",
    "npx rimraf dist",
    'echo "" > test.txt && npm test',
    "npm test -- -u",
    "cargo test TEST_NAME",
    "pytest '<file>'",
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
    "./gradlew build jib",
    "make lint image",
    "npx nx run-many -t build,deploy",
    "tox -e publish",
    "timeout 30 npm start",
    "uv run alembic downgrade base",
    "docker compose exec db dropdb test",
    "bash -lc 'make test && make release'",
    "echo $(rm -rf a) && npm test",
    "grep -l old -r . | xargs sed -i s/a/b/",
    "npm test | tee package.json",
    "UPDATE_SNAPSHOTS=1 cargo test",
    "python -m uvicorn app:api",
    "node src/index.js",
    "cargo run -- serve",
    `node -e "require('./app').listen(3)"`,
    "trash build",
  ])("is never offered: %s", (command) => {
    expect(inBlock(command)).toEqual([]);
    expect(commandsOf(`Verify:\n\`\`\`sh\n${command}\n\`\`\``)).toEqual([]);
  });

  it.each([
    `node -e "require('assert').equal(require('./sum')(1, 2), 3)"`,
    "node cli.js 1 2 | grep -qx 3",
    'test "$(node sum.js 1 2)" = 3',
    "cargo run -q -- count a.txt",
    "python wc.py sample.txt",
  ])("is the project's own code, and needs a Verify line: %s", (command) => {
    expect(inBlock(command)).toEqual([]);
    expect(commandsOf(`Verify: \`${command}\``)).toEqual([command]);
  });
});

it.each([
  ["1. Run `npm test -- a` and confirm the new cases fail.\n2. Fix it.", []],
  ["1. Run `pytest -k a`\n   - Expected: ImportError\n2. Fix it.", []],
  ["1. 运行 `pytest -k a`，预期不通过。\n2. 修复。", []],
  [
    "## Verification\n- `go test ./...`: 0 failures\n- `make e2e`, and fix whatever fails",
    ["go test ./...", "make e2e"],
  ],
  ["## 验证\n- `npm test`：覆盖登录失败的情况", ["npm test"]],
  ["1. Uploads should fail early.\n   - Verify: `npm test`\n2. Tidy.", ["npm test"]],
  ["1. In the Dockerfile, run `npm run build` first.\n2. Tidy.", []],
  ["### 1. `.husky/pre-commit`\n```sh\nnpm run lint\n```\n### 2. Docs", []],
  ["## The new verbs\n```sh\nacme check --all\n```", []],
  ["## Verification\n- The README no longer mentions `make check`\n- `make e2e` is not needed", []],
  ["## Verification\n- Run `./ask.sh` and type a name\n- `node diff.js` exits 0", ["node diff.js"]],
  ["1. a\n   Verify: `python diff.py golden`, `npx rimraf dist`\n2. b", ["python diff.py golden"]],
  ["## Verification\n```powershell\ndotnet test\n```", ["dotnet test"]],
  ["## Phase 1: Parser\n1. a\n2. b\n## Phase 2: Verification\n3. Types: `make types`", ["make types"]],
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
  ["1. a\n2. All tests pass: `pytest -v`", ["pytest -v"]],
  ["## Проверка\n`npm test`", ["npm test"]],
  ["## Tarkistus\n```sh\nnpm test\n```", ["npm test"]],
  ["## テスト\n- `npm test` を実行する", ["npm test"]],
  ["1. a\n   Verify: npm test\n2. b\n   **Verify:** `make lint`, `make vet`", ["npm test", "make lint", "make vet"]],
  ["1. a\n   - Verify: `mytool`\n2. b. Verify: `node a.js`", ["node a.js"]],
])("the commands of %j", (plan, commands) => {
  expect(commandsOf(plan)).toEqual(commands);
});

it.each([
  ["Verify: `npm test`, `./gradlew build jib`", ["Run ./gradlew build jib"]],
  ["Verify: `mytool`", ["Run mytool"]],
  ["## Verification\n```sh\nnpm install\nnpm test\nnpm run dev\n```", ["Run npm run dev"]],
  ["## Verification\n- `npm run build`, then look at `npm run preview`", ["Run npm run preview"]],
  ["## Verification\n```sh\nfor f in a b; do\n  ./t $f\ndone\n```", ["Run the script that begins: for f in a b; do …"]],
  ["Verify: start `node chat.js` in another terminal", ["start node chat.js in another terminal"]],
  ["1. a\n\n   Run: `git commit -am a`\n2. b", []],
  ["Verify: `npm test` fails for now", []],
])("what is not offered of %j is left to the person", (plan, texts) => {
  expect(scopeOf(plan).manualChecks.map(({ text }) => text)).toEqual(texts);
});

const HIDDEN = "good output, since the exit code hides a failure";
it.each([
  ["`npm test` passes, and prints no warning", undefined],
  ["`! grep -q old a.txt` finds nothing", undefined],
  ["`cd web && grep -r old src` finds nothing", "finds nothing"],
  ["`node sum.js 1 2` prints 3, and `npm start`", "prints 3"],
  ["`node sum.js x` exits 2", "exits 2"],
  ["`npm test 2>&1 | tail -5`", HIDDEN],
  ["`npm test || true`", HIDDEN],
  ["`test -f a && echo yes || echo no`", HIDDEN],
  ["`npm run lint; npm test`", HIDDEN],
  ["`npm test | tail -5 && npm run lint`", HIDDEN],
  ["`grep -r old src | wc -l` → 0", "0"],
  ["`cd web; npm test`", undefined],
  ["`node sum.js 1 2 | grep -qx 3`", undefined],
  ["`node sum.js x; test $? -eq 2`", undefined],
  ["`test -f a || { echo missing; exit 1; }`", undefined],
])("beyond exit code 0, %s expects %s", (words, expects) => {
  expect(scopeOf(`Verify: ${words}`).commands.map((each) => each.expects)).toEqual([expects]);
});

it.each([
  ["## Phase 1\n1. a\n## Phase 2\n2. b\n   Files: `b.md`\n\nDo not touch `x`.\n\nVerify: `npm test`", [[]]],
  ["### Step 1: a\n### Step 2: b\nVerify:\n- `npm test`", [[]]],
  ["## Phase 1\n1. a\n## Phase 2\n2. b\n   Verify: `npm test`", [[2]]],
  ["### Step 1: a\nVerify: `make lint`\n### Step 2: b\nVerify: `npm test`", [[1], [2]]],
])("a closing Verify line is the whole plan's, unless each step has its own: %j", (plan, steps) => {
  expect(scopeOf(plan).commands.map((each) => each.steps)).toEqual(steps);
});
