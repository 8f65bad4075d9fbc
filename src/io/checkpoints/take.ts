import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "../../core/refusal.js";
import { namesIn, realPath, textOrNothing } from "../paths.js";
import { causeOf } from "../text-file.js";
import { FileReader, statsOf } from "./file-reader.js";
import { keepExact, keepFresh } from "./keep.js";
import {
  type Area,
  below,
  isHidden,
  isInside,
  type Manifest,
  manifestWith,
  nameOf,
  ROOT,
  worktreeOf,
} from "./manifest.js";
import { measureAreas, type Taking } from "./measure-area.js";
import type { Note, Series } from "./series.js";
import { holdsHome } from "./status.js";
import { otherWorktrees, worktreeWithPlannedWork } from "./worktrees.js";

export interface Request extends Omit<Taking, "reader"> {
  /** As the plan has them: from the working folder, or absolute. */
  readonly watch: readonly string[];
}

const REFLOG_TAIL = 2000;

/**
 * Measures the workspace, and saves the result under the id. If that fails, only the watched files are measured. If
 * nothing has changed, it saves nothing and returns the previous manifest.
 */
export async function takeCheckpoint(id: string, request: Request): Promise<Manifest> {
  const { series, previous, signal } = request;
  const takenAt = Date.now();
  const notes = series.notes();
  const watched = new Map([...(previous?.watched ?? []), ...request.watch.map((path) => series.resolved(path))]);
  for (const { path, spelling } of notes.values()) watched.set(path, spelling);

  const reader = new FileReader(series, previous, signal);
  const taking = { ...request, reader };
  let added: string[] = [];
  try {
    signal?.throwIfAborted();
    const manifest = await measure(taking, takenAt, watched, [...notes.values()]);
    added = [...reader.fresh.values()].flatMap(({ id }) => (series.has(id) ? [] : id));
    await keepFresh(taking, manifest.areas);
    if (previous && contentOf(previous) === contentOf(manifest)) return previous;
    series.saveManifest(id, manifest);
    return manifest;
  } catch (error) {
    giveSpaceBack(series, added, takenAt);
    const entries = await readWatched(series, watched.keys(), previous);
    const blind = signal?.aborted ? "it was skipped" : causeOf(error);
    const { start, worktrees } = previous ?? {};
    const manifest = manifestWith({ takenAt, start, worktrees, entries, watched, blind });
    series.saveManifest(id, manifest);
    return manifest;
  }
}

/** Records a file as it is, unless it has been noted before. */
export async function noteFile(series: Series, file: string): Promise<void> {
  const [path, spelling] = series.resolved(file);
  if (series.hasNote(path)) return;
  const entry = (await readWatched(series, [path])).get(path) ?? null;
  // The worktree may be gone by the next checkpoint.
  const heads = await otherWorktrees(series).catch(() => ({}));
  series.saveNote({ path, spelling, entry, worktree: worktreeOf(Object.keys(heads), path) });
}

async function readWatched(series: Series, paths: Iterable<string>, previous?: Manifest): Promise<Manifest["entries"]> {
  const reader = new FileReader(series, previous);
  for (const path of paths) if (!(await reader.read(path, isInside(series.here, path)))) reader.entries.set(path, null);
  // On a full disk, a change is still seen.
  await keepExact(series, reader).catch(() => {
    for (const path of reader.fresh.keys()) reader.setBlob(path, undefined);
  });
  return reader.entries;
}

