import { symlinkSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { scopeSchema } from "../../src/core/scope.js";
import { DiskWorkspace } from "../../src/io/workspace.js";
import { readScope, readSteps, scopeOf } from "../../src/work/scope/read-scope.js";
import { needsText, placeFiles, stepsNaming } from "../../src/work/verdict/place-files.js";
import { checked } from "../support/scope.js";
import { folderWith } from "../support/workspace.js";

const files = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, "1\n"]));

describe("the steps", () => {
  it("are the items that are numbered straight through, and phases group them", () => {
    const { steps, phases } = readSteps(
      "## Phase 1: Parser\n1. a\n2. b\n3. c\n## Phase 2: Docs\n4. d\n5. e\n## Phase 3: Checks\nAll.",
    );
    expect(steps.map(({ number, phase }) => `${number}/${phase}`)).toEqual([
      "1/0",
      "2/0",
      "3/0",
      "4/1",
      "5/1",
      "6/undefined",
    ]);
    expect(phases.map(({ label, title }) => `${label} ${title}`)).toEqual(["Phase 1 Parser", "Phase 2 Docs"]);
  });

  it("stay the items where a phase without any has no number left", () => {
    const { steps } = readSteps("## Phase 1: Wait\n## Phase 2: Ask\n## Phase 3: A\n1. a\n2. b\n## Phase 4: B\n3. c");
    expect(steps.map(({ title }) => title)).toEqual(["Wait", "a", "b", "c"]);
  });

  it("leave out a cancelled todo, and its files", () => {
    const todo = (content, status) => `  - id: t\n    content: ${content}\n    status: ${status}\n`;
    const scope = scopeOf(`---\ntodos:\n${todo("Edit src/a.ts", "cancelled")}${todo("Edit src/b.ts", "pending")}---\n`);
    expect(scope.steps.map(({ title }) => title)).toEqual(["Edit src/b.ts"]);
    expect(scope.files.map(({ path }) => path)).toEqual(["src/b.ts"]);
  });

  it("leave the files to the other sections if they name none", () => {
    const { files } = scopeOf("## Design\nThe timer goes with `src/app.ts`.\n## Steps\n1. Wait.\n2. Fade.");
    expect(files.map(({ path }) => path)).toEqual(["src/app.ts"]);
  });

  it("are the phases, under the plan's own word, where the numbers start again", () => {
    const { steps, phases } = readSteps("## Phase 1: Parser\n1. a\n2. b\n## Phase 2: Docs\n1. c");
    expect(steps.map(({ number, label }) => [number, label])).toEqual([
      [1, "Phase 1"],
      [2, "Phase 2"],
    ]);
    expect(phases).toEqual([]);
  });

  it("know when they are optional, and when the file ticks them", () => {
    const { steps } = readSteps("- [x] Add an optional flag\n- [ ]* Test it\n- [ ] Tidy (optional)");
    expect(steps.map(({ isOptional }) => isOptional)).toEqual([undefined, true, true]);
    expect(steps.map(({ isTicked }) => isTicked)).toEqual([true, undefined, undefined]);
  });
});

