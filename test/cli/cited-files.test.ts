import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";
import { worldFor } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";
import { git } from "../support/workspace.js";

const CLI = `${ROOT}/dist/cli.mjs`;

test("from a subfolder, a file of the repository opens, and a comment on it is in the JSON", async () => {
  const world = await worldFor();
  world.write("src/store.ts", "one();\ntwo();\n");
  world.write("docs/plan.md", "Wrap `store.ts:2`, and drop `src/old.ts`.");
  git(world.project, "init");
  const review = world.terminal("/bin/sh", ["-c", `cd docs; "${process.execPath}" "${CLI}" plan.md --json > ../out`]);
  await review.seeReady("src/old.ts ‹missing›");
  await review.press(KEY.enter, "2▐ two();");
  await review.press(`cWhy?${KEY.save}f${KEY.save}`);
  await review.exited;
  expect(JSON.parse(world.read("out")).comments).toMatchObject([
    { startLine: 1, text: "Why?", file: { path: "../src/store.ts", startLine: 2, endLine: 2, quote: "two();" } },
  ]);
});

test("--print draws Mermaid, and gives the source of a drawing that it has to cut", async () => {
  const world = await worldFor();
  const print = async (width) => {
    const input = "```mermaid\ngraph LR\nUpload --> Validate --> Store\n```";
    return (await world.exec(process.execPath, [CLI, "-", "--print", "--width", width], { input })).stdout;
  };
  expect(await print("80")).toMatch(/│ Upload ├.*│ Store │\n[^├]*$/);
  expect(await print("32")).toMatch(/│ Upload ├.*▸\n.*\n├─ source\n│ graph LR\n│ Upload --> Validate --> Store\n/);
});
