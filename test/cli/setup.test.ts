import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { HookSettings } from "../../src/cli/setup/hook-settings.js";
import { seeded } from "../faults/seed.js";
import { ROOT } from "../support/hosts.js";
import { worldFor } from "../support/on-hosts.js";
import { CLI, run } from "./command.js";
import { put } from "./hook-world.js";

const FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  opencode: ".config/opencode/plugins/plan-review.js",
  copilot: ".copilot/hooks/plan-review.json",
};

/** The world's environment has a scratch home, and no variable that names a real agent's folder. */
async function withSettings(agent: string, content?: string) {
  const world = await worldFor();
  const path = join(world.env.HOME, FILES[agent]);
  if (content !== undefined) put(path, content);
  const setup = (...flags: string[]) => run(world, ["setup", agent, ...flags]);
  return { world, path, setup, read: () => readFileSync(path, "utf8") };
}

test.each(Object.keys(FILES))("setup %s writes what --print shows, once, and --remove takes it out", async (agent) => {
  const { path, setup, read } = await withSettings(agent);
  const { stdout: printed } = await setup("--print");
  expect(existsSync(path)).toBe(false);
  expect(await setup()).toMatchObject({ code: 0, stdout: expect.stringContaining(path) });
  expect(read()).toBe(printed);
  expect((await setup()).stdout).toContain("already has");
  await setup("--remove");
  expect(existsSync(path)).toBe(false);
});