describe("a plan in the asked form", () => {
  const plan = `# خطة

1. اقرأ \`lib/model.py\` و \`Logger\`
   Files: \`lib/a.py\`, \`docs/ملف جديد.md\` (new), \`Justfile\` (new)
   Verify: \`./check --all\`
2. الخطوة الثانية. Files: lib/a.py, go.work. Verify: \`grep -r old lib\` finds nothing
3. الخطوة الثالثة
   - **Files:**
     - \`lib/b.py\` — مثل \`lib/model.py\`
   - **Verify:** the page loads
`;
  const workspace = () =>
    new DiskWorkspace(folderWith(files("lib/a.py", "lib/b.py", "lib/model.py", "go.work", "docs/x.md")));

  it("is read exactly, in any language", async () => {
    const scope = await readScope(plan, { workspace: workspace() });
    expect(scope.steps[1].title).toBe("الخطوة الثانية.");
    expect(scope.files.map(({ path, promisedBy, isNew }) => `${path} ${promisedBy}${isNew ? " new" : ""}`)).toEqual([
      "lib/a.py 1,2",
      "docs/ملف جديد.md 1 new",
      "Justfile 1 new",
      "go.work 2",
      "lib/b.py 3",
    ]);
    expect(scope.symbols).toEqual([]);
    expect(scope.commands).toEqual([
      { command: "./check --all", steps: [1] },
      { command: "grep -r old lib", steps: [2], expects: "finds nothing" },
    ]);
    expect(scope.manualChecks).toEqual([{ text: "the page loads", steps: [3] }]);
  });

  it("takes no other numbered list for its steps, and nothing from another section", async () => {
    const scope = await readScope(
      "## Tausta\n1. Update `lib/b.py`\n2. b\n## Vaiheet\n1. x\n   Files: `lib/a.py`\n## Lopuksi\n2. y\n## Key files\n- `go.work`",
      { workspace: workspace() },
    );
    expect(scope.steps.map(({ title }) => title)).toEqual(["x", "y"]);
    expect(scope.files.map(({ path }) => path)).toEqual(["lib/a.py"]);
    expect(scope.implied).toEqual([]);
  });

  it("does not mean the namesakes of a new file", async () => {
    const scope = await readScope("1. x\n   Files: x.md (new), bin/tool (new)", { workspace: workspace() });
    const { placed, untouched } = placeFiles(scope, [{ path: "docs/x.md" }, { path: "lib/bin/tool" }]);
    expect(placed.map(({ place }) => place)).toEqual(["not_in_plan", "not_in_plan"]);
    expect(untouched.map(({ path }) => path)).toEqual(["x.md", "bin/tool"]);
  });

  it("is stored without loss", async () => {
    const scope = await readScope(plan, { workspace: workspace(), planPath: "plan.md" });
    expect(v.parse(scopeSchema, JSON.parse(JSON.stringify(scope)))).toEqual(scope);
  });

  it("tells the gate which steps name a path", async () => {
    const scope = await readScope(plan, { workspace: workspace() });
    expect(stepsNaming(scope, "lib/a.py")).toEqual([1, 2]);
    expect(stepsNaming(scope, "lib/model.py")).toBeUndefined();
  });
});

describe.each(["before", "after"])("a name that is read %s the work", (when) => {
  it("stands for all 60 files when the plan says each", async () => {
    const all = files("tsconfig.json", ...Array.from({ length: 59 }, (_, at) => `packages/p${at}/tsconfig.json`));
    expect((await checked("1. Set `strict` in each `tsconfig.json`.", all, all, when)).departures).toEqual([]);
    expect((await checked("1. Set `strict` in `tsconfig.json`.", all, all, when)).departures).toHaveLength(59);
  });

  it.each([
    ["NFC", "NFD"],
    ["NFD", "NFC"],
  ])("matches with its accent in %s and the file's in %s", async (inPlan, onDisk) => {
    const tree = files("docs/résumé.md".normalize(onDisk));
    const result = await checked("1. Update docs/résumé.md.".normalize(inPlan), tree, tree, when);
    expect(result).toMatchObject({ departures: [], untouched: [] });
  });

  it("means the deleted file, and not its surviving namesake", async () => {
    const result = await checked(
      "1. Delete `config.js`.",
      files("config.js", "web/config.js"),
      { "config.js": null, "web/config.js": "2" },
      when,
    );
    expect(result).toMatchObject({ departures: ["web/config.js"], untouched: [] });
  });

  it("may be any file that exists", async () => {
    const tree = files("go.work", "Pipfile", "VERSION");
    expect((await checked("1. Bump VERSION and go.work.\n2. Pin it in `Pipfile`.", tree, {}, when)).untouched).toEqual([
      "Pipfile",
      "VERSION",
      "go.work",
    ]);
  });

  it("may be a full path on another machine, or a link to a new file", async () => {
    const plan = "1. Edit `/home/kim/shop/src/a.ts`.\n2. Create [b](../../src/b.ts).";
    expect(await checked(plan, files("src/a.ts"), files("src/a.ts", "src/b.ts"), when)).toMatchObject({
      departures: [],
      untouched: [],
    });
  });

  it("is ruled out under a heading with no-break spaces", async () => {
    const tree = files("src/a.ts");
    const { placed } = await checked(
      "1. Tidy `src/`.\n\n##\u00a0Out\u00a0of\u00a0scope\n-\u00a0`src/a.ts`",
      tree,
      tree,
      when,
    );
    expect(placed[0].place).toBe("ruled_out");
  });

  it("is no entry when it only stands under a listed file", async () => {
    const plan = "## Files to modify\n### `a.py`\n- Call `api.load` and `b.py`\n- Like `c.py`";
    expect((await checked(plan, files("a.py", "b.py", "c.py"), {}, when)).untouched).toEqual(["a.py"]);
  });
});

it("the plan's own file is never left untouched, however its path is given", async () => {
  const root = folderWith(files("specs/x/plan.md"));
  const options = { workspace: new DiskWorkspace(root), planPath: join(root, "specs/x/plan.md") };
  const scope = await readScope("1. Update `specs/x/plan.md`.", options);
  expect(placeFiles(scope, [{ path: "specs/x/tasks.md" }])).toMatchObject({
    placed: [{ place: "related" }],
    untouched: [],
  });
});