async function measure(
  taking: Taking,
  takenAt: number,
  watched: Map<string, string>,
  notes: readonly Note[],
): Promise<Manifest> {
  const { series, previous, reader, signal } = taking;
  if (series.isPlain && holdsHome(series.cwd)) throw new Refusal("this is the home folder, and not a git repository");
  const heads = await otherWorktrees(series, signal);
  const folders = Object.keys(heads);
  const start = previous?.start ?? { at: takenAt, heads, commits: latestCommits(series) };
  const worktrees = [...new Set([...(previous?.worktrees ?? []), ...notes.flatMap((note) => note.worktree ?? [])])];
  const present = worktrees.filter((folder) => folders.includes(folder));
  if (previous && present.length === 0)
    present.push(...(await worktreeWithPlannedWork(series, { folders, start, watched: [...watched.keys()] }, signal)));

  // Of a file that git does not show, contents are kept only if it is in the working folder.
  const mayKeep = (path: string): boolean => ["", ...present].some((top) => isInside(below(top, series.here), path));
  // The watched files come first, as the budget may not last.
  for (const path of watched.keys()) if (mayKeep(path)) await reader.read(path);

  const areas = await measureAreas(taking, series.top, folders);
  // A working folder that git ignores is measured like one without git, unless a commit is all there is to compare with.
  if (series.here !== "" && isHidden(areas, series.here) && !isInside(".git", series.here) && !start.isRevision)
    areas.push(...(await measureAreas(taking, { folder: series.here, kind: "plain" }, folders)));
  for (const folder of present.sort())
    areas.push(...(await measureAreas(taking, { folder, kind: "worktree" }, folders)));
  if (!series.isPlain && !start.isRevision) areas.push(await measureHooks(taking));

  for (const path of ignoredNamesakes(areas, watched)) watched.set(path, path);
  for (const path of watched.keys())
    if (!(await reader.read(path, mayKeep(path))) && isHidden(areas, path)) reader.entries.set(path, null);
  // A file that has been committed since is still read, because git may have changed its line ends.
  for (const [path, entry] of previous?.entries ?? [])
    if (entry && !isHidden(areas, path)) await reader.read(path, entry.blob !== undefined);
  return {
    takenAt,
    start,
    areas,
    entries: reader.entries,
    watched,
    worktrees: [...new Set([...worktrees, ...present])].sort(),
  };
}

/** A hook is a program that will run later, and git never shows it. */
async function measureHooks({ series, reader }: Taking): Promise<Area> {
  const hooks = realPath(join(series.gitFolders(ROOT).common, "hooks"));
  const folder = series.pathOf(hooks);
  const names = namesIn(hooks).filter((name) => !name.endsWith(".sample"));
  for (const name of names) await reader.read(below(folder, nameOf(name)));
  return { folder, kind: "hooks", commits: [], ignored: [] };
}

/** Plans often leave the first folders out, so `local.json` may mean an ignored `config/local.json`. */
function ignoredNamesakes(areas: readonly Area[], watched: ReadonlyMap<string, string>): string[] {
  const byName = new Map<string, string[]>();
  for (const path of watched.keys()) byName.set(basename(path), [...(byName.get(basename(path)) ?? []), path]);
  return areas
    .flatMap(({ folder, ignored }) => ignored.map((name) => below(folder, name)))
    .filter((path) => !watched.has(path) && byName.get(basename(path))?.some((end) => path.endsWith(`/${end}`)));
}

function latestCommits(series: Series): string[] {
  const reflog = textOrNothing(join(series.gitFolders(ROOT).own, "logs", "HEAD"));
  return [...new Set(reflog.slice(-REFLOG_TAIL).match(/\b[\da-f]{40,64}\b/g))];
}

/** Besides our own objects, there may be a copy of the index, files of Git LFS, and half a pack. */
function giveSpaceBack(series: Series, added: readonly string[], since: number): void {
  for (const id of added) series.dropBytes(id);
  for (const name of readdirSync(series.folder, { recursive: true, encoding: "utf8" })) {
    const path = join(series.folder, name);
    const isLeftOver = /^index-|^lfs.|tmp_/.test(name) && (statsOf(path)?.mtimeMs ?? 0) >= since;
    if (isLeftOver) rmSync(path, { recursive: true, force: true });
  }
}

function contentOf({ areas, entries, watched, blind }: Manifest): string {
  const measured = areas.map(({ index, ...area }) => area);
  return JSON.stringify([measured, [...entries].map((each) => JSON.stringify(each)).sort(), [...watched], blind]);
}
