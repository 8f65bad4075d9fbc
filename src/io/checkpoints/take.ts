import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "../../core/refusal.js";
import { absolutePath, realPath, textOrNothing } from "../paths.js";
import { causeOf } from "../text-file.js";
import { FileReader, type Keeping } from "./file-reader.js";
import { type Area, below, blindManifest, isHidden, type Manifest, nameOf, type Start, wayFrom } from "./manifest.js";
import { measureArea, type Taking } from "./measure-area.js";
import type { Series } from "./series.js";
import { holdsHome, type Place } from "./status.js";
import { namesIn } from "./storage.js";
import { otherWorktrees, worktreeInUse } from "./worktrees.js";

export interface Request {
  readonly series: Series;
  readonly previous: Manifest | undefined;
  /** As the plan has them: from the working folder, or absolute. */
  readonly watch: readonly string[];
  readonly leftOut: readonly string[];
  readonly signal: AbortSignal | undefined;
}

const MOST_AREAS = 200;
const REFLOG_TAIL = 2000;

/**
 * Measures the workspace, and saves the result under the id. If that fails, only the watched files are measured. If
 * nothing has changed, it saves nothing and returns the previous manifest.
 */
export async function takeCheckpoint(id: string, request: Request): Promise<Manifest> {
  const { series, previous, leftOut, signal } = request;
  const takenAt = Date.now();
  const notes = series.notes();
  const watched = new Map([...(previous?.watched ?? []), ...request.watch.map((path) => resolved(series, path))]);
  for (const { path, spelling } of notes.values()) watched.set(path, spelling);

  const reader = new FileReader(series, previous, signal);
  const taking = { series, previous, reader, signal, leftOut };
  try {
    signal?.throwIfAborted();
    const manifest = await measure(taking, takenAt, watched, [...notes.keys()]);
    if (previous && contentOf(previous) === contentOf(manifest)) return previous;
    series.saveManifest(id, manifest);
    return manifest;
  } catch (error) {
    reader.discard();
    if (!previous && notes.size === 0) giveSpaceBack(series);
    const fallback = new FileReader(series, previous);
    for (const path of watched.keys()) await fallback.read(path, keepingOf(series, path)).catch(() => {});
    const blind = blindManifest(signal?.aborted ? "it was skipped" : causeOf(error), takenAt);
    const manifest = { ...blind, start: previous?.start ?? blind.start, entries: fallback.entries, watched };
    series.saveManifest(id, manifest);
    return manifest;
  }
}

/** A path with its links followed, and as it was spelled. */
export function resolved(series: Series, path: string): [path: string, spelling: string] {
  const absolute = absolutePath(series.cwd, path);
  return [series.pathOf(realPath(absolute)), series.pathOf(absolute)];
}

/** Of a file that git does not show, contents are kept only if it is in the working folder. */
export function keepingOf(series: Series, path: string, worktree?: string): Keeping {
  const folders = [series.here, ...(worktree ? [below(worktree, series.here)] : [])];
  return folders.some((folder) => wayFrom(folder, path) !== undefined) ? "bytes" : "identity";
}

async function measure(
  taking: Taking,
  takenAt: number,
  watched: Map<string, string>,
  noted: readonly string[],
): Promise<Manifest> {
  const { series, previous, reader } = taking;
  if (series.isPlain && holdsHome(series.cwd)) throw new Refusal("this is the home folder, and not a git repository");
  const worktrees = await otherWorktrees(taking);
  const folders = worktrees.map(([folder]) => folder);
  const start = previous?.start ?? startOf(series, takenAt, worktrees);
  const worktree = previous && (await worktreeInUse(taking, folders, { start, watched: [...watched.keys()], noted }));

  // The watched files come first, as the budget may not last.
  for (const path of watched.keys())
    if (keepingOf(series, path, worktree) === "bytes") await reader.read(path, "bytes");

  const areas = await measureAreas(taking, { folder: "", kind: series.isPlain ? "plain" : "repository" }, folders);
  if (series.here !== "" && isHidden(areas, series.here))
    areas.push(...(await measureAreas(taking, { folder: series.here, kind: "plain" }, folders)));
  if (worktree) areas.push(...(await measureAreas(taking, { folder: worktree, kind: "worktree" }, folders)));
  if (!series.isPlain && !start.isRevision) areas.push(await measureHooks(taking));

  for (const path of ignoredNamesakes(areas, watched)) watched.set(path, path);
  for (const path of watched.keys()) await reader.read(path, keepingOf(series, path, worktree));
  // A file that has been committed since is still read, because git may have changed its line ends.
  for (const [path, entry] of previous?.entries ?? [])
    if (entry && !isHidden(areas, path) && !reader.entries.has(path))
      await reader.read(path, entry.isAside ? "identity" : "staged");
  return { takenAt, start, areas, entries: reader.entries, watched };
}

/** An area and the repositories inside it. One of those that fails does not spoil the rest. */
async function measureAreas(taking: Taking, top: Place, worktrees: readonly string[]): Promise<Area[]> {
  const areas: Area[] = [];
  const places = [top];
  const { series } = taking;
  const isWorktree = (folder: string): boolean => worktrees.includes(folder) || series.absolute(folder) === series.root;
  for (const place of places) {
    try {
      if (areas.length >= MOST_AREAS) throw new Refusal(`there are more than ${MOST_AREAS} repositories`);
      const { area, inner } = await measureArea(taking, place);
      areas.push(area);
      places.push(...inner.filter(({ folder }) => !isWorktree(folder)));
    } catch (error) {
      if (place === top || !(error instanceof Refusal)) throw error;
      areas.push({ ...place, commits: [], ignored: [], lack: error.message });
    }
  }
  return areas;
}

/** A hook is a program that will run later, and git never shows it. */
async function measureHooks({ series, reader }: Taking): Promise<Area> {
  const hooks = realPath(join(series.gitFolders({ folder: "", kind: "repository" }).common, "hooks"));
  const folder = series.pathOf(hooks);
  const names = namesIn(hooks).filter((name) => !name.endsWith(".sample"));
  for (const name of names) await reader.read(below(folder, nameOf(name)), "bytes");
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

function startOf(series: Series, at: number, worktrees: Start["worktrees"]): Start {
  const reflog = textOrNothing(join(series.gitFolders({ folder: "", kind: "repository" }).own, "logs", "HEAD"));
  return { at, worktrees, commits: [...new Set(reflog.slice(-REFLOG_TAIL).match(/\b[\da-f]{40,64}\b/g))] };
}

function giveSpaceBack(series: Series): void {
  const objects = namesIn(join(series.folder, "objects")).map((name) => `objects/${name}`);
  const others = namesIn(series.folder).filter((name) => name !== "objects");
  for (const name of [...objects, ...others]) rmSync(join(series.folder, name), { recursive: true, force: true });
}

function contentOf({ areas, entries, watched, blind }: Manifest): string {
  const trees = areas.map(({ index, ...area }) => area);
  return JSON.stringify([trees, [...entries].map((each) => JSON.stringify(each)).sort(), [...watched], blind]);
}
