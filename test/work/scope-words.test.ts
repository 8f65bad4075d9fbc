import { describe, expect, it } from "vitest";
import { scopeOf } from "../../src/work/scope/read-scope.js";
import { placeFiles } from "../../src/work/verdict/place-files.js";

/** A path that starts with a plus is added. */
function placesOf(plan: string, paths: string[], texts = {}) {
  const changes = paths.map((each) => {
    const path = each.replace("+", "");
    return { path, kind: each.startsWith("+") ? "added" : "modified", text: texts[path] };
  });
  return placeFiles(scopeOf(plan), changes).placed.map(({ place }) => place);
}

describe("work that is described only in words", () => {
  it.each([
    ["Add a retry limit to the upload queue.", "src/upload-queue.ts", "related"],
    ["Add a retry limit to the upload queue.", "src/download-queue.ts", "not_in_plan"],
    ["Add retry policies.", "+src/DefaultRetryPolicy.kt", "related"],
    ["Add retry policies.", "src/DefaultRetryPolicy.kt", "not_in_plan"],
    ["Add retry policies.", "+scripts/debug_retry.py", "not_in_plan"],
    ["Add `POST /api/refunds`.", "+app/api/refunds/route.ts", "related"],
    ["Add a badge, without touching the header.", "src/header.ts", "not_in_plan"],
    ["Add a badge to the header in `src/badge.ts`.", "src/header.ts", "not_in_plan"],
    ["Add a badge to the header.\n   Files: `src/badge.ts`", "src/header.ts", "not_in_plan"],
    ["Add a badge to the header.\n## Files to change\n- `src/badge.ts`", "src/header.ts", "not_in_plan"],
    ["The header is slow.", "src/header.ts", "not_in_plan"],
    ["Add a column, with an Alembic revision.", "+alembic/versions/1f_col.py", "related"],
    ["Add a banner to the grant page.", "app/grant/[id]/page.tsx", "related"],
    ["Add test documentation (AC: 4)", "docs/a.md", "related"],
    ["Edit `a.ts`.\n## Documentation\n- Mention the flag.", "docs/a.md", "related"],
    ["Restyle these:\n   - `src/b.ts` - buttons\n## Files to change\n- `src/a.ts`", "src/b.ts", "related"],
    ["Add the translations.", "web/locales/de.json", "related"],
    ["Add a CI job for it.", ".github/workflows/test.yml", "related"],
  ])("after %j, %s is %s", (step, path, place) => {
    expect(placesOf(`1. ${step}`, [path])).toEqual([place]);
  });
});

describe("a symbol", () => {
  it.each([
    ["In `src/a.ts`, pad the rows. They come as a `RowList`.", "src/row-list.ts", "not_in_plan"],
    ["In `src/a.ts`, pad the rows. They come as a `RowList`.", "+src/row-list.ts", "related"],
    ["Pad the rows. They come as a `RowList`.", "src/row-list.ts", "related"],
    ["Edit `src/a.ts`.\n   - Add `pad` to `RowList`.", "src/row-list.ts", "related"],
  ])("in %j makes %s %s", (step, path, place) => {
    expect(placesOf(`1. ${step}`, [path])).toEqual([place]);
  });

  it("with its package is not every function of that name", () => {
    const texts = { "job/worker.go": "func Run() {}", "video/encoder.go": "func Run() {}" };
    expect(placesOf("1. Change `job.Run`.", Object.keys(texts), texts)).toEqual(["related", "not_in_plan"]);
  });
});

it.each([
  ["pub mod refund;", "+src/refund.rs", "related"],
  ["pub mod invoice;", "+src/refund.rs", "not_in_plan"],
  ["pub mod refund;", "src/refund.rs", "not_in_plan"],
])("a list of modules with %j, beside the planned %s, is %s", (text, planned, place) => {
  const places = placesOf("1. Write `src/refund.rs`.", ["src/lib.rs", planned], { "src/lib.rs": text });
  expect(places).toEqual([place, "planned"]);
});

it.each([
  ["1. Add the cases to `test/a.test.ts` or `test/b.test.ts`.", []],
  ["## Files to change\n- `a.ts`\n- server/client mappings", ["a.ts"]],
  ["1. In `api/.env`, set the address.", []],
  ["## Files to change\n| File | Change |\n|-|-|\n| Optional: `src/a.ts` | Tidy |", []],
  ["## Files to delete\n- `src/a.ts`\n## Steps\n1. Update `src/b.ts`.", ["src/a.ts", "src/b.ts"]],
  [
    "## Files to create\n### Web\n```\nweb/\n├── a.ts  # Create form\n└── b.ts  # Read-only view\n```",
    ["web/a.ts", "web/b.ts"],
  ],
])("%j promises %j", (plan, paths) => {
  expect(placeFiles(scopeOf(plan), []).untouched.map(({ path }) => path)).toEqual(paths);
});

it.each([
  ["## Verification\n```sh\ngofmt -w a.go\nmise run check\nmise run deploy\n```", ["mise run check"]],
  ["## Verification\n- `pixi run ci`\n- `pixi run start`\n- `taplo fmt --check`", ["pixi run ci", "taplo fmt --check"]],
  ["## Verification\n- `hugo --minify`\n- `hugo server`\n- No `pytest` warnings.", ["hugo --minify"]],
  ["1. Run the whole suite with npm test", ["npm test"]],
  ["1. Replace the commands in the guide:\n   - `bun run build`", []],
])("%j offers %j", (plan, commands) => {
  expect(scopeOf(plan).commands.map(({ command }) => command)).toEqual(commands);
});
