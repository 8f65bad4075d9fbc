import { readFile } from "node:fs/promises";
import { isAbsolute, join, posix } from "node:path";
import * as v from "valibot";
import type { FileChange } from "../core/file-changes.js";

/** The files in which a task runner keeps its recipes. */
const RECIPES: Readonly<Record<string, RegExp>> = {
  make: /^(GNUm|[Mm])akefile$/,
  just: /^\.?justfile$/i,
  task: /^Taskfile\.ya?ml$/,
  tox: /^tox\.ini$/,
  nox: /^noxfile\.py$/,
  rake: /^Rakefile$/,
  deno: /^deno\.jsonc?$/,
  pytest: /^pytest\.ini$/,
  vitest: /^vitest\.config\./,
  jest: /^jest\.config\./,
};
const PACKAGE_MANAGERS = new Set(["npm", "pnpm", "yarn", "bun"]);
const SHELLS = new Set(["sh", "bash", "zsh"]);
const INTERPRETERS = /^(?:node|tsx|bun|python3?|ruby|php)$/;
/** Other code that an interpreter runs is what the work is meant to change. */
const CHECKING_NAME = /^(?:run[-_])?(?:check|test|verify|validate|smoke)/;
const manifest = v.pipe(v.string(), v.parseJson(), v.object({ scripts: v.record(v.string(), v.string()) }));

type Scripts = ReadonlyMap<string, string>;

/** What the work changed of the scripts that a command runs. A result means less if its yardstick was altered. */
export async function changedScripts(command: string, changes: readonly FileChange[]): Promise<string[]> {
  const words = wordsOf(command);
  const folder = /^\(?cd ([\w./-]+) &&/.exec(command)?.[1] ?? ".";
  // A script that is new cannot have been weakened.
  const altered = changes.filter(({ kind }) => kind !== "added");
  // A tool looks for its scripts in the folders above and below, but not in a package beside its own.
  const inReach = altered.filter(({ path }) => !/^\.\.\/.*[^./]/.test(posix.relative(folder, posix.dirname(path))));
  const found: string[] = [];
  if (words.some((word) => PACKAGE_MANAGERS.has(word))) {
    for (const change of inReach) found.push(...(await changedEntries(words, change)));
    const scripts = await scriptsOf(folder, altered);
    for (const name of calledBy(words, scripts)) words.push("&&", ...wordsOf(scripts.get(name) ?? ""));
  }

  const programs = words.filter((word, at) => isProgram(word, words[at - 1])).map((word) => posix.join(folder, word));
  const recipes = words.flatMap((word) => (Object.hasOwn(RECIPES, word) ? (RECIPES[word] ?? []) : []));
  const files = [
    ...altered.filter(({ path }) => programs.includes(path)),
    ...inReach.filter(({ path }) => recipes.some((recipe) => recipe.test(posix.basename(path)))),
  ];
  return [...found, ...files.map(({ path }) => path)];
}

async function changedEntries(words: readonly string[], change: FileChange): Promise<string[]> {
  if (posix.basename(change.path) !== "package.json") return [];
  const texts = await change.read();
  if ("why" in texts) return [];
  const [before, after] = [scriptsIn(texts.before), scriptsIn(texts.after)];
  return [...new Set([...calledBy(words, before), ...calledBy(words, after)])]
    .filter((name) => before.get(name) !== after.get(name) && (before.has(name) || !words.includes(name)))
    .map((name) => `"${name}" in ${change.path}`);
}

/** The work may be in a linked worktree, so the folder is found from one of its files. */
async function scriptsOf(folder: string, changes: readonly FileChange[]): Promise<Scripts> {
  const { path, location } = changes.find((each) => each.location && !isAbsolute(each.path)) ?? {};
  if (!path || !location) return new Map();
  const file = join(location, posix.relative(path, folder), "package.json");
  return scriptsIn(await readFile(file, "utf8").catch(() => ""));
}

function isProgram(word: string, before = "&&"): boolean {
  if (INTERPRETERS.test(before)) return CHECKING_NAME.test(posix.basename(word));
  return word.startsWith("./") || before === "&&" || SHELLS.has(before);
}

function wordsOf(command: string): string[] {
  return command.match(/&&|[^\s;&|()"']+/g) ?? [];
}

function scriptsIn(text: string): Scripts {
  const parsed = v.safeParse(manifest, text);
  return new Map(Object.entries(parsed.success ? parsed.output.scripts : {}));
}

/** The scripts that these words name, those that npm runs around them, and those that they call in turn. */
function calledBy(words: readonly string[], scripts: Scripts): Set<string> {
  const named = (list: readonly string[]): string[] =>
    list.flatMap((word) => [word, `pre${word}`, `post${word}`]).filter((name) => scripts.has(name));
  const called = new Set(named(words));
  for (const name of called) {
    const inner = wordsOf(scripts.get(name) ?? "");
    if (inner.some((word) => PACKAGE_MANAGERS.has(word))) for (const each of named(inner)) called.add(each);
  }
  return called;
}
