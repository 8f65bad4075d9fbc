import type { Scope } from "../../core/scope.js";

export interface ChangedFile {
  readonly path: string;
  /** The path that a renamed file had. */
  readonly from?: string;
  /** Its contents after the change, or before it if it was deleted. Without them only its path is judged. */
  readonly text?: string;
  /** Git's attributes say so. */
  readonly isGenerated?: boolean;
}

interface Relation {
  readonly reason: string;
  readonly steps: readonly number[];
}

interface Subject {
  readonly path: string;
  readonly steps: readonly number[];
}

/** By a manifest's name or ending. */
const MANIFESTS = new Map(
  Object.entries({
    "package.json": "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb",
    "deno.json": "deno.lock",
    "Cargo.toml": "Cargo.lock",
    "go.mod": "go.sum go.work.sum",
    "pyproject.toml": "uv.lock poetry.lock pdm.lock",
    Pipfile: "Pipfile.lock",
    Gemfile: "Gemfile.lock",
    "composer.json": "composer.lock",
    "pubspec.yaml": "pubspec.lock",
    "mix.exs": "mix.lock",
    Podfile: "Podfile.lock",
    "Package.swift": "Package.resolved",
    "flake.nix": "flake.lock",
    "requirements.in": "requirements.txt",
    "Chart.yaml": "Chart.lock",
    ".csproj": "packages.lock.json",
    ".gradle": "gradle.lockfile",
    ".kts": "gradle.lockfile",
    ".tf": ".terraform.lock.hcl",
  }).map(([manifest, locks]) => [manifest, locks.split(" ")]),
);
const LOCK_FILES = new Set([...MANIFESTS.values()].flat());
const GENERATED_PATH =
  /(?:^|\/)_*generated_*\/|zz_generated|[._](?:pb|pb2|pb2_grpc|g|gen|generated|freezed|Designer)\.\w+$|\.tsbuildinfo$|(?:^|\/)next-env\.d\.ts$/;
const GENERATED_HEADER =
  /^\W*(?:.*@generated|.*\bgenerated\b.*\bdo not (?:edit|modify)|(?:this (?:file|code) (?:is|was|has been) |code )?(?:auto(?:matically)?[- ]?generated|generated (?:by|from|with)))/im;
const PLANNING_FOLDER = /(?:^|\/)(?:\.(?:cursor|claude|pi)\/plans|\.kiro\/specs|\.specify|openspec\/changes)\//;
const PLANNING_DOCUMENT = /^(?:plan|tasks|todo|progress|spec|research|design|requirements|data-model|quickstart)\.md$/i;
const TEST_FOLDER = /(?:^|[/.])(?:_*(?:tests?|snapshots)_*|testdata|specs?|e2e)\//i;
/** Such a folder stands in the one that it tests. */
const TEST_SUBFOLDERS = /(?:(?:__\w+__|testdata|snapshots)\/)+$/;
const TEST_AFFIX = /^test_|^tests?(?=\.)|[._-](?:tests?|spec|cy)(?=\.)|(?<=[a-z])(?:Tests?|Spec|IT)(?=\.)/;
/** Many folders have a file of such a name, so it goes by its folder's name. */
const COMMON_NAME = /^(?:index|mod|init|page|route|)$/;
const DEFINITION =
  /^(?:(?:export|default|pub|public|internal|final|abstract|async|data|sealed|static) )*(?:class|function|def|fn|func(?: \([^)]*\))?|interface|type|struct|enum|trait|const|object) (\w+)/gm;
