import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { typedPath } from "../../src/pi/host/file-paths.js";
import { EVERY_HOST, onHosts, worldFor } from "../support/on-hosts.js";
import { calls, writes } from "../support/world.js";

const edits = (path: string) => calls("edit", { path, edits: [{ oldText: "before", newText: "hello" }] });

onHosts((createWorld) => {
  test("the files that are recorded are those that Pi changed, however the model spelt them", async () => {
    const world = await createWorld();
    for (const path of ["it’s.md", "@scope/a.md", "scope/a.md", "plain.md"]) world.write(path, "before\n");
    execFileSync("git", ["init", "-q"], { cwd: world.project });
    const pi = await world.ready();
    world.reply(
      writes("@types/global.d.ts"),
      writes(`file://${world.project}/from%20url.txt`),
      writes("会議\u3000メモ.md"),
      edits("it's.md"),
      edits("@scope/a.md"),
      edits(`${world.project}/scope/../plain.md`),
      edits("absent.md"),
    );
    await pi.implement();

    // Git leaves out its own folder, where a checkpoint's temp files come and go.
    const files = execFileSync("git", ["ls-files", "--others", "-z"], { cwd: world.project, encoding: "utf8" });
    const changed = files.split("\0").filter((path) => path && world.read(path) === "hello\n");
    const recorded = world.records().flatMap((record) => (record.type === "touched" ? record.path : []));
    expect(changed.length).toBeGreaterThanOrEqual(5);
    expect(recorded.sort()).toEqual(changed.sort());
  });
}, EVERY_HOST);

test.each([
  ["@docs/plan.md", "docs/plan.md"],
  ['@"docs/my plan.md"', "docs/my plan.md"],
  ["@specs/plan.md", "@specs/plan.md"],
  ["@specs/new.md", "@specs/new.md"],
  ["@@specs/plan.md", "@specs/plan.md"],
  ["'@specs/my plan.md'", "@specs/my plan.md"],
  ["file:///plans/my%20plan.md", "/plans/my plan.md"],
])("a person who types %s means %s", async (typed, meant) => {
  const world = await worldFor();
  world.write("@specs/plan.md", "# Plan");
  expect(typedPath(world.project, typed)).toBe(meant);
});
