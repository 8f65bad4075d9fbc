import { describe, expect, it } from "vitest";
import { spelling } from "../../src/text/references/citations.js";
import { referencesBetween } from "../../src/text/references/references.js";

const sure = (text) => referencesBetween(text).filter(({ certainty }) => certainty === "sure");

describe("file references", () => {
  it.each([
    ["`src/a.ts`", "src/a.ts"],
    ["See src/a.ts.", "src/a.ts"],
    ["(**./src/a.ts**)", "src/a.ts"],
    ["_src/a_b.py_", "src/a_b.py"],
    ["`src/a.ts:12`", "src/a.ts:12"],
    ["src/a.ts:12-30, then", "src/a.ts:12-30"],
    ["`a.ts:12,30`", "a.ts:12,30"],
    ["`a.ts:12:5`", "a.ts:12"],
    ["`a.ts`:12–14", "a.ts:12-14"],
    ["`src/a.ts` (line 12)", "src/a.ts:12"],
    ["`src/a.ts (lines 12-30)`", "src/a.ts:12-30"],
    ["**src/a.ts**, lines 1-2, 9", "src/a.ts:1-2,9"],
    ["src/a.ts#L12-L30", "src/a.ts:12-30"],
    ["[the store](src/a.ts#L12)", "src/a.ts:12"],
    ["[a.ts:7](file:///home/me/a.ts)", "/home/me/a.ts:7"],
    ["[guide](docs/My%20Guide.md#setup)", "docs/My Guide.md"],
    ["[rate](docs/100%.md)", "docs/100%.md"],
    ["`docs/b.md#use`", "docs/b.md"],
    ["`docs/it's.md`", "docs/it's.md"],
    ["`tests/test_a.py::test_b`", "tests/test_a.py"],
    ["修改src/a.ts（第12行）文件", "src/a.ts:12"],
    ["in app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx"],
    ["`pkg/__init__.py`", "pkg/__init__.py"],
    ["`src/cache/`", "src/cache/"],
    ["`~/.config/tool`", "~/.config/tool"],
    ["| File |\n|-|\n| src/a.ts |", "src/a.ts"],
    ["## Change `a.ts`", "a.ts"],
    ["---\ntodos:\n- content: Fix src/a.ts\n---\n", "src/a.ts"],
  ])("finds %j", (text, found) => {
    expect(sure(text).map(spelling)).toEqual([found]);
  });

  it.each([
    "and/or, I/O, 24/7, CI/CD, read/write, e.g., i.e., v1.2.3, 12/25",
    "Node.js, `Next.js`, React/Vue.js, Node.js/Express.js, `chart.js`, Backbone.js, llama.cpp",
    "https://example.com/a/b.ts <https://a.io/b.md> [a.ts](https://a.io/a.ts) `github.com/a/b.go` docs.rs",
    "`/api/users` GET /api/v1/users/:id `/openapi.json` `POST /a/b` `/plan save`",
    "src/**/*.ts `src/*.ts` *.test.ts `.test.ts` src/{a,b}.ts `<name>/a.ts` test-*.ts `$HOME/a.sh` {id}/a.ts",
    "`console.log` `res.json` `process.env` `res.json()` `this.css` response.json() `a.b.c`",
    "`@scope/pkg` `application/json` `origin/main` `react-dom/client` `./util.js` `localhost:3000` `path/to/a.ts`",
    "NextAuth.js, `uploads/a.png`, `args.json`, `logging.level.sql`, `api/orders/list/`",
    "`match('/u/:name', '/u/a%20b')` `load('a/b/c.json')` `out=dist/a.js`",
    "```\nsrc/a.ts\n```",
  ])("is sure of nothing in %j", (text) => {
    expect(sure(text)).toEqual([]);
  });

  it("tells which files some source lines name", () => {
    const text = "1. `a.ts`\n2. `b.ts` and\n   `c.ts`\n3. `d.ts`";
    expect(referencesBetween(text, 2, 2).map(({ path, line }) => [path, line])).toEqual([
      ["b.ts", 1],
      ["c.ts", 1],
    ]);
  });
});

describe("a file that the plan creates", () => {
  it.each([
    "Create `a.ts`.",
    "Add `a.ts` and call it from `b.ts`",
    "Add a cache module `a.ts`",
    "Add tests in `a.ts`",
    "Create the model in a.ts, based on b.ts",
    "`a.ts` (new), `b.ts` (modified)",
    "[NEW] `a.ts`",
    "`a.ts` — new file",
    "Rename `b.ts` to `a.ts`",
    "`b.ts` → `a.ts`",
    "## New files\n\n- `a.ts`: wraps the store that is in `b.ts`\n\n## Changed files\n\n- `c.ts`",
    "**Files to create:**\n- `a.ts`\n\n**Files to modify:**\n- `b.ts`",
    "- Create:\n  - `a.ts`\n- Modify:\n  - `b.ts`",
    "| File | Action |\n|-|-|\n| `a.ts` | Create |\n| `b.ts` | Add a new method |",
    "新建 `a.ts`，修改 `b.ts`",
    "`a.ts` を作成する。`b.ts` を修正する",
    "Создать `a.ts`. Изменить `b.ts`",
    "Crear `a.ts`",
    "Implement `a.ts`",
    "Give the parser its own file, `a.ts`",
    "`a.ts`, which does not exist yet",
    "| File | Action |\n|-|-|\n| `a.ts` | New file with the rules |\n| `b.ts` | New method |",
  ])("is a.ts alone in %j", (text) => {
    expect(referencesBetween(text).flatMap(({ path, isCreated }) => (isCreated ? path : []))).toEqual(["a.ts"]);
  });

  it.each([
    ["Write the token helper in `src/reset-token.ts`", true],
    ["Build the poller removal in `src/poller-removal.ts`", true],
    ["Create the callback editor in `src/form.ts`", true],
    ["Create a flag and call it in `src/form.ts`", false],
    ["Add a store method in `src/store.ts`", false],
    ["Test: `cache.test.ts`", true],
    ["Run the tests for the cache in `cache.test.ts`", false],
  ])("is told by its name in %j", (text, isCreated) => {
    expect(referencesBetween(text)).toMatchObject([{ isCreated }]);
  });

  it.each([
    "Add a cache to `a.ts`",
    "Add tests for `a.ts`",
    "Create a module beside `a.ts`",
    "Add caching in `a.ts`",
    "Add a new method to `a.ts`",
    "Create a helper. Then fix `a.ts`",
    "Create a helper in `a.ts:12`",
    "`a.ts`: create the client lazily",
    "`createStore` is in `a.ts`",
    "# New checkout\n\n- `a.ts`",
  ])("is not what %j says", (text) => {
    expect(referencesBetween(text).map(({ isCreated }) => isCreated)).toEqual([false]);
  });
});