test("setup with no name asks about each agent that is installed, and changes nothing unanswered", async () => {
  const old = { type: "command", command: "'/old/node' '/old/cli.mjs' hook gemini", name: "plan-review" };
  const { world, read } = await withSettings("gemini", JSON.stringify({ hooks: { BeforeTool: [{ hooks: [old] }] } }));
  world.env.PATH = "";
  mkdirSync(join(world.env.HOME, ".copilot"));
  expect(await run(world, ["setup"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no answer") });
  expect(read()).toContain("/old/node");
  const { stdout } = await run(world, ["setup"], "\nn\n");
  expect(stdout.match(/[A-Z][\w ]+\?/g)).toEqual(["Update the hooks of Gemini CLI?", "Set up Copilot CLI?"]);
  expect(Object.keys(JSON.parse(read()).hooks)).toEqual(["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"]);
  expect(existsSync(join(world.env.HOME, FILES.copilot))).toBe(false);
});

test.each([
  ["claude", '{"disableAllHooks": true}', '"disableAllHooks" is true'],
  ["gemini", '{"hooksConfig": {"enabled": false}}', '"hooksConfig.enabled" is false'],
])("setup %s and doctor name a setting that turns all hooks off", async (agent, content, setting) => {
  const { world, setup } = await withSettings(agent, content);
  expect((await setup()).stdout).toContain(`But no hook runs while ${setting}`);
  expect((await run(world, ["doctor"])).stdout).toContain(`✗ no hook runs while ${setting}`);
});

test("someone else's file of our plugin's name is left alone", async () => {
  const { setup, read } = await withSettings("opencode", "// mine");
  expect((await setup()).stderr).toContain("plan-review did not write it");
  await setup("--remove");
  expect(read()).toBe("// mine");
});

test.each([
  ["claude", '{"model":"x","big":12345678901234567890,"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[]}]}}'],
  ["claude", '\uFEFF{\r\n\t"name": "caf\\u00e9 界",\r\n\t"list": [1,  2]\r\n}\r\n'],
  ["codex", '{\n    "hooks": {\n        "Stop": [{ "hooks": [{ "command": "say done" }] }]\n    }\n}\n'],
  ["gemini", '// mine, really\n{\n  "ui": {} // one, two\n  /* "hooks": {} */\n}\n'],
  ["gemini", '{\n  "hooks": {\n    // nothing yet\n  }\n}\n'],
])("setup %s only adds to %j, and --remove gives back every byte", async (agent, original) => {
  const { setup, read } = await withSettings(agent, original);
  expect((await setup()).code).toBe(0);
  const added = read();
  expect(added).toContain(`hook ${agent}`);
  expect(original.includes("\r") ? /[^\r]\n/.test(added) : added.includes("\r")).toBe(false);
  expect([(await setup("--remove")).stdout, read()]).toEqual([expect.stringContaining("Removed"), original]);
});

test.each([undefined, "", " \n", "{ }", '{"hooks":{}}', '{"hooks": {\n  "BeforeTool": [\n  ]\n}}', '{"😀": "😀"}'])(
  "setup and --remove leave %j exactly as it was",
  async (original) => {
    const { path, setup, read } = await withSettings("gemini", original);
    await setup();
    expect(JSON.parse(read()).hooks.BeforeTool).toHaveLength(1);
    await setup("--remove");
    expect(existsSync(path) ? read() : undefined).toBe(original);
  },
);

test("in a file that has changed since, removing the hooks keeps every comment and setting", () => {
  const gap = fc.constantFrom("", " ", "\n  ", " // one, two \n", "\r\n// ] },\r\n", "/* , */");
  const [ours, theirs] = ['{"command":"plan-review hook gemini"}', '{"command":"notify"}'];
  const forms = [
    [`{~"hooks"~:~{~"A":[~{"hooks":[~${ours}~]}~]~}~,~"ui":1~}`, []],
    [`{~"ui":1~,~"hooks":{~"A":[{"hooks":[~${theirs}~,~${ours}~]}~,~{"hooks":[${ours}]}~]~}~}`, ["notify"]],
    [`{"ui":1,"hooks":{~"A":[{"hooks":[${ours}]}]~,~"B":[~{"hooks":[~${ours}~,~${theirs}~]}]~}}`, ["notify"]],
  ] as const;
  const commentsOf = (text: string) => text.match(/\/\/.*|\/\* , \*\//g);
  fc.assert(
    fc.property(fc.constantFrom(...forms), fc.infiniteStream(gap), ([form, commands], gaps) => {
      const text = form.replaceAll("~", () => gaps.next().value);
      const settings = new HookSettings(text, "gemini", true);
      settings.removeOurs();
      expect(settings.hasOurs).toBe(false);
      expect(commentsOf(settings.text)).toEqual(commentsOf(text));
      expect(settings.text.match(/notify/g) ?? []).toEqual(commands);
      expect(settings.text).toContain('"ui":1');
    }),
    seeded(300),
  );
});

test("the hooks of 0.2.0 are replaced even if their script has gone, and another tool's stay", async () => {
  const old = "'/old/node' '/it'\\''s gone/dist/cli.mjs' hook codex";
  const theirs = [
    { command: "node /opt/guard/dist/cli.mjs hook codex" },
    { command: "'/usr/bin/node' '/opt/guard/dist/cli.mjs' hook codex" },
    { command: "my-plan-review hook codex" },
  ];
  const hooks = {
    Stop: [{ hooks: [{ command: `${old} || echo '{}'`, statusMessage: "Waiting for plan-review" }, ...theirs] }],
    UserPromptSubmit: [{ hooks: [{ command: old }] }],
  };
  const { setup, read } = await withSettings("codex", JSON.stringify({ hooks }));
  await setup();
  expect(read()).not.toContain("/old/node");
  expect(JSON.parse(read()).hooks.Stop).toEqual([{ hooks: theirs }, { hooks: [expect.anything()] }]);
  await setup("--remove");
  expect(JSON.parse(read())).toEqual({ hooks: { Stop: [{ hooks: theirs }] } });
});

test("the hook outlives an upgrade of Node, by the link on the PATH or else by the new PATH", async () => {
  const { world, read } = await withSettings("claude");
  const bin = join(world.folder, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  await world.exec(join(bin, "node"), [CLI, "setup", "claude"], { env: { ...world.env, PATH: bin } });
  const [{ command }] = JSON.parse(read()).hooks.PreToolUse[0].hooks;
  expect(command).toContain(join(bin, "node"));
  expect(command).not.toContain(process.execPath);
  renameSync(bin, `${bin}2`);
  const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "s", cwd: world.project });
  const { stdout } = await world.exec("/bin/sh", ["-c", command], { input, env: { ...world.env, PATH: `${bin}2` } });
  expect(stdout).toBe("{}\n");
});

test.each([
  ["gemini", "BeforeTool", /^& '[^']+' '[^']+' hook gemini$/],
  ["codex", "Stop", /^call "[^"]+" "[^"]+" hook codex \|\| echo \{"/],
])("on Windows, %s gets a command for its own shell, which --remove knows again", async (agent, event, form) => {
  const { world, setup, read } = await withSettings(agent, "{}");
  world.write("windows.cjs", 'Object.defineProperty(process, "platform", { value: "win32" });');
  world.env.NODE_OPTIONS = "--require ./windows.cjs";
  await setup();
  expect(JSON.parse(read()).hooks[event][0].hooks[0].command).toMatch(form);
  await setup("--remove");
  expect(read()).toBe("{}");
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', "not valid JSON (comma expected on line 3)"],
  ["{} // Claude takes no comments", "not valid JSON"],
  ['{"hooks": {},\n"hooks": {}}', '"hooks" twice (lines 1 and 2)'],
  ["[]", "does not hold a JSON object"],
  ['{"hooks": {"PostToolUse": {}}}', '"hooks.PostToolUse" is not an array'],
])("the settings %j are left alone, with the cause", async (content, cause) => {
  const { setup, read } = await withSettings("claude", content);
  expect([await setup(), read()]).toEqual([{ code: 2, stdout: "", stderr: expect.stringContaining(cause) }, content]);
});

test.each([true, false])("setup follows the agent's variable, and keeps a link (target exists: %s)", async (exists) => {
  const { world, setup } = await withSettings("claude");
  world.env.CLAUDE_CONFIG_DIR = world.project;
  if (exists) world.write("dotfiles/claude.json", "{}");
  symlinkSync("dotfiles/claude.json", join(world.project, "settings.json"));
  await setup();
  expect(world.read("dotfiles/claude.json")).toContain("hook claude");
  expect(lstatSync(join(world.project, "settings.json")).isSymbolicLink()).toBe(true);
});

test("a follow-up starts Node only for a session that has had a review, and passes the event on whole", async () => {
  const world = await worldFor();
  const followUp = async (event: object) => {
    const args = [`${ROOT}/dist/hook.sh`, "follow-up", "/bin/sh", "-c", "cat", "codex"];
    const { stdout, stderr } = await world.exec("/bin/sh", args, { input: JSON.stringify(event) });
    expect(stderr).toBe("");
    return JSON.parse(stdout);
  };
  const prompt = `$(a) \`b\` $HOME \\ \nEND\n\u0081 界😀 ${"long ".repeat(50_000)}`;
  const cleared = { session_id: "new-id", prompt: "Read the approved plan at /a/approved-plan.md" };
  expect(await followUp(cleared)).toEqual({});
  put(join(world.env.HOME, ".local/state/plan-review/sessions/codex-known-id.json"), "{}");
  expect(await followUp({ session_id: "other-id", prompt })).toEqual({});
  expect(await followUp({ session_id: "known-id", prompt })).toEqual({ session_id: "known-id", prompt });
  expect(await followUp(cleared)).toEqual(cleared);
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

test("a hook whose Node or plan-review is gone names the cause, and exits with the code that blocks no prompt", async () => {
  const { world, read } = await withSettings("gemini");
  const [folder, bin] = [join(world.folder, "dist"), join(world.folder, "bin")];
  cpSync(`${ROOT}/dist`, folder, { recursive: true });
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  world.env.PATH = bin;
  await world.exec(process.execPath, [join(folder, "cli.mjs"), "setup", "gemini"]);
  put(join(world.env.HOME, ".local/state/plan-review/sessions/gemini-known-id.json"), "{}");
  const call = (event: string) =>
    world.exec("/bin/sh", ["-c", JSON.parse(read()).hooks[event][0].hooks[0].command], { input: '"known-id"' });
  for (const [gone, cause] of [
    [bin, "cannot find Node"],
    [folder, "dist/hook.sh"],
  ]) {
    rmSync(gone, { recursive: true });
    for (const event of ["BeforeTool", "BeforeAgent"])
      expect(await call(event)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
  }
});
