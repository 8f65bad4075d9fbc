import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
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

test("Pi's setting comes before $VISUAL, and nano after $EDITOR", async () => {
  vi.stubEnv("VISUAL", "false");
  expect(await editExternally("x", lend, { setting: "echo y >" })).toEqual({ text: "y" });
  vi.stubEnv("VISUAL", "").stubEnv("EDITOR", "").stubEnv("PATH", "/nowhere");
  expect((await editExternally("x", lend)).failure).toMatch(/"nano" was not found.*\$VISUAL/);
});

test("an editor that returns at once keeps its file, and the person learns what to set", async () => {
  vi.stubEnv("VISUAL", "true").stubEnv("TMPDIR", (await worldFor()).folder);
  const message = await editExternally("my text", lend).catch((error) => error.message);
  expect(message).toContain('set $VISUAL to a command like "code --wait"');
  expect(readFileSync(/kept at (\S+)\. /.exec(message)[1], "utf8")).toBe("my text");
});
