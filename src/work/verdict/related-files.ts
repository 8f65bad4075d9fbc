import type { FileChange } from "../../core/file-changes.js";
import type { Scope } from "../../core/scope.js";
import { stemsOf } from "../scope/described.js";
import { foldersOf, indexOf } from "../scope/path-index.js";

export interface ChangedFile {
  readonly path: string;
  /** The path that a renamed file had. */
  readonly from?: string;
  /** Its contents after the change, or before it if it was deleted. Without them only its path is judged. */
  readonly text?: string;
  readonly kind?: FileChange["kind"];
  /** Git's attributes say so. */
  readonly isGenerated?: boolean;
}

interface Relation {
  readonly reason: string;
  readonly steps: readonly number[];
}

/** These reasons hold whatever the plan names. */
export const INCIDENTAL = { plan: "the plan itself", document: "a planning document", generated: "generated" };

interface Subject {
  readonly path: string;
  readonly steps: readonly number[];
}

/** Each lock file, with the names of its manifests. */
const LOCKS: readonly (readonly [RegExp, RegExp])[] = [
  [
    /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|(?:yarn|bun|deno)\.lockb?)$/,
    /^(?:package|deno)\.json/,
  ],
  [/^go(?:\.work)?\.sum$/, /^go\.(?:mod|work)$/],
  [/^(?:uv|poetry|pdm|pixi)\.lock$|^requirements\.txt$/, /^(?:pyproject|pixi)\.toml$|^requirements\.in$/],
  [/^Gemfile\.lock$/, /^Gemfile$|\.gemspec$/],
  [/^packages\.lock\.json$/, /\.[cf]sproj$/],
  [/^gradle\.lockfile$/, /\.(?:gradle|kts)$/],
  [/^\.terraform\.lock\.hcl$/, /\.tf$/],
];
/** Any other, such as `Cargo.lock`, has the name of its manifest. */
const OTHER_LOCK = /\.(?:lock|resolved)$/;
const GENERATED_PATH =
  /(?:^|\/)_*generated_*\/|zz_generated|[._](?:pb|pb2|pb2_grpc|g|gen|generated|freezed|Designer)\.\w+$|\.tsbuildinfo$|(?:^|\/)next-env\.d\.ts$/;
const GENERATED_HEADER =
  /^\W*(?:.*@generated|.*\bgenerated\b.*\bdo not (?:edit|modify)|(?:this (?:file|code) (?:is|was|has been) |code )?(?:auto(?:matically)?[- ]?generated(?! (?!by|from|with|file|code|do not)\w)|generated (?:by|from|with)))/im;
const PLANNING_FOLDER =
  /(?:^|\/)(?:(?:\.[a-z]+|superpowers|thoughts\/shared)\/(?:plans|specs)|\.specify|\.planning|_bmad-output|openspec\/changes)\//;
const PLANNING_DOCUMENT = /^(?:plan|tasks|todo|progress|spec|research|design|requirements|data-model|quickstart)\.md$/i;
const TEST_FOLDER = /(?:^|(?<=\/))(?:[^/]*[.-])?(?:_*(?:tests?|snapshots|mocks)_*|testdata|specs?|e2e)\//i;
const TEST_AFFIX = /^test_|^tests?(?=\.)|[._-](?:tests?|spec|cy)(?=\.)|(?<=[a-z])(?:Tests?|Spec|IT)(?=\.)/;
/** Many folders have a file of such a name, so it goes by its folder's name. */
const COMMON_NAME = /^(?:index|mod|init|page|route|)$/;
/** Such a file only lists its folder's modules. */
const BARREL = /^(?:index\.[cm]?[jt]sx?|(?:mod|lib)\.rs|__init__\.py)$/;
const DEFINITION =
  /^(?:(?:export|default|pub|public|internal|final|abstract|async|data|sealed|static) )*(?:class|function|def|fn|func(?: \([^)]*\))?|interface|type|struct|enum|trait|const|object) (\w+)/gm;