it("a link stands for the file that it leads to", async () => {
  const root = folderWith(files("AGENTS.md"));
  symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
  const scope = await readScope("1. Update `CLAUDE.md`.", { workspace: new DiskWorkspace(root) });
  expect(placeFiles(scope, [{ path: "AGENTS.md" }])).toMatchObject({ placed: [{ place: "planned" }], untouched: [] });
});

it("an approval's note allows and rules out files, and promises none", () => {
  const scope = scopeOf("1. Do it.\n   Files: `a.ts`, `b.ts`", {
    notes: "Also update `c.ts`. Do not touch `b.ts`.\n> 2. Change `d.ts`",
  });
  const { placed } = placeFiles(
    scope,
    ["b.ts", "c.ts", "d.ts"].map((path) => ({ path })),
  );
  expect(placed.map(({ place }) => place)).toEqual(["ruled_out", "planned", "not_in_plan"]);
  expect(placeFiles(scope, []).untouched.map(({ path }) => path)).toEqual(["a.ts"]);
});

describe("a file that follows from planned work", () => {
  const scope = scopeOf(
    "1. Change `src/cart/total.ts`, `pkg/tax.go` and `web/package.json`.\n2. Add `applyCoupon` to the `billing` package.",
    { planPath: "specs/cart/plan.md" },
  );
  const reasonOf = (path: string, text?: string) =>
    placeFiles(scope, [{ path, text }, { path: "web/package.json" }]).placed[0].reason;

  it.each([
    ["src/cart/total.spec.ts", "test of src/cart/total.ts"],
    ["src/cart/__tests__/total.ts", "test of src/cart/total.ts"],
    ["test/unit/total.test.ts", "test of src/cart/total.ts"],
    ["src/cart/__snapshots__/total.test.ts.snap", "snapshot of src/cart/total.ts"],
    ["pkg/tax_test.go", "test of pkg/tax.go"],
    ["src/order/total.test.ts", undefined],
    ["web/yarn.lock", "lock file of web/package.json"],
    ["pnpm-lock.yaml", "lock file of web/package.json"],
    ["api/yarn.lock", undefined],
    ["src/apply-coupon.ts", "file of applyCoupon"],
    ["packages/billing/src/index.ts", "in the package billing"],
    ["specs/cart/tasks.md", "a planning document"],
    ["specs/other/tasks.md", undefined],
    ["gen/cart.pb.go", "generated"],
  ])("%s: %s", (path, reason) => {
    expect(reasonOf(path)).toBe(reason);
  });

  it("may be told only by its text", () => {
    expect(needsText(scope, [{ path: "src/rules.ts" }, { path: "pkg/tax.go" }])).toEqual(["src/rules.ts"]);
    expect(reasonOf("src/rules.ts", "export function applyCoupon() {}")).toBe("file of applyCoupon");
    expect(reasonOf("src/rules.ts", "applyCoupon();")).toBeUndefined();
    expect(reasonOf("src/api.ts", "// This file was auto-generated.")).toBe("generated");
    expect(reasonOf("test/flow.test.ts", 'import { sum } from "../src/cart/total.js";')).toBe(
      "test of src/cart/total.ts",
    );
    expect(reasonOf("Cargo.lock", "# This file is automatically @generated by Cargo.")).toBeUndefined();
  });

  it("keeps a plan from naming none of the changes, unless any plan would have it", () => {
    expect(placeFiles(scope, [{ path: "other.ts" }, { path: "specs/cart/tasks.md" }]).namesNone).toBe(true);
    expect(placeFiles(scope, [{ path: "other.ts" }, { path: "pkg/tax_test.go" }]).namesNone).toBe(false);
  });
});

it.each([
  ["Shop/Cart.cs", "Shop.Tests/CartTests.cs"],
  ["src/lexer.rs", "src/lexer/tests.rs"],
  ["pkg/render.go", "pkg/testdata/render.golden"],
  ["shop/cart.py", "tests/__snapshots__/test_cart.ambr"],
  ["App/App.csproj", "App/packages.lock.json"],
  ["infra/versions.tf", "infra/.terraform.lock.hcl"],
])("a change to %s brings %s with it", async (named, follower) => {
  const { placed } = await checked(`1. Edit \`${named}\`.`, files(named), files(named, follower));
  expect(placed.map(({ place }) => place)).toEqual(["planned", "related"]);
});

