import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
