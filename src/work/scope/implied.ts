import type { Scope } from "../../core/scope.js";
import type { Claim } from "./claims.js";
import type { Passage } from "./passages.js";
import { isFile, type Resolved } from "./resolve.js";
import { CHANGE, NOT, pattern } from "./vocabulary.js";

type Implied = NonNullable<Scope["implied"]>[number];

const SYMBOL = /^[@\p{L}_$][\p{L}\d_$./:#-]{1,80}$/u;
const asksFor = (thing: string): string =>
  `(?<!${NOT}[^.]{0,30})(?:${CHANGE}|install|configure)[^.,;]{0,30}\\b(?:${thing})\\b`;

/** Work that plans describe in words, with the files that it takes. */
const CHORES = [
  {
    reason: "the plan changes dependencies",
    words: pattern(
      `${asksFor("dependenc(?:y|ies)(?! inj)")}|\\b(?:npm|pnpm|yarn|bun|cargo|uv|poetry|bundle|composer|go) (?:add|install|i|remove|require|get) (?:-\\S+ )*[\\w@]`,
    ),
    files: "package.json Cargo.toml go.mod pyproject.toml requirements*.txt Gemfile composer.json pubspec.yaml",
  },
  {
    reason: "the plan asks for a migration",
    words: pattern(`${asksFor("migrations?")}|^(?!.*${NOT}).*\\b(?:alembic|flyway|liquibase)\\b`),
    files: "migrations/** Migrations/** migration/** migrate/** alembic/versions/** drizzle/** db/schema.rb",
  },
  {
    reason: "the plan asks for translations",
    words: pattern(asksFor("translations?|i18n|locales?")),
    files: "locales/** locale/** i18n/** l10n/** translations/** messages/*.json",
  },
  {
    reason: "the plan changes CI",
    words: pattern(asksFor("ci|github actions?")),
    files: "workflows/*.yml .gitlab-ci.yml",
  },
  {
    reason: "the plan asks for docs",
    words: pattern(`${asksFor("docs|documentation")}|^(?:docs|documentation)(?: updates?)?$`),
    files: "docs/** README.md",
  },
];

interface Leftovers {
  /** The paths that the plan names outside its scope. */
  readonly outside: readonly Resolved[];
  readonly symbols: readonly Claim[];
  readonly passages: readonly Passage[];
  /** The paths in scope, and their folders. A package or a chore that has one of them stands for no others. */
  readonly named: ReadonlySet<string>;
  hasFile(passage: Passage): boolean;
}

/** What would explain a change outside the scope: other paths, symbols and packages, and chores. */
export function impliedBy(leftovers: Leftovers): Pick<Scope, "symbols" | "implied"> {
  const { outside, passages, named, hasFile } = leftovers;
  const names = new Set([...named].map((path) => path.replace(/.*\//, "")));
  const symbols = new Map<string, { steps: Set<number>; isChanged: boolean }>();
  const implied = outside.flatMap(impliedByPath);
  const imply = (glob: string, reason: string, { node, steps }: Passage): void =>
    void implied.push({ kind: "pattern", path: `**/${glob}`, line: node.start, steps: [...steps], reason });

  for (const { path, passage, role, isPackage } of leftovers.symbols.filter((claim) => SYMBOL.test(claim.path))) {
    const name = path.replace(/^@[\w-]+\//, "");
    if ((isPackage || name !== path) && !names.has(name))
      for (const folder of [name, name.replaceAll("_", "-")]) imply(`${folder}/**`, `in the package ${name}`, passage);
    // A plain word such as `user` or `true` is a value as often as a name.
    if (!isPackage && !/\p{Lu}|\p{L}[._-]\p{L}/u.test(name)) continue;
    const symbol = symbols.get(name) ?? { steps: new Set(), isChanged: false };
    for (const step of passage.steps) symbol.steps.add(step);
    // Where the work has its file, most of its symbols are what that file uses.
    symbol.isChanged ||= role === "object" || role === "changed" || !hasFile(passage);
    symbols.set(name, symbol);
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
    symbols: [...symbols].map(([name, each]) => ({
      name,
      steps: [...each.steps],
      ...(!each.isChanged && { isNew: true }),
    })),
    implied: [...new Map(implied.map((each) => [each.path + each.reason, each])).values()],
  };
}

function impliedByPath(claim: Resolved): Implied | [] {
  const { role, paths, passage } = claim;
  if (passage.part === "aside") return [];
  const entry = { ...paths, line: passage.node.start, steps: [...passage.steps] };
  const isEntryOfStep = passage.part === "work" && passage.node.entry && /^[*`[]/.test(passage.text);
  if (role === "object" || role === "changed" || (role === "subject" && (passage.checks === "tests" || isEntryOfStep)))
    return { ...entry, reason: "in the plan's words, but not in its list of files" };
  // What did not exist yet cannot be background.
  if (isFile(claim)) return { ...entry, isNew: true, reason: "new, and named in the plan" };
  return role === "cited" ? [] : { ...entry, isNew: true, reason: `new in ${paths.path}` };
}
