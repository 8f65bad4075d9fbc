import type { Scope } from "../../core/scope.js";
import type { Claim } from "./claims.js";
import type { Passage } from "./passages.js";
import { isFile, type Resolved } from "./resolve.js";
import { CHANGE, NOT, pattern } from "./vocabulary.js";

type Implied = NonNullable<Scope["implied"]>[number];

const SYMBOL = /^[@\p{L}_$][\p{L}\d_$./:#-]{1,80}$/u;
const asksFor = (thing: string): string => `(?<!${NOT}[^.]{0,30})(?:${CHANGE}|install)[^.,;]{0,30}\\b(?:${thing})\\b`;

/** Work that plans describe in words, with the files that it takes. */
const CHORES = [
  {
    reason: "the plan changes dependencies",
    words: pattern(
      `${asksFor("dependenc(?:y|ies)(?! inj)")}|\\b(?:npm|pnpm|yarn|bun|cargo|uv|poetry|bundle|composer|go) (?:add|install|i|remove|require|get) (?:-\\S+ )*[\\w@]`,
    ),
    files: "package.json Cargo.toml go.mod pyproject.toml requirements*.txt Gemfile composer.json pubspec.yaml",
  },
  { reason: "the plan asks for a migration", words: pattern(asksFor("migration")), files: "migrations/** migrate/**" },
  { reason: "the plan asks for docs", words: pattern(asksFor("docs|documentation")), files: "docs/** README.md" },
];

/**
 * What would explain a change outside the scope: the paths that the plan names besides, its symbols and packages, and
 * its chores. A package or a chore whose files it gives by path, in `named`, stands for no others.
 */
export function impliedBy(
  outside: readonly Resolved[],
  claims: readonly Claim[],
  passages: readonly Passage[],
  named: ReadonlySet<string>,
): Pick<Scope, "symbols" | "implied"> {
  const names = new Set([...named].map((path) => path.replace(/.*\//, "")));
  const symbols = new Map<string, Set<number>>();
  const implied = outside.flatMap(impliedByPath);
  const imply = (glob: string, reason: string, { node, steps }: Passage): void =>
    void implied.push({ kind: "pattern", path: `**/${glob}`, line: node.start, steps: [...steps], reason });

  for (const { path, passage, isPackage } of claims.filter((claim) => SYMBOL.test(claim.path))) {
    const name = path.replace(/^@[\w-]+\//, "");
    if ((isPackage || name !== path) && !names.has(name))
      for (const folder of [name, name.replaceAll("_", "-")]) imply(`${folder}/**`, `in the package ${name}`, passage);
    // A plain word such as `user` or `true` is a value as often as a name.
    if (!isPackage && !/\p{Lu}|\p{L}[._-]\p{L}/u.test(name)) continue;
    const steps = symbols.get(name) ?? new Set();
    for (const step of passage.steps) steps.add(step);
    symbols.set(name, steps);
  }
  for (const passage of passages.filter(({ part, checks }) => (part === "work" || part === "other") && !checks)) {
    const text = passage.code?.lines[0] ?? passage.text.replace(/`[^` ]*`|\S*\/\S*/g, "name");
    for (const { reason, words, files } of CHORES) {
      const globs = files.split(" ");
      if (!words.test(text) || globs.some((glob) => names.has(glob.replace("/**", "")))) continue;
      for (const glob of globs) imply(glob, reason, passage);
    }
  }
  return {
    symbols: [...symbols].map(([name, steps]) => ({ name, steps: [...steps] })),
    implied: [...new Map(implied.map((each) => [each.path + each.reason, each])).values()],
  };
}

function impliedByPath(claim: Resolved): Implied | [] {
  const { role, paths, passage } = claim;
  if (passage.part === "aside") return [];
  const entry = { ...paths, line: passage.node.start, steps: [...passage.steps] };
  if (role === "object" || role === "changed" || (role === "subject" && passage.checks === "tests"))
    return { ...entry, reason: "in the plan's words, but not in its list of files" };
  // What did not exist yet cannot be background.
  if (isFile(claim)) return { ...entry, isNew: true, reason: "new, and named in the plan" };
  return role === "cited" ? [] : { ...entry, isNew: true, reason: `new in ${paths.path}` };
}
