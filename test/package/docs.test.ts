import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generatedDocs } from "../../docs/scripts/reference.js";
import { planEvent } from "../../src/core/events.js";
import { loadSettings } from "../../src/io/settings.js";
import { keyProblems } from "../../src/review/kit/keymap.js";
import { ROOT } from "../support/hosts.js";
import { worldFor } from "../support/on-hosts.js";
import { KEY } from "../support/terminal.js";

const page = (name: string) => readFileSync(join(ROOT, name), "utf8");
const example = (name: string, language: string, holding = "") =>
  [...page(name).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))]
    .map((match) => match[1])
    .find((code) => code.includes(holding)) ?? "";

test("the generated tables and the schema are up to date (npm run docs)", () => {
  for (const [path, content] of generatedDocs()) expect(readFileSync(path, "utf8")).toBe(content);
});

test("every link between pages leads somewhere", () => {
  const pages = [
    "README.md",
    "CHANGELOG.md",
    ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
  ];
  const links = pages.flatMap((from) =>
    [...page(from).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
      from,
      to: path ? join(dirname(from), path) : from,
      anchor,
    })),
  );
  const anchorsOf = (name: string) =>
    [
      ...page(name)
        .toLowerCase()
        .matchAll(/^#+ (.*)/gm),
    ].map(([, title]) => title.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  expect(links.length).toBeGreaterThan(20);
  expect(
    links.filter(({ to, anchor }) => !existsSync(join(ROOT, to)) || (anchor && !anchorsOf(to).includes(anchor))),
  ).toEqual([]);
});

test("the manual has at most 10,000 words, without its generated tables", () => {
  const forContributors = ["architecture.md", "formats.md"];
  const pages = readdirSync(join(ROOT, "docs")).filter(
    (name) => name.endsWith(".md") && !forContributors.includes(name),
  );
  const text = ["README.md", ...pages.map((name) => `docs/${name}`)].map(page).join("\n");
  const words = text.replace(/<!-- generated.*?<!-- end -->/gs, "").split(/\s+/);
  expect(words.filter((word) => /[\p{L}\p{N}]/u.test(word)).length).toBeLessThanOrEqual(10_000);
});

test("every kind of record is described", () => {
  const types = planEvent.options.map(({ entries }) => entries.type.literal);
  expect(types.filter((type) => !page("docs/formats.md").includes(`\`${type}\``))).toEqual([]);
});

test("the example settings are valid", async () => {
  const world = await worldFor();
  const json = example("docs/reference.md", "json");
  world.settings(json);
  expect(loadSettings(world.agentDir, keyProblems)).toMatchObject({ problems: [], values: JSON.parse(json) });
});

test("the recipe for other agents goes from feedback to an approved plan", { tags: ["slow"] }, async () => {
  const world = await worldFor();
  const tools = `agent() { printf '%s\\n' "$1" >> prompts; echo "# Try $(wc -l < prompts | tr -d ' ')" > PLAN.md; }
    plan-review() { "${process.execPath}" "${ROOT}/dist/cli.mjs" "$@"; }`;
  const shell = world.terminal("bash", ["-c", `${tools}\n${example("docs/scripting.md", "sh", "while")}`]);
  await shell.seeReady("# Try 1");
  await shell.press(`fShorter${KEY.save}`);
  await shell.seeReady("revision 2");
  await shell.approve();
  await shell.exited;
  expect(world.read("prompts")).toMatch(/Revise PLAN.md.*Shorter\nImplement exactly this plan: # Try 4\n$/s);
});

test("the demo says that its model is scripted, and shows a part, a failed verification and its repair", {
  tags: ["slow"],
}, async () => {
  const world = await worldFor();
  world.env.TMPDIR = world.project;
  const demo = world.terminal(process.execPath, [`${ROOT}/node_modules/tsx/dist/cli.mjs`, `${ROOT}/src/demo/main.ts`]);
  await demo.seeReady("/plan Retry uploads");
  await demo.see("scripted model");
  await demo.press(KEY.enter);
  await demo.seeReady("revision 1 ·");
  await demo.see("This demo's model is scripted.");
  await demo.press(`GcWhy?${KEY.save}`, "Why?");
  await demo.press(`fBack off${KEY.save}`);
  await demo.seeReady("revision 2 ·");
  await demo.press("a", "Step 1 of 2");
  await demo.press("b", "How far to build");
  await demo.press(KEY.down + KEY.enter, "Step 1 of 2");
  const confirm = async (key: string, question: string, answer: string) => {
    await demo.press(key);
    await demo.seeReady(question);
    await demo.press(KEY.right, `❯ ${answer}`);
    await demo.press(KEY.enter);
  };
  const verify = async (state: string) => {
    await demo.see(state);
    await demo.submit("/plan check");
    await demo.seeReady("T verify");
    await confirm("T", "verification?", "Run");
  };
  await confirm(KEY.enter, "Step 2 of 2", "Approve");
  await demo.see("not in the plan (notes.txt)");
  await verify("npm test not run");
  await demo.seeReady(/expected 3 tries, got 1.*F send/);
  await demo.press("F");
  await verify("npm test stale");
  await demo.seeReady(/npm test passed.*r approve/);
  await demo.press("r", "Step 1 of 2");
  await confirm(KEY.enter, "Step 2 of 2", "Approve");
  await demo.see("That ends the script");
  const scratch = readdirSync(world.project).find((name) => name.startsWith("plan-review-demo"));
  expect(world.read(`${scratch}/project/src/upload.js`)).toContain("withRetry(() => send(file))");
  await demo.press("\x04");
  expect([(await demo.exited).exitCode, world.read(`${scratch}/banner.ts`), world.sessionFiles]).toEqual([
    0,
    undefined,
    [],
  ]);
});
