import type { ScopePaths } from "../../core/scope.js";
import type { Location } from "../../core/workspace.js";
import type { Claim } from "./claims.js";
import { isFilesLine } from "./passages.js";
import { endsOf, foldersOf } from "./path-index.js";

export interface Surroundings {
  /** What the workspace has under the plan's names. */
  readonly locations?: ReadonlyMap<string, Location>;
  /** For a plan that is read after its work: the files that were deleted, and the old names of renamed ones. */
  readonly gone?: readonly string[];
}

type Paths = Omit<ScopePaths, "line">;

/** A claim, with the files that its name stands for. */
export interface Resolved extends Claim {
  readonly paths: Paths;
  readonly isAbsent: boolean;
}

export const isFile = ({ paths }: Resolved): boolean => paths.kind === "file" || paths.kind === "name";

const MUST_CHANGE = new Set(["object", "changed", "subject"]);

/** A tree may start at the project's name, and a full path at a checkout on another machine. */
export function shorterNames({ path, isInTree }: Claim): string[] {
  if (isInTree) return endsOf(path).slice(1, 2).filter(Boolean);
  return /^(?:\.\.)?\/(?!(?:etc|usr|var|tmp)\/)/.test(path)
    ? endsOf(path).filter((end) => /^(?!\.\.)[^/]+\/./.test(end))
    : [];
}

/** Parts the claims on files from the others, which may be on symbols. */
export function resolve(
  claims: readonly Claim[],
  { locations, gone }: Surroundings,
): { resolved: Resolved[]; others: Claim[] } {
  const deleted = new Map<string, Paths>([
    ...(gone ?? []).flatMap(foldersOf).map((path) => [`${path}/`, { kind: "folder", path }] as const),
    ...(gone ?? []).flatMap((path) => endsOf(path).map((end) => [end, { kind: "file", path }] as const)),
  ]);
  const isInProject = (name: string): boolean => {
    const location = locations?.get(name);
    return location?.kind === "absent"
      ? location.hasFirstFolder
      : location !== undefined && location.kind !== "outside";
  };
  const resolved: Resolved[] = [];
  const others: Claim[] = [];
  for (const written of claims) {
    const shorter = isInProject(written.name) ? undefined : shorterNames(written).find(isInProject);
    const claim = shorter ? { ...written, path: shorter, name: shorter } : written;
    const found = locations?.get(claim.name);
    // A `Files:` line gives the whole path of a new file, so before the work its namesakes are other files.
    const isWhole = !gone && isMarkedNew(claim) && !/^[./~]*\//.test(claim.name) && !isExact(claim, found);
    const location: Location | undefined = isWhole ? { kind: "absent", hasFirstFolder: true } : found;
    // A file that the work deleted is a better match than a namesake that survives.
    const present = (isExact(claim, location) ? undefined : deleted.get(claim.path)) ?? whatExists(claim, location);
    const paths = present ?? whatWouldExist(claim, location);
    // Nothing outside the project is measured unless the model's own tools write it, so it is never promised.
    const role = location?.kind === "outside" && MUST_CHANGE.has(claim.role) ? "optional" : claim.role;
    if (paths) resolved.push({ ...claim, role, paths, isAbsent: !present });
    else others.push(claim);
  }
  return { resolved: withLongForms(resolved), others };
}

const isMarkedNew = ({ isNew, passage }: Claim): boolean => isNew === true && isFilesLine(passage);
const bareOf = ({ path }: Claim): string => path.replace(/^(?:\.\.\/)+|\/$/g, "");

/** Whether the name is a whole path, and not only the end of one. */
function isExact(claim: Claim, location: Location | undefined): boolean {
  return (location?.kind === "file" || location?.kind === "folder") && !location.path.endsWith(`/${bareOf(claim)}`);
}

function whatExists(claim: Claim, location: Location | undefined): Paths | undefined {
  const { certainty, role, isListed, isNew, isEvery } = claim;
  const path = bareOf(claim);
  const isFolder = claim.path.endsWith("/");
  const isOneWord = !claim.path.includes("/");
  if (certainty === "pattern") {
    // A glob may leave out the first folders.
    const isWhole = path.startsWith("**/") || (location?.kind === "folder" && path.startsWith(`${location.path}/`));
    return { kind: "pattern", path: `${isWhole ? "" : "**/"}${path}${isFolder ? "/**" : ""}` };
  }
  switch (location?.kind) {
    case "folder":
      // A word such as `test` is the name of a folder only by chance.
      return isOneWord && !isListed && role !== "ruledOut" ? undefined : { kind: "folder", path: location.path };
    case "several":
      if (isFolder) return { kind: "pattern", path: `**/${path}/**` };
      return /^[a-z-]+$/.test(path) ? undefined : { kind: "name", path };
    case "file":
      // A new file is not the one that has its name today.
      if ((isEvery && isOneWord) || (isNew && !isExact(claim, location))) return { kind: "name", path };
      return { kind: "file", path: location.path, ...(location.target && { target: location.target }) };
    case "outside":
      return certainty === "sure" ? { kind: "file", path: location.path } : undefined;
    default:
      return undefined;
  }
}

function whatWouldExist(claim: Claim, location: Location | undefined): Paths | undefined {
  if (location && location.kind !== "absent") return undefined;
  const { certainty, role, isListed, isNew } = claim;
  const isAnchored = location?.hasFirstFolder === true;
  // In prose, "server/client" is two words.
  const isPair = certainty === "guess" && /^\w+\/\w+$/.test(claim.path);
  const hasShape = !isPair && /\/|^\.|\.[a-z]{1,4}$/.test(claim.path);
  const isVouchedFor = isListed ? isNew || hasShape : (role === "ruledOut" || (isNew && role === "object")) && hasShape;
  const isPath = certainty === "sure" || (certainty === "likely" && isAnchored) || isVouchedFor;
  if (!isPath || (claim.path.startsWith("/") && !location?.path)) return undefined;
  const path = location?.path ?? bareOf(claim);
  if (!claim.path.endsWith("/")) return { kind: isAnchored ? "file" : "name", path };
  return isAnchored ? { kind: "folder", path } : { kind: "pattern", path: `**/${path}/**` };
}

/** A plan gives a path in full once, and then only its end. An end that fits several says nothing more. */
function withLongForms(claims: readonly Resolved[]): Resolved[] {
  const longForms = new Map<string, Resolved | "several">();
  for (const claim of claims) {
    const { kind, path } = claim.paths;
    if (!claim.path.includes("/") || kind === "folder" || kind === "pattern") continue;
    for (const end of endsOf(path).slice(1)) {
      const known = longForms.get(end) ?? claim;
      longForms.set(end, known !== "several" && known.paths.path === path ? known : "several");
    }
  }
  return claims.flatMap((claim) => {
    const long = longForms.get(claim.path);
    const isItself =
      claim.isEvery || isMarkedNew(claim) || (claim.paths.kind === "file" && claim.paths.path === claim.path);
    if (!long || isItself) return claim;
    return long === "several" ? [] : { ...claim, paths: long.paths, isAbsent: long.isAbsent };
  });
}
