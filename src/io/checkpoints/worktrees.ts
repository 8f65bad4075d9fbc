import { existsSync } from "node:fs";
import { join } from "node:path";
import { realPath, textOrNothing } from "../paths.js";
import { statsOf } from "./file-reader.js";
import { below, readable, type Start, wayFrom } from "./manifest.js";
import type { Taking } from "./measure-area.js";
import { statusOf } from "./status.js";

/** The repository's other worktrees, each with its HEAD. */
export async function otherWorktrees({ series, signal }: Taking): Promise<Start["worktrees"]> {
  const root = { folder: "", kind: "repository" } as const;
  if (series.isPlain || !existsSync(join(series.gitFolders(root).common, "worktrees"))) return [];
  const listing = await series.git(root, ["worktree", "list", "--porcelain"], { signal });
  return [...listing.matchAll(/^worktree (.*)\nHEAD (\w+)/gm)]
    .map(([, folder = "", commit = ""]) => [series.pathOf(realPath(readable(folder))), commit] as const)
    .filter(([folder]) => folder !== "" && existsSync(join(series.absolute(folder), ".git")));
}

interface Evidence {
  readonly start: Start;
  readonly watched: readonly string[];
  /** The paths that the model's tools wrote. */
  readonly noted: readonly string[];
}

/**
 * The worktree in which the work is being done, if that is not our own. Another one may hold somebody else's work, so
 * a change there counts only if the model's tools made it, or the plan's files changed there and not here.
 */
export async function worktreeInUse(
  taking: Taking,
  folders: readonly string[],
  { start, watched, noted }: Evidence,
): Promise<string | undefined> {
  const { series, previous } = taking;
  // One worktree can lie inside another, and sorts after it.
  const worktreeOf = (path: string): string | undefined =>
    folders
      .filter((folder) => wayFrom(folder, path) !== undefined)
      .sort()
      .at(-1);
  const written = noted.map(worktreeOf).find((folder) => folder !== undefined);
  if (written) return written;
  const earlier = previous?.areas.find(({ kind }) => kind === "worktree")?.folder;
  if (earlier && folders.includes(earlier)) return earlier;
  if (start.isRevision || folders.length === 0) return undefined;

  const planned = watched.filter((path) => wayFrom("", path) && !worktreeOf(path));
  const isTouchedIn = (folder: string): boolean =>
    planned.some((path) => (statsOf(series.onDisk(below(folder, path)))?.ctimeMs ?? 0) >= start.at);
  if (isTouchedIn("")) return undefined;
  for (const folder of folders) {
    const commit = new Map(start.worktrees).get(folder);
    if (commit && !isTouchedIn(folder)) continue;
    const changed = await changedIn(taking, folder, commit).catch(() => []);
    if (changed.some((name) => planned.some((path) => `/${name}/`.includes(`/${path}/`)))) return folder;
  }
  return undefined;
}

/** What differs from a commit, by default the one that the worktree was made from. */
async function changedIn({ series, signal }: Taking, folder: string, commit: string | undefined): Promise<string[]> {
  const place = { folder, kind: "worktree" } as const;
  const reflog = textOrNothing(join(series.gitFolders(place).own, "logs", "HEAD"));
  const base = commit ?? /^\w+ (\w+)/.exec(reflog)?.[1] ?? "HEAD";
  const committed = await series.git(place, ["diff-tree", "-r", "-z", "--name-only", base, "HEAD"], { signal });
  const { present, deleted } = await statusOf(series, place, signal);
  return [...committed.split("\0"), ...present, ...deleted];
}
