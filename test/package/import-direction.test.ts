import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";

/** From the bottom up, as in docs/architecture.md. A folder may import only from those before it. */
const PI_FOLDERS = [
  "host",
  "session",
  "conversation",
  "work",
  "mode",
  "handoff",
  "gate",
  "review",
  "tools",
  "commands",
  ".",
];

/** Each file of a folder, with the files of that folder that it imports. Type imports and lazy ones count. */
function importsWithin(folder: string): Map<string, string[]> {
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".ts"),
  );
  return new Map(
    files.map((file) => {
      const source = readFileSync(join(ROOT, folder, file), "utf8");
      const imported = [...source.matchAll(/(?:from |import[ (])"(\.[^"]+)\.js"/g)].map(([, path]) =>
        posix.join(posix.dirname(file), `${path}.ts`),
      );
      return [file, imported.filter((path) => files.includes(path))];
    }),
  );
}

test("the folders of src/pi import one way", () => {
  const imports = [...importsWithin("src/pi")];
  const levelOf = (file: string) => PI_FOLDERS.indexOf(posix.dirname(file));
  expect(imports.map(([file]) => file).filter((file) => levelOf(file) === -1)).toEqual([]);
  const upwards = imports.flatMap(([file, imported]) =>
    imported.filter((other) => levelOf(other) > levelOf(file)).map((other) => `${file} imports ${other}`),
  );
  expect(upwards).toEqual([]);
});

test.each(["src/pi", "src/text/diff"])("no file of %s imports itself through others", (folder) => {
  const imports = importsWithin(folder);
  expect([...imports.values()].flat()).not.toEqual([]);
  const inCycles = [...imports].filter(([file, imported]) => {
    const reached = new Set(imported);
    for (const each of reached) for (const next of imports.get(each) ?? []) reached.add(next);
    return reached.has(file);
  });
  expect(inCycles.map(([file]) => file)).toEqual([]);
});

test("only the table of contents is given the API that registers hooks", () => {
  const naming = [...importsWithin("src/pi").keys()].filter((file) =>
    /: ExtensionAPI\b(?!\[)/.test(readFileSync(join(ROOT, "src/pi", file), "utf8")),
  );
  expect(naming.sort()).toEqual(["entry.ts", "extension.ts"]);
});
