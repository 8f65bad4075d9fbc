import type { Scope, ScopeFile, ScopePaths } from "../../core/scope.js";
import type { Claim } from "./claims.js";
import { foldersOf } from "./path-index.js";
import { type Resolved, resolve, type Surroundings } from "./resolve.js";

type Strength = "promised" | "allowed" | undefined;

/** The running program may be what makes such a file, so only the plan's plain word promises it. */
const DATA_FILE =
  /\.(?:jsonl?|ya?ml|toml|ini|txt|xml|html|lock|log|csv|db|sqlite|env|conf|cfg)$|(?:^|\/)\.[^/]+$|^(?:dist|build|out|tmp)\//;
const SYMBOL = /^[@\p{L}_$][\p{L}\d_$./:#-]{1,80}$/u;

/** Weighs all that a plan says of its files. `stepsAreInBody` is false where they are only in the front matter. */
export function filesOf(
  claims: readonly Claim[],
  stepsAreInBody: boolean,
  around: Surroundings,
): Pick<Scope, "files" | "ruledOut" | "symbols"> {
  const { resolved, others } = resolve(
    claims.filter(({ role }) => role !== "cited"),
    around,
  );

  // Steps that name no file leave that to the sections around them.
  const hasSteps = stepsAreInBody && resolved.some(({ passage }) => passage.steps.length > 0);
  // A list of the new files alone leaves the changed ones to the steps.
  const listed = resolved.filter(({ isListed, passage }) => isListed && passage.part === "list" && !passage.isNew);
  const stepsWithLists = new Set(listed.flatMap(({ passage }) => passage.steps));
  const listedPaths = new Set(resolved.flatMap(({ isListed, paths }) => (isListed ? paths.path : [])));
  const uncertain = new Set(
    resolved.flatMap(({ isListed, role, paths }) => (isListed && role === "mayChange" ? paths.path : [])),
  );
  const strengthOf = (claim: Resolved): Strength => {
    const { isListed, isSubject, isNew, isEvery, role, passage, paths } = claim;
    const alone = strengthAlone(claim, hasSteps);
    // A step that only names a file does not outweigh a list that calls its change uncertain.
    const strength = alone && role === "named" && uncertain.has(paths.path) ? "allowed" : alone;
    // One list for the whole plan often leaves the tests to their own section.
    const isTest = passage.checks === "tests" && passage.part === "other" && /test|spec/i.test(paths.path);
    const isLeftToTests = listed.length > 0 && stepsWithLists.size === 0 && !listedPaths.has(paths.path);
    if (isTest && isLeftToTests && role !== "ruledOut" && (claim.isAbsent || isSubject)) return "allowed";
    if (listed.length === 0 || isListed || !strength) return strength;
    if (passage.steps.some((step) => stepsWithLists.has(step))) return undefined;
    // The steps still say when a listed file changes.
    if (listedPaths.has(paths.path)) return strength;
    // To call a file "not in the plan" when a step says "update `a.ts`" would be untrue.
    return (isSubject || isNew || isEvery) && role === "changed" && passage.part !== "background"
      ? "allowed"
      : undefined;
  };

  const counted = resolved.filter(strengthOf);
  const holders = new Set(counted.flatMap(({ paths }) => foldersOf(paths.path)));
  // In "the server (`api/`): change `api/a.ts`", the folder only says where.
  const isOnlyPlace = ({ paths, isListed, isEvery, isSubject, role, passage }: Resolved): boolean => {
    const isMeantWhole =
      isListed || isEvery || (isSubject && role === "changed" && passage.node.content.kind !== "heading");
    return paths.kind === "folder" && holders.has(paths.path) && !isMeantWhole;
  };
  const named = new Set([...holders, ...counted.map(({ paths }) => paths.path)]);
  // A section on what is left out also names the files of which only a part is, and a word such as
  // `config` may name a folder only by chance.
  const ruledOut = resolved.filter(
    ({ role, isSubject, path, paths }) =>
      role === "ruledOut" && ((isSubject && (paths.kind !== "folder" || path.includes("/"))) || !named.has(paths.path)),
  );
  // Steps that list their files leave nothing to guess.
  const onSymbols = others.filter(
    (claim) => (stepsWithLists.size === 0 || claim.isListed) && strengthAlone(claim, hasSteps),
  );
  return {
    files: merged(
      counted.filter((claim) => !isOnlyPlace(claim)),
      strengthOf,
    ),
    ruledOut: [...new Map(ruledOut.map((claim) => [claim.paths.path, entryOf(claim)])).values()],
    symbols: symbolsOf(onSymbols, new Set([...holders].map((folder) => folder.replace(/.*\//, "")))),
  };
}

/** How far one claim counts in a plan that has no list of files. */
function strengthAlone(claim: Claim & Partial<Resolved>, hasSteps: boolean): Strength {
  const { role, passage, isListed, isSubject, isNew, isAbsent, paths } = claim;
  if (role === "ruledOut" || passage.part === "aside") return undefined;
  // A file that does not exist yet cannot be background.
  if (claim.isInPassing && paths && !isAbsent) return undefined;
  const isChange = role === "changed";
  if (passage.part === "background") return isChange && isSubject ? "allowed" : undefined;
  const isWork = isListed || (passage.part === "work" && (!passage.checks || passage.checks === "tests"));
  if (!isWork && !isChange) return !passage.checks && (isSubject || !hasSteps) ? "allowed" : undefined;

  if (role === "mayChange" || passage.isOptional) return "allowed";
  if (isListed) return isChange ? "promised" : "allowed";
  if (paths?.kind === "folder" || paths?.kind === "pattern") return "allowed";
  const mayBeOutput = DATA_FILE.test(claim.path) && !(isSubject && (isNew || isChange));
  if (isAbsent && (claim.certainty !== "sure" || mayBeOutput)) return "allowed";
  return isWork || isSubject || !hasSteps ? "promised" : "allowed";
}

const entryOf = ({ paths, passage }: Resolved): ScopePaths => ({ ...paths, line: passage.node.start });

function merged(claims: readonly Resolved[], strengthOf: (claim: Resolved) => Strength): ScopeFile[] {
  return groupsOf(claims, ({ paths }) => `${paths.kind} ${paths.path}`).map((group) => {
    const promises = group.filter((claim) => strengthOf(claim) === "promised");
    return {
      ...entryOf(group[0]),
      steps: ascending(group.flatMap(({ passage }) => passage.steps)),
      // What a whole phase promises is due with its last step.
      ...(promises.length > 0 && { promisedBy: ascending(promises.flatMap(({ passage }) => passage.steps.slice(-1))) }),
      ...(group.some(({ isNew, isAbsent }) => isNew && isAbsent) && { isNew: true }),
    };
  });
}

/** A package in which the plan names files, as `narrowed` says, does not stand for all of its folder. */
function symbolsOf(claims: readonly Claim[], narrowed: ReadonlySet<string>): Scope["symbols"] {
  return groupsOf(claims, ({ path }) => path).flatMap((group) => {
    const [{ path }] = group;
    const name = path.replace(/^@[\w-]+\//, "");
    const isPackage = (name !== path || group.some((claim) => claim.isPackage)) && !narrowed.has(name);
    // A plain word such as `user` or `true` is a value as often as a name.
    if (!SYMBOL.test(path) || !(isPackage || /\p{Lu}|\p{L}[._-]\p{L}/u.test(name))) return [];
    return { name, steps: ascending(group.flatMap(({ passage }) => passage.steps)), ...(isPackage && { isPackage }) };
  });
}

function groupsOf<T>(items: readonly T[], keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

const ascending = (numbers: readonly number[]): number[] => [...new Set(numbers)].sort((a, b) => a - b);