const IMPORT = /(?:(?:from |require\(|import\()["'][^"'\n]*\/|^from [\w.]*\.)([\w-]+)(?:\.\w+)?["' ]/gm;

/** Tells how a changed file follows from planned work, if it does. `planned` are the changes that the plan names. */
export function relationsOf(
  scope: Scope,
  changes: readonly ChangedFile[],
  planned: readonly Subject[],
): (change: ChangedFile) => Relation | undefined {
  const [implied, ofSymbol, ofWords] = [indexOf(scope.implied ?? []), symbolRule(scope), wordsRule(scope)];
  const inWords = new Map<string, Relation>();
  for (const change of changes) {
    const entries = implied(change.path);
    // The plan knows the path of a file that it cites, and would have given it for a change.
    const isCited = entries.some(({ kind }) => kind === "file");
    const found = entries.find(fits(change)) ?? ofSymbol(change) ?? (isCited ? undefined : ofWords(change));
    if (found) inWords.set(change.path, { reason: found.reason, steps: found.steps });
  }
  const subjects: Subject[] = [...planned, ...scope.files.filter(({ kind }) => kind === "file" || kind === "name")];
  for (const [path, { steps }] of inWords) if (!isTest(path)) subjects.push({ path, steps });
  const [ofPlan, ofLock, ofTest] = [planningRule(scope), lockRule([...planned, ...changes]), testRule(subjects)];
  const added = new Set(changes.flatMap(({ path, kind }) => (kind === "added" ? path : [])));
  const ofBarrel = barrelRule(subjects.filter(({ path }) => added.has(path)));
  const inPlan: Rule = ({ path }) => inWords.get(path);
  const rules = [ofPlan, ofLock, ofTest, inPlan, ofBarrel, generatedRule];
  return (change) => rules.reduce<Relation | undefined>((found, rule) => found ?? rule(change), undefined);
}

/** What the plan only mentions explains an added file, since that cannot have been background. */
function fits({ kind }: ChangedFile): (entry: { isNew?: true }) => boolean {
  return ({ isNew }) => !isNew || kind === "added";
}

type Rule = (change: ChangedFile) => Relation | undefined;

function planningRule({ planPath }: Scope): Rule {
  const home = planPath === undefined ? undefined : folderOf(planPath);
  return ({ path, from }) => {
    if (planPath !== undefined && (path === planPath || from === planPath))
      return { reason: INCIDENTAL.plan, steps: [] };
    const isBeside = folderOf(path) === home && PLANNING_DOCUMENT.test(nameOf(path));
    const isInItsFolder = home !== undefined && /(?:^|\/)(?:specs|plans)\/[^/]+\/$/.test(home) && path.startsWith(home);
    return isBeside || isInItsFolder || PLANNING_FOLDER.test(path)
      ? { reason: INCIDENTAL.document, steps: [] }
      : undefined;
  };
}

/** In a workspace, the lock file stands above the manifests. */
function lockRule(changes: readonly { path: string; steps?: readonly number[] }[]): Rule {
  const under = new Map<string, (typeof changes)[number][]>();
  for (const change of changes.filter(({ path }) => !isLock(path)))
    for (const folder of foldersOf(`/${change.path}`))
      if (!under.get(folder)?.push(change)) under.set(folder, [change]);
  return ({ path }) => {
    const lock = nameOf(path);
    const manifest = LOCKS.find(([form]) => form.test(lock))?.[1];
    if (!manifest && !OTHER_LOCK.test(lock)) return undefined;
    const isManifest = (name: string): boolean => manifest?.test(name) ?? stemOf(name) === stemOf(lock);
    const found = under.get(`/${folderOf(path)}`.slice(0, -1))?.find((each) => isManifest(nameOf(each.path)));
    return found && { reason: `lock file of ${found.path}`, steps: found.steps ?? [] };
  };
}

function testRule(subjects: readonly Subject[]): Rule {
  // A test is of a file beside it, or of one under the folder that holds its folder of tests.
  const byKey = new Map<string, Subject>();
  for (const subject of subjects.toReversed()) {
    const key = keyOfFile(subject.path, stemOf(nameOf(subject.path).replace(TEST_AFFIX, "")));
    // `.env` has no name before its ending, and would fit any test.
    if (nameOf(subject.path).startsWith(".")) continue;
    for (const folder of foldersOf(`/${subject.path}`)) byKey.set(`${folder}/** ${key}`, subject);
    byKey.set(subject.path.includes("/") ? `/${folderOf(subject.path)} ${key}` : key, subject);
  }
  return ({ path, kind, text = "" }) => {
    if (!isTest(path)) return undefined;
    const at = path.search(TEST_FOLDER);
    const home = at === -1 ? `/${folderOf(path)}` : `/${path.slice(0, at)}**`;
    // Playwright names a folder of snapshots after the test.
    const name = nameOf(path.replace(/(?<=\.\w+)-snapshots\/.*/, "")).replace(TEST_AFFIX, "");
    // `user.service.spec.ts` is tried as `user.service`, and then as `user`. Rust's `app__user__tests__a.snap` too.
    const parts = name.replace(/^.*__(\w+?)__tests__.*(?=\.)/, "$1").split(".");
    const keys = parts.slice(1).map((_, cut) => keyOfFile(path, parts.slice(0, -1 - cut).join("")));
    const own = keys
      .flatMap((key) => byKey.get(`${parts[0] ? home : "/**"} ${key}`) ?? byKey.get(key) ?? [])
      .find((subject) => !isOtherRailsLayer(path, subject.path));
    // A test that imports its own subject only uses the other files.
    const imports = [...text.matchAll(IMPORT)].map(([, module = ""]) => keyOf(module));
    const used = kind === "added" ? [...imports, ...(text.match(/\w{6,}/g) ?? []).map(keyOf)] : imports;
    const others = imports.some((key) => keys.includes(key)) ? [] : used;
    const subject = own ?? others.flatMap((key) => byKey.get(`/** ${key}`) ?? [])[0];
    const what = path.includes("snap") ? "snapshot" : "test";
    return subject && { reason: `${what} of ${subject.path}`, steps: subject.steps };
  };
}

/** Rails mirrors `app/` in its tests, and has a `user.rb` in several of its folders. */
function isOtherRailsLayer(test: string, subject: string): boolean {
  const [, folder] = /(?:spec|test)\/(?!requests|system|features|integration|unit)(.+\/).*\.rb$/.exec(test) ?? [];
  return folder !== undefined && /(?:^|\/)app\//.test(subject) && !folderOf(subject).endsWith(`/${folder}`);
}

function barrelRule(added: readonly Subject[]): Rule {
  return ({ path, text = "" }) => {
    if (!BARREL.test(nameOf(path))) return undefined;
    const [folder, words] = [folderOf(path), new Set(text.match(/[\w-]+/g))];
    const isListed = (inside: string): boolean => words.has(stemOf(inside.replace(/\/.*/, "")));
    const module = added.find((each) => each.path.startsWith(folder) && isListed(each.path.slice(folder.length)));
    return module && { reason: `lists the new ${module.path}`, steps: module.steps };
  };
}

/** `SearchPanel` stands for `search-panel.tsx`, and for the file that defines it, unless the plan gives its path. */
function symbolRule({ symbols, files }: Scope): Rule {
  const byKey = new Map<string, Relation & { isNew?: true }>();
  // Of two that share a key, the one that the plan changes comes last, and stays.
  for (const { name, steps, isNew } of symbols.toSorted((a, b) => Number(!a.isNew) - Number(!b.isNew))) {
    const parts = name.split(/[.:#]+/);
    // Many files define a `Run`, and `job.Run` is only one of them.
    const telling = parts.filter((part, at) => part === name || (at === 0 ? /\p{Lu}/u : /\p{Ll}\p{Lu}/u).test(part));
    for (const part of telling) byKey.set(keyOf(part), { reason: `file of ${part}`, steps, isNew });
    // `billing.invoice` may be the module `billing/invoice.py`.
    if (parts.length > 1) byKey.set(keyOf(parts.slice(-2).join("/")), { reason: `file of ${name}`, steps, isNew });
  }
  const given = new Map(files.map(({ path }) => [keyOfFile(path, stemOf(nameOf(path))), folderOf(path)]));
  return (change) => {
    const { path, text = "" } = change;
    const [stem = ""] = nameOf(path).split(".", 1);
    const names = [stem, ...[...text.matchAll(DEFINITION)].map(([, name = ""]) => name)];
    const folder = nameOf(folderOf(path).slice(0, -1));
    return [keyOfFile(path, stemOf(nameOf(path))), ...names, ...names.map((name) => `${folder}/${name}`)]
      .map(keyOf)
      .filter((key) => (given.get(key) ?? folderOf(path)) === folderOf(path))
      .flatMap((key) => byKey.get(key) ?? [])
      .find(fits(change));
  };
}

/** "Add a retry policy" stands for `retry-policy.ts`. The model chooses a new file's name, so most of that is enough. */
function wordsRule({ described = [] }: Scope): Rule {
  const all = described.map(({ words, steps }) => ({ words: new Set(words.split(" ")), steps }));
  return ({ path, kind }) => {
    const stem = stemOf(nameOf(path));
    // A route's parameter, such as `[id]`, is no part of its name.
    const folder = nameOf(folderOf(path).replace(/(?:\/\[[^/]*)*\/$/, ""));
    const stems = stemsOf(COMMON_NAME.test(keyOf(stem)) ? folder : stem);
    const needed = kind === "added" ? Math.floor(stems.length / 2) + 1 : Math.max(1, stems.length);
    const found = all.find(({ words }) => stems.filter((each) => words.has(each)).length >= needed);
    return found && { reason: "its name is in the plan's words", steps: found.steps };
  };
}

function generatedRule({ path, text = "", isGenerated }: ChangedFile): Relation | undefined {
  // A lock file says that it is generated too, but it follows only from its manifest.
  const saysSo = (isGenerated || GENERATED_HEADER.test(text.slice(0, 400))) && !isLock(path);
  return saysSo || GENERATED_PATH.test(path) ? { reason: INCIDENTAL.generated, steps: [] } : undefined;
}

const isLock = (path: string): boolean => OTHER_LOCK.test(path) || LOCKS.some(([form]) => form.test(nameOf(path)));
const stemOf = (name: string): string => name.replace(/\.\w+$/, "");
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
const isTest = (path: string): boolean => TEST_FOLDER.test(path) || TEST_AFFIX.test(nameOf(path));
const keyOf = (name: string): string => name.toLowerCase().replace(/[._-]/g, "");

function keyOfFile(path: string, stem: string): string {
  const key = keyOf(stem);
  return COMMON_NAME.test(key) ? keyOf(nameOf(folderOf(path).replace(/\/(?:__\w+__\/)*$/, ""))) || key : key;
}
