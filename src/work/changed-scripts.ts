import { posix } from "node:path";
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
  const found: string[] = [];
  const usesScripts = words.some((word) => PACKAGE_MANAGERS.has(word));
  // A tool looks for its scripts in the folders above and below, but not in a package beside its own.
  const isInReach = (path: string): boolean => !/^\.\.\/.*[^./]/.test(posix.relative(folder, posix.dirname(path)));
  for (const change of altered.filter(
    ({ path }) => usesScripts && posix.basename(path) === "package.json" && isInReach(path),
  )) {
    const texts = await change.read();
    if ("why" in texts) continue;
    const [before, after] = [scriptsIn(texts.before), scriptsIn(texts.after)];
    for (const name of new Set([...calledBy(words, before), ...calledBy(words, after)])) {
      const isNewTarget = !before.has(name) && words.includes(name);
      if (!isNewTarget && before.get(name) !== after.get(name)) found.push(`"${name}" in ${change.path}`);
    }
  }

  const isProgram = (word: string, before = "&&"): boolean =>
    word.startsWith("./") ||
    before === "&&" ||
    SHELLS.has(before) ||
    (INTERPRETERS.test(before) && CHECKING_NAME.test(posix.basename(word)));
  const programs = new Set(
    words.filter((word, index) => isProgram(word, words[index - 1])).map((word) => posix.join(folder, word)),
  );
  const recipes = words.flatMap((word) => (Object.hasOwn(RECIPES, word) ? (RECIPES[word] ?? []) : []));
  const isRun = (path: string): boolean =>
    programs.has(path) || (isInReach(path) && recipes.some((recipe) => recipe.test(posix.basename(path))));
  return [...found, ...altered.map(({ path }) => path).filter(isRun)];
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
