// What a checkpoint holds. Its paths lead from the root of the workspace, with `../` for what is outside. A file's
// name need not be UTF-8, so they have one character for each byte.

export const [FILE, EXECUTABLE, LINK, REPOSITORY] = ["100644", "100755", "120000", "160000"];

/** One state of a file as it was on disk, before any of git's filters. */
export interface Entry {
  readonly mode: string;
  /** Git's name for the exact bytes. Missing if the file was not read. */
  readonly id?: string;
  /** Its size and time of modification, which stand in for bytes that were not read. */
  readonly stamp?: string;
  /** When the file last changed in any way. */
  readonly changedAt?: number;
  readonly permissions?: number;
  /** The area's tree does not have this state, because the file is too large, or git was told to overlook it. */
  readonly isAside?: boolean;
}

/** A folder that was measured whole: a repository, a submodule, a worktree, a folder without git, or git's hooks. */
export interface Area {
  readonly folder: string;
  readonly kind: "repository" | "submodule" | "worktree" | "plain" | "hooks";
  /** What `git add -A` would have staged. A commit stands for its tree. The hooks have entries only. */
  readonly tree?: string;
  /** HEAD, and during a merge the commit that is being merged. */
  readonly commits: readonly string[];
  /** From the area's folder: the ignored files, and the outermost ignored folders with a slash at their end. */
  readonly ignored: readonly string[];
  /** Where a repository hides its untracked files, the only folder in which we looked for them. */
  readonly untrackedIn?: string;
  readonly index?: IndexFacts;
  /** Why the area could not be measured. */
  readonly lack?: string;
}

/** What takes a pass over the whole index to learn, and so is remembered until the index changes. */
export interface IndexFacts {
  readonly stamp: string;
  readonly submodules: readonly string[];
  /** Files marked `assume-unchanged` or `skip-worktree`. */
  readonly overlooked: readonly string[];
}

/** What was so when the series began. */
export interface Start {
  readonly at: number;
  /** The latest commits. Git's times are in whole seconds, too coarse to tell that these came before. */
  readonly commits: readonly string[];
  /** The other worktrees, each with its HEAD. */
  readonly worktrees: readonly (readonly [folder: string, commit: string])[];
  /** The series begins at a commit, and not at a moment. */
  readonly isRevision?: boolean;
}

export interface Manifest {
  readonly takenAt: number;
  readonly start: Start;
  /** An area comes after the one that contains it. */
  readonly areas: readonly Area[];
  /** The files that differed from HEAD, and those that are watched. `null` stands for a file that is absent. */
  readonly entries: ReadonlyMap<string, Entry | null>;
  /** Paths that are read even if git does not show them, each with its spelling before links were followed. */
  readonly watched: ReadonlyMap<string, string>;
  /** Why only the watched files were measured. */
  readonly blind?: string;
}

export function blindManifest(blind: string, takenAt = 0): Manifest {
  const start = { at: takenAt, commits: [], worktrees: [] };
  return { takenAt, start, areas: [], entries: new Map(), watched: new Map(), blind };
}

export function readable(name: string): string {
  return /[\x80-\xff]/.test(name) ? Buffer.from(name, "latin1").toString() : name;
}

export function nameOf(path: string): string {
  return Buffer.from(path).toString("latin1");
}

export function below(folder: string, name: string): string {
  return folder && name ? `${folder}/${name}` : folder + name;
}

/** The way from a folder to a path, if the path is inside it. */
export function wayFrom(folder: string, path: string): string | undefined {
  if (path === folder) return "";
  if (folder !== "" && !path.startsWith(`${folder}/`)) return undefined;
  // A folder such as `..` is the start of `../../file` too, which is not inside it.
  const way = folder === "" ? path : path.slice(folder.length + 1);
  return way === ".." || way.startsWith("../") ? undefined : way;
}

export function areaOf(areas: readonly Area[], path: string): Area | undefined {
  return areas.findLast(({ folder }) => wayFrom(folder, path) !== undefined);
}

const ignoredSets = new WeakMap<readonly string[], Set<string>>();

/** Whether a file at this path could exist without the areas showing it. */
export function isHidden(areas: readonly Area[], path: string): boolean {
  const area = areaOf(areas, path);
  if (!area || area.lack) return true;
  if (area.untrackedIn !== undefined && wayFrom(area.untrackedIn, path) === undefined) return true;
  const ignored = ignoredSets.get(area.ignored) ?? new Set([".git/", ...area.ignored]);
  ignoredSets.set(area.ignored, ignored);
  const name = `${wayFrom(area.folder, path)}/`;
  for (let slash = name.indexOf("/"); slash !== -1; slash = name.indexOf("/", slash + 1))
    if (ignored.has(name.slice(0, slash + 1))) return true;
  return ignored.has(name.slice(0, -1));
}
