import type { FileChange } from "../core/file-changes.js";
import type { Location, Workspace } from "../core/workspace.js";
import { stepsOf } from "../text/plan/steps.js";
import { type Reference, referencesBetween } from "../text/references/references.js";
import { isRuledOut } from "../text/references/ruled-out.js";

export type FileStatus = "not_in_plan" | "not_touched" | "changed";

export interface CheckedFile {
  readonly path: string;
  readonly status: FileStatus;
  /** Missing for a file that was not touched. */
  readonly change?: FileChange;
  /** The source line of the plan that names it, from 0. */
  readonly line?: number;
}

/** A name in the plan, and the paths that it stands for. */
interface Claim {
  readonly reference: Reference;
  readonly location: Location | undefined;
  readonly isInStep: boolean;
  covers(path: string): boolean;
}

/**
 * Compares the changed files with those that the plan names. A file is in the plan wherever it is named, unless the
 * plan rules it out. Only a step can make a file `not_touched`, since other sections also cite files as background.
 */
export async function checkFiles(
  plan: string,
  changes: readonly FileChange[],
  workspace: Workspace,
  { ownPaths = [], notes = "" }: { ownPaths?: readonly string[]; notes?: string } = {},
): Promise<CheckedFile[]> {
  const claims = await claimsOf(plan, notes, workspace);
  const pathsOf = ({ path, from }: FileChange): string[] => (from ? [path, from] : [path]);
  const changed = changes.map((change): CheckedFile => {
    const claim = claims.find(({ covers }) => pathsOf(change).some(covers));
    return { path: change.path, status: claim ? "changed" : "not_in_plan", change, line: claim?.reference.line };
  });

  const accountedFor = [...changes.flatMap(pathsOf), ...ownPaths];
  const untouched = new Map<string, CheckedFile>();
  for (const claim of claims) {
    const path = claim.isInStep ? fileOf(claim) : undefined;
    if (path === undefined || untouched.has(path) || accountedFor.some(claim.covers)) continue;
    untouched.set(path, { path, status: "not_touched", line: claim.reference.line });
  }
  // A file that was never created may be named both in full and by the end of its path.
  const isShortForm = (name: string): boolean => [...untouched.keys()].some((path) => path.endsWith(`/${name}`));
  const absent = new Set(
    claims.flatMap(({ location, reference }) => (location?.kind === "absent" ? reference.path : [])),
  );
  return [
    ...changed.filter(({ status }) => status === "not_in_plan"),
    ...[...untouched.values()].filter(({ path }) => !(absent.has(path) && isShortForm(path))),
    ...changed.filter(({ status }) => status === "changed"),
  ];
}

/** The paths that the plan and its notes name, with those in steps first. A plan without steps counts as one step. */
async function claimsOf(plan: string, notes: string, workspace: Workspace): Promise<Claim[]> {
  const steps = stepsOf(plan);
  const namedIn = (text: string): Reference[] => referencesBetween(text).filter((each) => !isRuledOut(text, each));
  // Notes win over the plan, so their files count too. Their quotes do not: those include the steps that were dropped.
  const inNotes = namedIn(notes.replace(/^>.*$/gm, "")).map((reference) => ({ ...reference, line: 0 }));
  const references = [...namedIn(plan), ...inNotes];
  const locations = await workspace.locate([...new Set(references.map(({ path }) => path))]);
  const claims = references.map((reference): Claim => {
    const { line, path: name, isCreated } = reference;
    const location = locations.get(name);
    const isInStep =
      !inNotes.includes(reference) &&
      (steps.length === 0 || steps.some(({ start, end }) => line >= start && line <= end));
    // "The code is in src/" must not put every file in the plan.
    const takesFolders = isInStep || isCreated;
    const bare = name.replace(/\/$/, "");
    const known =
      !location || location.kind === "absent" ? undefined : "paths" in location ? location.paths : [location.path];
    const covers = (path: string): boolean =>
      known
        ? known.some((each) => path === each || (takesFolders && path.startsWith(`${each}/`)))
        : `/${path}`.endsWith(`/${bare}`) || (takesFolders && `/${path}`.includes(`/${bare}/`));
    return { reference, location, isInStep, covers };
  });
  return claims.sort((a, b) => Number(b.isInStep) - Number(a.isInStep));
}

/** The file that a name stands for, unless it is a folder or may be no path at all. */
function fileOf({ reference: { path, certainty }, location }: Claim): string | undefined {
  if (location?.kind === "file") return location.path;
  const isFile = certainty === "sure" && !path.endsWith("/");
  return isFile && location?.kind !== "folder" && location?.kind !== "outside" ? path : undefined;
}
