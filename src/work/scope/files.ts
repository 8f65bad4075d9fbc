import type { Scope, ScopeFile, ScopePaths } from "../../core/scope.js";
import type { Location } from "../../core/workspace.js";
import type { Claim } from "./claims.js";
import { endsOf, foldersOf } from "./path-index.js";

/** What the workspace has under the plan's names, and the files that the work has already deleted or renamed. */
export interface Surroundings {
  readonly locations?: ReadonlyMap<string, Location>;
  readonly gone?: readonly string[];
}

type Paths = Omit<ScopePaths, "line">;
type Resolved = Claim & { readonly paths: Paths; readonly isAbsent: boolean };

/** The running program may be what makes such a file, so only the plan's plain word promises it. */
const DATA_FILE =
  /\.(?:json|jsonl|ya?ml|toml|ini|txt|xml|html|lock|log|csv|db|sqlite|env|conf|cfg)$|(?:^|\/)\.[^/]+$|^(?:dist|build|out|tmp)\//;
const SYMBOL = /^[@\p{L}_$][\p{L}\d_$./:#-]{2,80}$/u;

/** A tree may start at the project's name, and a full path at a checkout on another machine. */
export function shorterNames({ path, isInTree }: Claim): string[] {
  if (isInTree) return endsOf(path).slice(1, 2).filter(Boolean);
  return /^\/(?!(?:etc|usr|var|tmp)\/)/.test(path) ? endsOf(path).filter((end) => /^[^/]+\/./.test(end)) : [];
}

/** Weighs all that a plan says of its files. `hasSteps` says whether its body has steps, which then hold the work. */
export function filesOf(
  claims: readonly Claim[],
  hasSteps: boolean,
  around: Surroundings,
): Pick<Scope, "files" | "ruledOut" | "symbols"> {
  const lookUp = resolver(around);
  const found = claims.map((claim) => ({ claim, resolved: claim.role === "cited" ? undefined : lookUp(claim) }));
  const resolved = withLongForms(found.flatMap((each) => each.resolved ?? []));

  // A list of the new files alone leaves the changed ones to the steps.
  const lists = resolved.filter(({ isListed, passage }) => isListed && passage.part === "list" && !passage.isNew);
  const listedSteps = new Set(lists.flatMap(({ passage }) => passage.steps));
  const listed = new Set(resolved.filter(({ isListed }) => isListed).map(({ paths }) => paths.path));
  const strengthOf = (claim: Resolved): Strength => {
    const strength = strengthAlone(claim, hasSteps);
    if (lists.length === 0 || claim.isListed || !strength) return strength;
    if (claim.passage.steps.some((step) => listedSteps.has(step))) return undefined;
    // The steps still say when a listed file changes. To call "update `a.ts`" not in the plan would be untrue.
    if (listed.has(claim.paths.path)) return strength;
    return claim.isSubject && claim.role === "changed" && claim.passage.part !== "background" ? "allowed" : undefined;
  };

  const counted = resolved.filter((claim) => claim.role !== "ruledOut" && strengthOf(claim));
  const holders = new Set(counted.flatMap(({ paths }) => foldersOf(paths.path)));
  const named = new Set(counted.map(({ paths }) => paths.path));
  // A section on what is left out also names the files in which only a part is.
  const ruledOut = resolved.filter(
    ({ role, isSubject, paths }) =>
      role === "ruledOut" && (isSubject || !(named.has(paths.path) || holders.has(paths.path))),
  );

  const files = new Map<string, ScopeFile>();
  for (const claim of counted) {
    const { paths, passage, isNew, isAbsent, isListed, isEvery, isSubject, role } = claim;
    // In "add `a.ts` under `src/`", the folder only says where.
    const isPlace =
      paths.kind === "folder" && holders.has(paths.path) && !isListed && !isEvery && !(isSubject && role === "changed");
    if (isPlace) continue;
    const key = `${paths.kind} ${paths.path}`;
    const file = files.get(key) ?? { ...paths, line: passage.node.start, steps: [] };
    files.set(key, file);
    file.steps = [...new Set([...file.steps, ...passage.steps])];
    if (strengthOf(claim) === "promised")
      file.promisedBy = [...new Set([...(file.promisedBy ?? []), ...passage.steps.slice(-1)])];
    if (isNew && isAbsent) file.isNew = true;
  }

  const symbols = found.flatMap(({ claim, resolved }) => {
    const { path, passage, isPackage } = claim;
    if (resolved || !SYMBOL.test(path) || claim.role === "ruledOut" || !strengthAlone(claim, hasSteps)) return [];
    if (listedSteps.size > 0 && !claim.isListed) return [];
    const name = path.replace(/^@[\w-]+\//, "");
    const isWhole = (isPackage || name !== path) && ![...holders].some((folder) => `/${folder}`.endsWith(`/${name}`));
    // A plain word such as `user` or `true` is a value as often as a name.
    if (!isWhole && !/\p{Lu}|\p{L}[_-]\p{L}/u.test(name)) return [];
    return { name, steps: [...passage.steps], ...(isWhole && { isPackage: true as const }) };
  });
  return {
    files: [...files.values()],
    ruledOut: [
      ...new Map(ruledOut.map(({ paths, passage }) => [paths.path, { ...paths, line: passage.node.start }])).values(),
    ],
    symbols: [...new Map(symbols.map((symbol) => [`${symbol.name} ${symbol.steps}`, symbol])).values()],
  };
}

type Strength = "promised" | "allowed" | undefined;

/** How far one claim counts in a plan that has no list of files. */
function strengthAlone(claim: Claim & Partial<Resolved>, hasSteps: boolean): Strength {
  const { role, passage, isListed, isSubject, isNew, isAbsent, paths } = claim;
  if (role === "cited" || passage.part === "ruledOut" || passage.part === "aside") return undefined;
  const isChange = role === "changed";
  if (passage.part === "background") return isChange && isSubject ? "allowed" : undefined;
  const isWork = isListed || (passage.part === "work" && !(passage.checks && passage.checks !== "tests"));
  if (!isWork && !isChange) return !passage.checks && (isSubject || !hasSteps) ? "allowed" : undefined;

  if (role === "mayChange" || passage.isOptional) return "allowed";
  if (isListed) return "promised";
  if (paths?.kind === "folder" || paths?.kind === "pattern") return "allowed";
  if (isAbsent && (claim.certainty !== "sure" || (DATA_FILE.test(claim.path) && !(isSubject && (isNew || isChange)))))
    return "allowed";
  return isWork || isSubject || !hasSteps ? "promised" : "allowed";
}

function resolver({ locations, gone = [] }: Surroundings): (claim: Claim) => Resolved | undefined {
  const goneByEnd = new Map(gone.flatMap((path) => endsOf(path).map((end) => [end, path] as const)));
  const goneFolders = new Set(gone.flatMap(foldersOf));
  const lookUp = (claim: Claim): Resolved | undefined => {
    const { name, certainty, isListed, isNew, isEvery } = claim;
    const written = claim.path.replace(/^(?:\.\.\/)+|\/$/g, "");
    const as = (kind: Paths["kind"], path: string, isAbsent = false, target?: string): Resolved => ({
      ...claim,
      isAbsent,
      paths: { path, kind, ...(target && { target }) },
    });
    if (certainty === "pattern") return as("pattern", claim.path.endsWith("/") ? `${written}/**` : written);
    const location = locations?.get(name);
    const isInProject = (each: Location | undefined): boolean =>
      each !== undefined && each.kind !== "outside" && (each.kind !== "absent" || each.hasFirstFolder);
    const shorter = isInProject(location)
      ? undefined
      : shorterNames(claim).find((each) => isInProject(locations?.get(each)));
    if (shorter) return lookUp({ ...claim, isInTree: false, path: shorter, name: shorter });
    const isBare = !claim.path.includes("/");
    const isExact =
      location && "path" in location && location.kind !== "absent" && !location.path.endsWith(`/${written}`);
    const deleted = isExact ? undefined : goneByEnd.get(written);
    if (deleted) return as("file", deleted);
    if (goneFolders.has(written) && !isBare) return as("folder", written);

    if (location?.kind === "folder") return isBare && !isListed ? undefined : as("folder", location.path);
    if (location?.kind === "outside")
      return certainty === "sure"
        ? { ...as("file", location.path), role: claim.role === "ruledOut" ? "ruledOut" : "mayChange" }
        : undefined;
    if (location?.kind === "several")
      return claim.path.endsWith("/")
        ? as("pattern", `**/${written}/**`)
        : isBare && certainty === "guess" && /^[a-z-]+$/.test(written)
          ? undefined
          : as("name", written);
    if (location?.kind === "file") {
      // A new file is not the one that has its name today.
      return (isEvery && isBare) || (isNew && !isExact && !isBare)
        ? as("name", written)
        : as("file", location.path, false, location.target);
    }

    const hasFirstFolder = location?.kind === "absent" && location.hasFirstFolder;
    const isPath =
      certainty === "sure" ||
      (certainty === "likely" && hasFirstFolder) ||
      (isListed && (isNew || /[./]/.test(written))) ||
      (isNew && claim.isSubject && /\/|^\.|\.[a-z]{1,4}$/.test(claim.path));
    if (!isPath || written.startsWith("/")) return undefined;
    const path = location?.path ?? written;
    if (claim.path.endsWith("/"))
      return hasFirstFolder ? as("folder", path, true) : as("pattern", `**/${written}/**`, true);
    return hasFirstFolder ? as("file", path, true) : as("name", path, true);
  };
  return lookUp;
}

/** A plan gives a path in full once, and then only its end. */
function withLongForms(claims: readonly Resolved[]): Resolved[] {
  const longForms = new Map<string, Resolved[]>();
  for (const claim of new Map(
    claims.filter(({ path }) => path.includes("/")).map((each) => [each.paths.path, each]),
  ).values()) {
    if (claim.paths.kind !== "file" && claim.paths.kind !== "name") continue;
    for (const end of endsOf(claim.paths.path).slice(1))
      longForms.set(end, [...(longForms.get(end) ?? []).slice(0, 1), claim]);
  }
  return claims.flatMap((claim) => {
    const [long, another] = longForms.get(claim.path) ?? [];
    const isItself = claim.isEvery || (claim.paths.kind === "file" && claim.paths.path === claim.path);
    if (!long || isItself) return claim;
    return another ? [] : { ...claim, paths: long.paths, isAbsent: long.isAbsent };
  });
}