it.each([
  ["Add `ms` as a dependency.", "web/package.json", "related"],
  ["Do not add a dependency.", "web/package.json", "not_in_plan"],
  ["Add a migration for it.", "db/migrations/7.sql", "related"],
  ["Add a migration, `db/migrations/6.sql`.", "db/migrations/7.sql", "not_in_plan"],
  ["Update the docs.", "docs/a.md", "related"],
  ["Update the docs.\n   Files: `README.md`", "docs/a.md", "not_in_plan"],
])("after %j, %s is %s", (step, path, place) => {
  expect(placeFiles(scopeOf(`1. ${step}`), [{ path }]).placed[0].place).toBe(place);
});

it("a new test that uses a planned file is its test, whatever its name", () => {
  const test = { path: "test/CheckoutFlowTest.java", text: "new ShoppingCart();" };
  const placeOf = (kind) =>
    placeFiles(scopeOf("1. Edit `src/ShoppingCart.java`."), [{ ...test, kind }]).placed[0].place;
  expect(placeOf("added")).toBe("related");
  expect(placeOf("modified")).toBe("not_in_plan");
});

it("a ban under the heading of checks is no manual check", () => {
  const { manualChecks } = scopeOf("## Verification\n- Open the page.\n\nDo not touch `package.json`.");
  expect(manualChecks.map(({ text }) => text)).toEqual(["Open the page."]);
});

it("a file such as .env is the subject of no test", async () => {
  const { departures } = await checked("1. Edit `.env`.", files(".env"), files("test.py", "test/cli/a.test.ts"));
  expect(departures).toEqual(["test.py", "test/cli/a.test.ts"]);
});

describe("a name in passing", () => {
  it("is related if the work adds the file", async () => {
    const workspace = new DiskWorkspace(folderWith(files("src/a.ts", "src/old.css")));
    const plan = "1. Change `src/a.ts`. Its look comes with `src/new.css`. Compare `src/old.css`.";
    const scope = await readScope(plan, { workspace });
    const { placed } = placeFiles(scope, [
      { path: "src/new.css", kind: "added" },
      { path: "src/old.css", kind: "modified" },
    ]);
    expect(placed.map(({ place }) => place)).toEqual(["related", "not_in_plan"]);
  });

  it("is not the first name of a plan without steps, whatever its verb", async () => {
    const workspace = new DiskWorkspace(folderWith(files("src/a.ts", "src/b.ts")));
    const scope = await readScope("Teach `src/a.ts` to skip blanks. They come out of `src/b.ts`.", { workspace });
    expect(scope.files.map(({ path }) => path)).toEqual(["src/a.ts"]);
  });
});

describe("a numbered list in a design section", () => {
  it.each([
    ["## Design\n### Sign-in\n1. The page opens.\n2. A token comes back.", []],
    ["## Architecture\n1. Queue\n2. Worker\n3. Store\n## Work\n1. Build\n2. Ship", ["Build", "Ship"]],
    ["## Design\n1. Split `a.ts`\n2. Tidy up", ["Split a.ts", "Tidy up"]],
    ["# New design\n1. Build\n2. Ship", ["Build", "Ship"]],
  ])("is the steps only if it names files: %j", (plan, titles) => {
    expect(readSteps(plan).steps.map(({ title }) => title)).toEqual(titles);
  });
});

describe("the folder of a command", () => {
  it.each([
    ["Run `npm test` in `web/`.", ["web"]],
    ["Run `npm test` and `npm run lint` from `apps/web`.", ["apps/web", "apps/web"]],
    ["In the `web` directory, run `npm test`.", ["web"]],
    ["From `./web/`:\n```sh\nnpm test\n```", ["web"]],
    ["Run `npm test` in `web/`, then `npm test` in `api/`.", ["web", "api"]],
    ["Run `npm test` in `main`.", [undefined]],
    ["Run `pytest` in `tests/a.py`.", [undefined]],
    ["Run `pytest web/tests` in `web/`.", [undefined]],
    ["Run `cd web && npm test` in `web/`.", [undefined]],
    ["Run `npm test` in `$(id)/`.", [undefined]],
    ["Fix the types in `web/`, run `npm test`.", [undefined]],
  ])("is read from %j", (words, folders) => {
    expect(scopeOf(`## Verification\n${words}`).commands.map(({ folder }) => folder)).toEqual(folders);
  });
});

it("a test that only the section on tests names, beside a list of files, is related", () => {
  const scope = scopeOf("## Files to change\n- `src/a.ts`\n## Tests\n- `test/login.test.ts`: one more case");
  expect(placeFiles(scope, [{ path: "test/login.test.ts" }]).placed[0].place).toBe("related");
});
