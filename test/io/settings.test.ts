import { lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addToSetting, loadSettings } from "../../src/io/settings.js";
import { keyProblems } from "../../src/review/kit/keymap.js";
import { worldFor } from "../support/on-hosts.js";

async function load(content?: string | Buffer) {
  const { agentDir } = await worldFor();
  if (content !== undefined) writeFileSync(join(agentDir, "plan-review.json"), content);
  return loadSettings(agentDir, keyProblems);
}

test.each([undefined, "", '{"$schema": "x"}'])("%j gives the defaults", async (content) => {
  expect(await load(content)).toMatchObject({
    problems: [],
    values: { policy: "guarded", maxPlanBytes: 65536, planDir: ".pi/plans" },
  });
});

test("a BOM and CRLF change nothing", async () => {
  expect(await load('\uFEFF{\r\n"planDir": "计划"\r\n}\r\n')).toMatchObject({
    problems: [],
    values: { planDir: "计划" },
  });
});

test.each([
  ["policy", "Open", "strict"],
  ["policy", null, "strict"],
  ["sandbox", false, "require"],
  ["allowCommands", ["npm test", " "], []],
  ["allowTools", "subagent", []],
  ["maxPlanBytes", 2 ** 20 + 1, 65536],
  ["planModel", "sonnet", "inherit"],
  ["shortcut", "p", "ctrl+alt+p"],
])("a bad %s of %j is named and becomes %j, while the rest apply", async (key, bad, fallback) => {
  const { values, problems, path } = await load(JSON.stringify({ [key]: bad, autoReview: false }));
  expect(values).toMatchObject({ [key]: fallback, autoReview: false });
  expect(problems).toEqual([expect.stringContaining(`${path}: "${key}"`)]);
});

test.each(["{", "[]", "null", Buffer.from('\uFEFF{"policy":"open"}', "utf16le")])(
  "the unreadable file %j gives the strictest gate",
  async (content) => {
    expect(await load(content)).toMatchObject({
      values: { policy: "strict", sandbox: "require" },
      problems: [expect.stringContaining("cannot be used")],
    });
  },
);

test("unknown settings, commands and keys, and the approval keys, are named", async () => {
  const { problems } = await load(
    '{"polcy": 1, "keys": {"nope": "a", "edit": "hyper+e", "next": "y", "submit": "s", "diff": ["D", "F2"]}}',
  );
  expect(problems.map((problem) => problem.split(": ")[1])).toEqual([
    '"polcy" is not a setting.',
    '"keys.nope" is not a command.',
    '"keys.edit" names an unknown key.',
    '"keys.next" cannot be changed.',
    '"keys.submit" needs a key that types nothing.',
  ]);
});

test("saving an entry writes through a link, and leaves a broken file alone", async () => {
  const { path } = await load();
  writeFileSync(`${path}.real`, '{"future": 1}');
  symlinkSync(`${path}.real`, path);
  addToSetting(path, "allowTools", "x");
  expect([lstatSync(path).isSymbolicLink(), JSON.parse(readFileSync(path, "utf8"))]).toEqual([
    true,
    { future: 1, allowTools: ["x"] },
  ]);
  writeFileSync(path, "{ broken");
  expect(() => addToSetting(path, "allowTools", "y")).toThrow("Cannot save");
  expect(readFileSync(path, "utf8")).toBe("{ broken");
});