const IMPORT = /(?:(?:from |require\(|import\()["'][^"'\n]*\/|^from [\w.]*\.)([\w-]+)(?:\.\w+)?["' ]/gm;

/** Tells how a changed file follows from planned work, if it does. `planned` are the changes that the plan names. */
export function relationsOf(
  scope: Scope,
  changes: readonly ChangedFile[],
  planned: readonly Subject[],
): (change: ChangedFile) => Relation | undefined {
  const ofSymbol = symbolRule(scope);
  const bySymbol = new Map(changes.map((change) => [change.path, ofSymbol(change)]));
  const subjects: Subject[] = [...planned, ...scope.files.filter(({ kind }) => kind === "file" || kind === "name")];
  for (const [path, relation] of bySymbol)
    if (relation && !isTest(path)) subjects.push({ path, steps: relation.steps });
  const rules: Rule[] = [
    planningRule(scope),
    lockRule(changes, planned),
    testRule(subjects),
    ({ path }) => bySymbol.get(path),
    generatedRule,
  ];
  return (change) => {
    for (const rule of rules) {
      const relation = rule(change);
      if (relation) return relation;
    }
    return undefined;
  };
}

type Rule = (change: ChangedFile) => Relation | undefined;

function planningRule({ planPath }: Scope): Rule {
  const home = planPath === undefined ? undefined : folderOf(planPath);
  return ({ path, from }) => {
    if (planPath !== undefined && (path === planPath || from === planPath))
      return { reason: "the plan itself", steps: [] };
    const isBeside = folderOf(path) === home && PLANNING_DOCUMENT.test(nameOf(path));
    const isInItsFolder = home !== undefined && /(?:^|\/)(?:specs|plans)\/[^/]+\/$/.test(home) && path.startsWith(home);
    return isBeside || isInItsFolder || PLANNING_FOLDER.test(path)
      ? { reason: "a planning document", steps: [] }
      : undefined;
  };
}

/** In a workspace, the lock file stands above the manifests. */
function lockRule(changes: readonly ChangedFile[], planned: readonly Subject[]): Rule {
  const locks = new Map<string, Relation>();
  for (const { path, steps = [] } of [...changes, ...planned] as (ChangedFile & Partial<Subject>)[]) {
    for (const lock of MANIFESTS.get(nameOf(path)) ?? MANIFESTS.get(path.slice(path.lastIndexOf("."))) ?? []) {
      const folders = path.split("/").map((_, count, parts) => [...parts.slice(0, count), lock].join("/"));
      for (const each of folders) locks.set(each, { reason: `lock file of ${path}`, steps });
    }
  }
  return ({ path }) => locks.get(path);
}

function testRule(subjects: readonly Subject[]): Rule {
  const byKey = new Map<string, Subject[]>();
  for (const subject of subjects) {
    // `.env` has no name before its ending, and would fit any test.
    if (nameOf(subject.path).startsWith(".")) continue;
    const key = keyOfFile(
      subject.path,
      nameOf(subject.path)
        .replace(TEST_AFFIX, "")
        .replace(/\.\w+$/, ""),
    );
    (byKey.get(key) ?? byKey.set(key, []).get(key))?.push(subject);
  }
  return ({ path, text = "" }) => {
    if (!isTest(path)) return undefined;
    const parts = nameOf(path).replace(TEST_AFFIX, "").split(".");
    // A test that stands beside its subject is not the test of a namesake elsewhere.
    const folder = folderOf(path).replace(TEST_SUBFOLDERS, "");
    const home = TEST_FOLDER.test(folder) || parts[0] === "" ? undefined : folder;
    const fits = (subject: Subject): boolean => !home || !subject.path.includes("/") || folderOf(subject.path) === home;
    let subject: Subject | undefined;
    // `user.service.spec.ts` is tried as `user.service`, and then as `user`.
    while (!subject && parts.pop() !== undefined) subject = byKey.get(keyOfFile(path, parts.join("")))?.find(fits);
    for (const [, module = ""] of text.matchAll(IMPORT)) subject ??= byKey.get(keyOf(module))?.[0];
    return (
      subject && { reason: `${path.includes("snap") ? "snapshot" : "test"} of ${subject.path}`, steps: subject.steps }
    );
  };
}

/** `SearchPanel` stands for `search-panel.tsx`, and for the file that defines it. A package stands for its folder. */
function symbolRule({ symbols }: Scope): Rule {
  const [files, packages] = [new Map<string, Relation>(), new Map<string, Relation>()];
  for (const { name, steps, isPackage } of symbols) {
    const add = (map: Map<string, Relation>, key: string, reason: string): unknown =>
      map.set(key, { reason, steps: [...new Set([...(map.get(key)?.steps ?? []), ...steps])] });
    if (isPackage) add(packages, keyOf(name), `in the package ${name}`);
    const parts = name.split(/[.:#]+/);
    for (const part of parts) if (part === name || /\p{Lu}/u.test(part)) add(files, keyOf(part), `file of ${part}`);
    // `billing.invoice` may be the module `billing/invoice.py`.
    if (parts.length > 1) add(files, keyOf(parts.slice(-2).join("/")), `file of ${name}`);
  }
  const inPackages = new Map<string, Relation | undefined>();
  const packageOf = (folder: string): Relation | undefined => {
    if (!inPackages.has(folder))
      inPackages.set(
        folder,
        folder
          .split("/")
          .map((each) => packages.get(keyOf(each)))
          .find(Boolean),
      );
    return inPackages.get(folder);
  };
  return ({ path, text }) => {
    if (symbols.length === 0) return undefined;
    const name = nameOf(path);
    const [stem = ""] = name.split(".", 1);
    const own =
      files.get(keyOfFile(path, name.replace(/\.\w+$/, ""))) ??
      files.get(keyOf(stem)) ??
      files.get(keyOf(`${path.split("/").at(-2)}/${stem}`));
    const found = own ?? packageOf(folderOf(path));
    if (found || !text) return found;
    return [...text.matchAll(DEFINITION)].flatMap(([, defined = ""]) => files.get(keyOf(defined)) ?? [])[0];
  };
}

function generatedRule({ path, text = "", isGenerated }: ChangedFile): Relation | undefined {
  // A lock file says that it is generated too, but it follows only from its manifest.
  const saysSo = (isGenerated || GENERATED_HEADER.test(text.slice(0, 400))) && !LOCK_FILES.has(nameOf(path));
  return saysSo || GENERATED_PATH.test(path) ? { reason: "generated", steps: [] } : undefined;
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
const isTest = (path: string): boolean => TEST_FOLDER.test(path) || TEST_AFFIX.test(nameOf(path));
const keyOf = (name: string): string => name.toLowerCase().replace(/[._-]/g, "");

function keyOfFile(path: string, stem: string): string {
  const key = keyOf(stem);
  return COMMON_NAME.test(key) ? keyOf(nameOf(folderOf(path).replace(/\/(?:__\w+__\/)*$/, ""))) || key : key;
}
