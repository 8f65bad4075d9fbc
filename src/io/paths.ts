import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** As a shell would take it: from the working folder, or with `~` from the home folder. */
export function absolutePath(cwd: string, path: string): string {
  return resolve(cwd, path.replace(/^~(?=$|\/)/, homedir));
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The path with every link on its way followed. The file, and folders above it, need not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

export function repositoryOf(folder: string): string | undefined {
  if (isRepository(folder)) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** As for git, a `.git` folder with no HEAD in it does not count. */
export function isRepository(folder: string): boolean {
  const dotGit = join(folder, ".git");
  return existsSync(dotGit) && (statSync(dotGit).isFile() || existsSync(join(dotGit, "HEAD")));
}

/** Where git keeps a working tree's own files, and those that it shares with other worktrees. */
export function gitFoldersOf(repository: string): { own: string; common: string } {
  const dotGit = join(repository, ".git");
  const own = resolve(repository, /^gitdir: (.*)/.exec(textOrNothing(dotGit))?.[1] ?? dotGit);
  return { own, common: resolve(own, textOrNothing(join(own, "commondir")).trim()) };
}

/** A small file's text, which is empty if it cannot be read. */
export function textOrNothing(path: string): string {
  try {
    // Asking first is much faster than an exception.
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

/** The names in a folder, of which there are none if it cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
