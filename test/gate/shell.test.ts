import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { judgeCommand } from "../../src/gate/judge/judge.js";
import { ruleOnCommand } from "../../src/gate/policy.js";
import { RULE_ENTRIES } from "../../src/gate/shell/rules/index.js";

// Every command in this file and its fixtures is data for the judge. None is ever run.
interface Case {
  command: string;
  expect: "allow" | "block";
  kind?: string;
}

const FIXTURES = ["shell", "shell-more", "shell-everyday", "shell-unseen", "shell-scratch"];

function judgedCases(name: string) {
  const cases: Case[] = JSON.parse(readFileSync(new URL(`../fixtures/${name}.json`, import.meta.url), "utf8"));
  return cases.map((each) => ({ ...each, verdict: judgeCommand(each.command) }));
}

describe.each(FIXTURES)("the cases in %s.json", (name) => {
  const judged = judgedCases(name);

  it("lets the reads through", () => {
    expect(judged.filter((each) => each.expect === "allow" && each.verdict.kind !== "read-only")).toEqual([]);
  });

  it("judges nothing else read-only", () => {
    expect(judged.filter((each) => each.expect === "block" && each.verdict.kind === "read-only")).toEqual([]);
  });
});

it("tells writers, unknown commands, scratch work and fetches apart, in the cases that say which they are", () => {
  const labelled = FIXTURES.flatMap(judgedCases).filter(({ kind }) => kind);
  expect(new Set(labelled.map(({ kind }) => kind))).toEqual(new Set(["writes", "unknown", "scratch", "fetches"]));
  expect(labelled.filter(({ kind, verdict }) => kind !== verdict.kind)).toEqual([]);
});

it("without a sandbox, runs none of the blocked cases unasked", () => {
  const rules = { policy: "guarded", sandbox: "off", allowTools: [], allowCommands: [], webToolSources: [] } as const;
  const blocked = FIXTURES.flatMap(judgedCases).filter((each) => each.expect === "block");
  const rulings = blocked.map(({ verdict }) => ruleOnCommand(verdict, rules, undefined).kind);
  expect(new Set(rulings)).toEqual(new Set(["ask", "refuse"]));
});

describe("scratch work", () => {
  it.each([
    ["rm /tmp/a/other", "scratch"],
    ["cp a /tmp", "scratch"],
    ["rm /tmp/a/project/b", "writes"],
    ["rm -r /tmp/a", "writes"],
    ["cd /tmp/a && touch project/b", "writes"],
  ])("beside a workspace in the temp folder, %s is %s", (command, kind) => {
    expect(judgeCommand(command, [], { tempFolders: ["/tmp"], workspace: ["/tmp/a/project"] }).kind).toBe(kind);
  });

  it("is only in $TMPDIR where the sandbox cannot replace /tmp", () => {
    const area = { tempFolders: ["/private/var/scratch"], workspace: [] };
    const kinds = ["$TMPDIR/a", "/private/var/scratch/a", "/tmp/a"].map(
      (path) => judgeCommand(`touch ${path}`, [], area).kind,
    );
    expect(kinds).toEqual(["scratch", "scratch", "writes"]);
  });
});

describe("a refusal", () => {
  it.each([
    ["ls && echo hi > out.txt", "> out.txt", "writes to a file"],
    ["npm test; rm -rf 'a b' | cat", "rm -rf 'a b'", "deletes files"],
    ["echo `echo \\`rm a\\``", "rm a", "deletes files"],
    ["bash -c 'ls; mkdir a'", "mkdir a", "creates files"],
    ["PATH=. ls", "PATH=.", "sets PATH, which can change what runs"],
  ])("of %s names the part and the reason", (command, part, reason) => {
    expect(judgeCommand(command)).toMatchObject({ part, reason });
  });
});

describe("allowCommands", () => {
  it.each([
    ["npm test", "read-only"],
    ["npm  'test' -- --run 2>&1 | tail", "read-only"],
    ["CI=1 timeout 60 npm test", "read-only"],
    ["./check.sh src", "read-only"],
    ["git fetch origin", "read-only"],
    ["npm testing", "unknown"],
    ["npm $script", "unknown"],
    ["./npm test", "unknown"],
    ["NODE_OPTIONS=-r./x npm test", "unknown"],
    ["npm test && make", "unknown"],
    ["npm test > log", "writes"],
    ["npm test $(rm a)", "writes"],
    ["npm install", "writes"],
  ])("makes %s %s", (command, kind) => {
    expect(judgeCommand(command, ["npm test", " ./check.sh ", "git fetch", ""]).kind).toBe(kind);
  });
});

describe("awkward input", () => {
  it.each(["", "  \n", "# a comment"])("finds nothing to refuse in %j", (command) => {
    expect(judgeCommand(command).kind).toBe("read-only");
  });

  it.each([
    ["a megabyte", `echo ${"a".repeat(1 << 20)}`],
    ["nested substitutions", `${"echo $(".repeat(3000)}ls${")".repeat(3000)}`],
    ["nested subshells", `${"( ".repeat(5000)}ls${" )".repeat(5000)}`],
    ["nested defaults", `echo ${"${a:-".repeat(4000)}${"}".repeat(4000)}`],
    ["nested arithmetic", `echo ${"$((".repeat(5000)}`],
    ["stacked wrappers", `${"env ".repeat(7000)}ls`],
    ["stacked evals", `${"eval ".repeat(6000)}ls`],
    ["an open sed pattern", `sed '/${"[]]".repeat(9000)}'`],
    ["an open awk pattern", `awk '/${"[^]]".repeat(7000)}'`],
    ["a NUL", "ls\0"],
  ])("gives up on %s", (_name, command) => {
    expect(judgeCommand(command).kind).toBe("unknown");
  });
});

it("has one rule for each program", () => {
  const names = RULE_ENTRIES.map(([name]) => name);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
