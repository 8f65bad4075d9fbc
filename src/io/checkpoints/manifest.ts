// What a checkpoint holds. Its paths lead from the root of the workspace, with `../` for what is outside. A file's
// name need not be UTF-8, so they have one character for each byte.

export const [FILE, EXECUTABLE, LINK, REPOSITORY] = ["100644", "100755", "120000", "160000"];

/** One state of a file. A commit gives only `mode` and `blob`. */
export interface Entry {
  readonly mode: string;
  /** Git's name for the exact bytes. Missing if the file was not read. */
  readonly id?: string;
  /** The object that git would commit, after filters and line ends. Missing if the contents were not kept. */
  readonly blob?: string;
  /** Its size and time of modification, which stand in for bytes that were not read. */
  readonly stamp?: string;
  /** When the file last changed in any way. */
  readonly changedAt?: number;
  readonly permissions?: number;
  /** Under `core.fileMode=false`, the disk does not know which files can be run. */
  readonly ignoresMode?: boolean;
}

export interface Place {
  readonly folder: string;
  readonly kind: "repository" | "submodule" | "worktree" | "plain" | "hooks";
}

export const ROOT: Place = { folder: "", kind: "repository" };

/** A folder that was measured whole: a repository, a submodule, a worktree, a folder without git, or git's hooks. */
export interface Area extends Place {
  /** HEAD, which has every file that has no entry. During a merge, also the commit that is being merged. */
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
  /** The HEAD of each other worktree, by its folder. */
  readonly heads: Readonly<Record<string, string>>;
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
  /** The linked worktrees in which work was done, sorted. One that has been removed has no area. */
  readonly worktrees: readonly string[];
  /** Why only the watched files were measured. */
  readonly blind?: string;
}

export function manifestWith(parts: Partial<Manifest>): Manifest {
  const { takenAt = 0, start = { at: takenAt, commits: [], heads: {} }, worktrees = [] } = parts;
  return { areas: [], entries: new Map(), watched: new Map(), ...parts, takenAt, start, worktrees };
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

export function isInside(folder: string | undefined, path: string): boolean {
  return folder !== undefined && wayFrom(folder, path) !== undefined;
}

/** One worktree can lie inside another, and sorts after it. */
export function worktreeOf(worktrees: readonly string[], path: string): string | undefined {
  return worktrees.findLast((folder) => isInside(folder, path));
}

export function areaOf(areas: readonly Area[], path: string): Area | undefined {
  return areas.findLast(({ folder }) => isInside(folder, path));
}

/** The paths in each area, as names from the area's folder. */
export function namesByArea(areas: readonly Area[], paths: Iterable<string>): [Area, string[]][] {
  const names = new Map(areas.map((area): [Area, string[]] => [area, []]));
  for (const path of paths) {
    const area = areaOf(areas, path);
    if (area) names.get(area)?.push(wayFrom(area.folder, path) || ".");
  }
  return [...names].filter(([area, some]) => some.length > 0 && !area.lack && area.kind !== "hooks");
}

const ignoredSets = new WeakMap<readonly string[], Set<string>>();

/** Whether a file at this path could exist without the areas showing it. */
export function isHidden(areas: readonly Area[], path: string): boolean {
  const area = areaOf(areas, path);
  if (!area || area.lack) return true;
  if (area.untrackedIn !== undefined && !isInside(area.untrackedIn, path)) return true;
  const ignored = ignoredSets.get(area.ignored) ?? new Set([".git/", ...area.ignored]);
  ignoredSets.set(area.ignored, ignored);
  const name = `${wayFrom(area.folder, path)}/`;
  for (let slash = name.indexOf("/"); slash !== -1; slash = name.indexOf("/", slash + 1))
    if (ignored.has(name.slice(0, slash + 1))) return true;
  return ignored.has(name.slice(0, -1));
}
