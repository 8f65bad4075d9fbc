import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { editExternally, type LendTerminal } from "../../src/io/external-editor.js";
import { DiskPlanFiles } from "../../src/io/plan-files.js";
import { worldFor } from "../support/on-hosts.js";

afterEach(() => vi.unstubAllEnvs());

test("a file that appears or changes after it was looked at is not overwritten", async () => {
  const world = await worldFor();
  const files = new DiskPlanFiles(world.project, "plans");
  const digest = await files.write("a.md", "ours");
  world.write("a.md", "theirs");
  await expect(files.write("a.md", "new")).rejects.toThrow("Cannot write a.md: file already exists.");
  await expect(files.write("a.md", "new", digest)).rejects.toThrow("changed in the meantime");
  expect(world.read("a.md")).toBe("theirs");
});

test("an update keeps the file's mode, and leaves nothing beside it", async () => {
  const world = await worldFor();
  const files = new DiskPlanFiles(world.project, "plans");
  const digest = await files.write("a.md", "one");
  chmodSync(join(world.project, "a.md"), 0o660);
  await files.write("a.md", "two", digest);
  expect([statSync(join(world.project, "a.md")).mode & 0o777, readdirSync(world.project)]).toEqual([0o660, ["a.md"]]);
});

const lend: LendTerminal = (use) => use([]);

test.each([
  ["arguments, and no added line end", `sh -c 'printf "%s\\r\\n" "$0 edited" > "$1"' 'a b'`, { text: "a b edited" }],
  [
    "a failure after saving",
    `sh -c 'printf half > "$0"; exit 3'`,
    { text: "half", failure: expect.stringContaining("code 3") },
  ],
  ["a missing program", "no-such-editor --wait", { text: "$(plan)", failure: expect.stringContaining("not found") }],
])("the external editor: %s", async (_, editor, expected) => {
  vi.stubEnv("VISUAL", editor);
  expect(await editExternally("$(plan)", lend)).toEqual(expected);
});

test("without an editor, the settings to use are named", async () => {
  vi.stubEnv("VISUAL", "").stubEnv("EDITOR", "");
  await expect(editExternally("x", lend)).rejects.toThrow("$VISUAL or $EDITOR");
});
