import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { afterEach, expect, test, vi } from "vitest";
import { editFile } from "../../src/io/external-editor.js";
import { folderWith } from "../support/workspace.js";

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["nvim", "+12|FILE|"],
  ["code --wait", "--wait|--goto|FILE:12|"],
  ["zed", "FILE:12|"],
  ["idea", "--line|12|FILE|"],
])("%s is told the line in its own way, and the file's name stays one argument", async (editor, words) => {
  const [name] = editor.split(" ");
  const folder = folderWith({ [name]: '#!/bin/sh\nprintf "%s|" "$@" > "$0.words"\n' });
  chmodSync(join(folder, name), 0o755);
  vi.stubEnv("VISUAL", join(folder, editor));
  const file = join(folder, "a $(b) 'c'.ts");
  await editFile(file, 11, (use) => use([]));
  expect(readFileSync(join(folder, `${name}.words`), "utf8")).toBe(words.replace("FILE", () => file));
});

test.each([
  ["is removed", "", []],
  ["keeps the editor's recovery file, which is named once", 'echo unsaved > "$1.save";', ["plan.md.save"]],
])("when we are killed with the editor open, its folder %s", { tags: ["slow"] }, async (_, before, left) => {
  const temp = folderWith({});
  const outfile = join(folderWith({}), "editor.mjs");
  await build({ entryPoints: ["src/io/external-editor.ts"], bundle: true, platform: "node", format: "esm", outfile });
  const script = `(await import(${JSON.stringify(outfile)})).editExternally("# Plan", (use) => use([]))`;
  const env = { ...process.env, TMPDIR: temp, VISUAL: `${before} kill -9 $PPID; :` };
  expect(spawnSync(process.execPath, ["--input-type=module", "-e", script], { env }).signal).toBe("SIGKILL");

  const files = () => readdirSync(temp, { recursive: true }).map((path) => basename(String(path)));
  await expect.poll(() => files().slice(left.length), { timeout: 10_000 }).toEqual(left);

  const ask = `console.log(...(await (await import(${JSON.stringify(outfile)})).abandonedEdits()))`;
  const named = () => spawnSync(process.execPath, ["--input-type=module", "-e", ask], { env, encoding: "utf8" }).stdout;
  expect(basename(named().trim())).toBe(left.join());
  expect(named()).toBe("\n");
});
