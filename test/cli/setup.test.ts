import { cpSync, existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/hosts.js";
import { worldFor } from "../support/on-hosts.js";
import { run } from "./command.js";
import { put } from "./hook-world.js";

const FILES = { claude: ".claude/settings.json", codex: ".codex/hooks.json", gemini: ".gemini/settings.json" };

/** The world's environment has a scratch home, and no variable that names a real agent's folder. */
async function withSettings(agent: string, content?: string) {
  const world = await worldFor();
  const path = join(world.env.HOME, FILES[agent]);
  if (content !== undefined) put(path, content);
  const setup = (...flags: string[]) => run(world, ["setup", agent, ...flags]);
  return { world, path, setup, read: () => readFileSync(path, "utf8") };
}

test.each([
  ["claude", ["PreToolUse", "PostToolUse"], "starts at once"],
  ["codex", ["Stop", "UserPromptSubmit"], "asks once more"],
  ["gemini", ["BeforeTool", "AfterTool"], "asks once more"],
])("setup %s writes what --print shows, once", async (agent, events, expectation) => {
  const { path, setup, read } = await withSettings(agent);
  const { stdout: printed } = await setup("--print");
  expect([Object.keys(JSON.parse(printed).hooks), existsSync(path)]).toEqual([events, false]);
  const { stdout, code } = await setup();
  expect([code, read()]).toEqual([0, printed]);
  for (const part of [path, printed, expectation]) expect(stdout).toContain(part);
  expect([(await setup()).stdout, read()]).toEqual([expect.stringContaining("already has"), printed]);
});

test.each([
  ["claude", '{"model":"x","big":12345678901234567890,"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[]}]}}'],
  ["claude", '\uFEFF{\r\n\t"name": "caf\\u00e9 界",\r\n\t"list": [1,  2]\r\n}\r\n'],
  ["codex", '{\n    "hooks": {\n        "Stop": [{ "hooks": [{ "command": "say done" }] }]\n    }\n}\n'],
  ["gemini", '// mine, really\n{\n  "ui": {} // one, two\n  /* "hooks": {} */\n}\n'],
  ["gemini", "{\n  // nothing yet\n}\n"],
])("setup %s only adds to %j, and --remove gives back every byte", async (agent, original) => {
  const { setup, read } = await withSettings(agent, original);
  expect((await setup()).code).toBe(0);
  const added = read();
  expect(added.match(new RegExp(`hook ${agent}`, "g"))).toHaveLength(2);
  expect(original.includes("\r") ? /[^\r]\n/.test(added) : added.includes("\r")).toBe(false);
  expect([(await setup("--remove")).stdout, read()]).toEqual([expect.stringContaining("Removed"), original]);
});

test("a hook from an older place is replaced, and its neighbours stay", async () => {
  const [old, theirs] = [{ command: "/old/cli.mjs hook codex" }, { command: "notify" }];
  const { setup, read } = await withSettings("codex", JSON.stringify({ hooks: { Stop: [{ hooks: [old, theirs] }] } }));
  await setup();
  expect(JSON.parse(read()).hooks.Stop).toEqual([{ hooks: [theirs] }, { hooks: [expect.anything()] }]);
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', "not valid JSON (comma expected on line 3)"],
  ["{} // Claude takes no comments", "not valid JSON"],
  ["[]", "does not hold a JSON object"],
  ['{"hooks": {"PostToolUse": {}}}', '"hooks.PostToolUse" is not an array'],
])("the settings %j are left alone, with the cause", async (content, cause) => {
  const { setup, read } = await withSettings("claude", content);
  expect([await setup(), read()]).toEqual([{ code: 2, stdout: "", stderr: expect.stringContaining(cause) }, content]);
});

test("setup follows the agent's own folder variable, and keeps a link into dotfiles", async () => {
  const { world, setup } = await withSettings("claude");
  world.env.CLAUDE_CONFIG_DIR = world.project;
  world.write("dotfiles/claude.json", "{}");
  symlinkSync("dotfiles/claude.json", join(world.project, "settings.json"));
  await setup();
  expect(world.read("dotfiles/claude.json")).toContain("hook claude");
  expect(lstatSync(join(world.project, "settings.json")).isSymbolicLink()).toBe(true);
});

test("the hook runs from an awkward path with an empty PATH, and Codex hears of a hook that cannot", async () => {
  const { world, read } = await withSettings("codex");
  const folder = join(world.folder, "it's $(a) folder");
  cpSync(`${ROOT}/dist`, folder, { recursive: true });
  await world.exec(process.execPath, [join(folder, "cli.mjs"), "setup", "codex"]);
  const [{ command }] = JSON.parse(read()).hooks.Stop[0].hooks;
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", turn_id: "t", cwd: world.project });
  const call = async () =>
    (await world.exec("/bin/sh", ["-c", command], { input, env: { ...world.env, PATH: "" } })).stdout;
  expect(await call()).toBe("{}\n");
  put(join(folder, "cli.mjs"), "process.kill(process.pid, 'SIGKILL')");
  expect(JSON.parse(await call())).toEqual({ systemMessage: expect.stringContaining("NOT approved") });
});
