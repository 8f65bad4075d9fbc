import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";

test("starting Pi loads no library but the validator: React, Ink, marked and the shell parser wait for planning", async () => {
  const entry = "src/pi/extension.ts";
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    packages: "external",
    write: false,
    metafile: true,
  });
  const loaded = new Set([entry]);
  for (const path of loaded) {
    for (const { kind, path: imported } of metafile.inputs[path]?.imports ?? [])
      if (kind === "import-statement") loaded.add(imported);
  }
  expect([...loaded].filter((path) => !/^(src\/|node:)/.test(path))).toEqual(["valibot"]);
});

test("the built extension starts from two chunks: its own code, and the bundler's helpers", () => {
  // An entry file imports every chunk that it needs, also those that it needs only through another.
  expect(readFileSync(`${ROOT}/dist/extension.mjs`, "utf8").match(/"\.\/chunks\//g)).toHaveLength(2);
});

test("the build leaves out marked-terminal's emoji and highlighter, and keeps Mermaid and Prism in chunks of their own", () => {
  const chunks = readdirSync(`${ROOT}/dist/chunks`).map((name) => readFileSync(`${ROOT}/dist/chunks/${name}`, "utf8"));
  const review = chunks.filter((text) => text.includes("This plan has no headings"));
  expect(chunks.filter((text) => /thumbsup|hljs-/.test(text))).toHaveLength(0);
  expect(review.length).toBeGreaterThan(0);
  for (const library of ["sequencediagram", "before-tokenize"]) {
    const has = (text: string) => text.toLowerCase().includes(library);
    expect([chunks.some(has), review.some(has)]).toEqual([true, false]);
  }
});
