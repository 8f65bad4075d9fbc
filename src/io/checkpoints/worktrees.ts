import { existsSync } from "node:fs";
import { join } from "node:path";
import { realPath, textOrNothing } from "../paths.js";
import { statsOf } from "./file-reader.js";
import { below, ROOT, readable, type Start, wayFrom, worktreeOf } from "./manifest.js";
import type { Series } from "./series.js";
import { statusOf } from "./status.js";

/** The HEAD of each of the repository's other worktrees, by its folder. */
export async function otherWorktrees(series: Series, signal?: AbortSignal): Promise<Start["heads"]> {
  if (series.isPlain || !existsSync(join(series.gitFolders(ROOT).common, "worktrees"))) return {};
  const listing = await series.git(ROOT, ["worktree", "list", "--porcelain"], { signal });
  const heads = [...listing.matchAll(/^worktree (.*)\nHEAD (\w+)/gm)]
    .map(([, folder = "", commit = ""]) => [series.pathOf(realPath(readable(folder))), commit] as const)
    .filter(([folder]) => folder !== "" && existsSync(join(series.absolute(folder), ".git")));
  return Object.fromEntries(heads.sort());
}

/**
 * The worktree in which the shell has done the work. Another one may hold somebody else's, so it counts only if the
 * plan's files changed there and not here.
 */
export async function worktreeWithPlannedWork(
  series: Series,
  { folders, start, watched }: { folders: readonly string[]; start: Start; watched: readonly string[] },
  signal?: AbortSignal,
): Promise<string[]> {
  const planned = watched.filter((path) => wayFrom("", path) && !worktreeOf(folders, path));
  const isTouchedIn = (folder: string): boolean =>
    planned.some((path) => (statsOf(series.onDisk(below(folder, path)))?.ctimeMs ?? 0) >= start.at);
  if (start.isRevision || folders.length === 0 || isTouchedIn("")) return [];
  for (const folder of folders) {
    const commit = start.heads[folder];
    if (commit && !isTouchedIn(folder)) continue;
    const changed = await changedIn(series, folder, commit, signal).catch(() => []);
    if (changed.some((name) => planned.some((path) => `/${name}/`.includes(`/${path}/`)))) return [folder];
  }
  return [];
}

/** What differs from a commit, by default the one that the worktree was made from. */
async function changedIn(series: Series, folder: string, commit?: string, signal?: AbortSignal): Promise<string[]> {
  const place = { folder, kind: "worktree" } as const;
  const reflog = textOrNothing(join(series.gitFolders(place).own, "logs", "HEAD"));
  const base = commit ?? /^\w+ (\w+)/.exec(reflog)?.[1] ?? "HEAD";
  const committed = await series.git(place, ["diff-tree", "-r", "-z", "--name-only", base, "HEAD"], { signal });
  const { dirty, deleted } = await statusOf(series, place, signal);
  return [...committed.split("\0"), ...dirty.keys(), ...deleted];
}
