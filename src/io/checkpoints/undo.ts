import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HunkRange } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";
import { realPath } from "../paths.js";
import { causeOf } from "../text-file.js";
import type { Difference } from "./compare.js";
import { Contents } from "./contents.js";
import { bytesOnDisk, entryOf, LARGEST_KEPT, statsOf } from "./file-reader.js";
import { areaOf, EXECUTABLE, LINK, type Manifest, REPOSITORY, wayFrom } from "./manifest.js";
import { withoutHunk } from "./revert-hunk.js";
import { randomName, type Series } from "./series.js";
import { modeOf, type State } from "./states.js";

/** A file to write. Its bytes are among the series' objects. */
interface Version {
  readonly id: string;
  readonly isLink: boolean;
  /** Missing for a file that only git had, which gets the usual ones. */
  readonly permissions?: number;
  readonly isExecutable?: boolean;
}

/** One file's part in an undo. `null` stands for a file that is absent. */
interface Swap {
  readonly path: string;
  readonly from: Version | null;
  readonly to: Version | null;
}

interface Undone {
  readonly shown: string;
  readonly swaps: readonly Swap[];
}

export interface Undoing {
  readonly series: Series;
  readonly later: Manifest;
  readonly difference: Difference;
  /** The path as the person sees it. */
  readonly shown: string;
  readonly hunk: HunkRange | undefined;
}

const NOTHING = Buffer.alloc(0);

/** Puts a file, or one hunk of it, back as it was. Returns an id for `redo`. */
export async function undo({ series, later, difference, shown, hunk }: Undoing): Promise<string> {
  const { path, before, after } = difference;
  if ([before, after].some((state) => state && modeOf(state) === REPOSITORY))
    throw new Refusal(`${shown} is a repository of its own, which cannot be undone here.`);
  if (wayFrom("", path) === undefined && !areaOf(later.areas, path))
    throw new Refusal(`${shown} is outside the workspace, so its contents were not kept.`);
  const contents = new Contents(series);
  const old = before && (await contents.exactBytes(before));
  if (before && !old) throw new Refusal(`The exact bytes that ${shown} had were not kept, so it cannot be undone.`);
  const seen = after && (await contents.exactBytes(after));

  // From here on nothing is awaited, so the file that is checked is the one that is replaced.
  const now = onDisk(series, path, shown);
  const isAsShown = now && after ? now.changedAt < later.takenAt || seen?.equals(now.bytes) : !now && !after;
  if (!isAsShown) throw new Refusal(`${shown} has changed since this diff was made. Nothing was undone.`);
  const keep = (bytes: Buffer, version: Omit<Version, "id">): Version => {
    const id = series.idOf(bytes);
    series.keepBytes(id, bytes);
    return { ...version, id };
  };
  const current = now ? keep(now.bytes, now.version) : null;

  let swaps: Swap[] = [{ path, from: current, to: null }];
  const isLink = [before, after].some((state) => state && modeOf(state) === LINK);
  const rest = hunk && !isLink ? withoutHunk(old ?? NOTHING, now?.bytes ?? NOTHING, hunk) : undefined;
  // An added file of which nothing is left goes. A deleted one comes back with the lines of the hunk.
  if (rest && now && (before || rest.length > 0)) {
    swaps = [{ path, from: current, to: keep(rest, now.version) }];
  } else if (before && old) {
    const restored = keep(rest ?? old, versionOf(before, now?.version));
    if (before.path === path) swaps = [{ path, from: current, to: restored }];
    else swaps.unshift({ path: before.path, from: null, to: restored });
  }
  const id = `${series.name}.${randomName()}`;
  series.write(`undone/${id}`, JSON.stringify({ shown, swaps } satisfies Undone));
  apply(series, swaps, shown, `Something else is now where ${shown} was. Nothing was undone.`);
  return id;
}

/** Brings an undone change back, and returns the file's path. */
export function redo(series: Series, id: string): string {
  const undone = series.readJson<Undone>(`undone/${id}`);
  if (!undone) throw new Refusal("The change that was undone is no longer kept.");
  const { shown } = undone;
  const swaps = undone.swaps.map(({ path, from, to }) => ({ path, from: to, to: from })).reverse();
  apply(series, swaps, shown, `${shown} has changed since the undo, so the change was not brought back.`);
  return shown;
}

/** Git knows only whether a file could be run, so a file that is still there keeps its other permissions. */
function versionOf(state: State, current: Omit<Version, "id"> | undefined): Omit<Version, "id"> {
  const isExecutable = modeOf(state) === EXECUTABLE;
  const version = { isLink: modeOf(state) === LINK, isExecutable, permissions: state.entry?.permissions };
  if (version.permissions !== undefined || current?.permissions === undefined || current.isLink) return version;
  const { permissions } = current;
  if (isExecutable === (current.isExecutable ?? false)) return { ...version, permissions };
  return { ...version, permissions: isExecutable ? permissions | ((permissions & 0o444) >> 2) : permissions & ~0o111 };
}

function onDisk(series: Series, path: string, shown: string) {
  const folder = dirname(series.absolute(path));
  if (realPath(folder) !== folder) throw new Refusal(`A folder above ${shown} is now a link, so it was left alone.`);
  const location = series.onDisk(path);
  const stats = statsOf(location);
  if (!stats) return undefined;
  const entry = entryOf(stats);
  if (!entry) throw new Refusal(`A folder is now where ${shown} was, so it was left alone.`);
  const bytes = stats.size <= LARGEST_KEPT && bytesOnDisk(location, stats);
  if (!bytes) throw new Refusal(`${shown} is unreadable or too large to keep a copy of, so it was left alone.`);
  const version = {
    isLink: entry.mode === LINK,
    isExecutable: entry.mode === EXECUTABLE,
    permissions: entry.permissions,
  };
  return { bytes, version, changedAt: stats.ctimeMs };
}

/** Checks every file before it writes any. In a rename, the new file is written before the old one goes. */
function apply(series: Series, swaps: readonly Swap[], shown: string, ifChanged: string): void {
  for (const { path, from } of swaps) {
    const now = onDisk(series, path, shown);
    if ((now && series.idOf(now.bytes)) !== from?.id) throw new Refusal(ifChanged);
  }
  try {
    for (const { path, to } of swaps) {
      if (to) write(series, path, to);
      else remove(series, path);
    }
  } catch (error) {
    throw new Refusal(`Cannot write ${shown}: ${causeOf(error)}.`);
  }
}

function write(series: Series, path: string, { id, isLink, isExecutable, permissions }: Version): void {
  const bytes = series.keptBytes(id);
  if (!bytes) throw new Refusal("its contents are no longer kept");
  const folder = dirname(series.absolute(path));
  const staged = join(folder, `.plan-review-${randomName()}.tmp`);
  mkdirSync(folder, { recursive: true });
  try {
    if (isLink) symlinkSync(bytes, staged);
    else writeFileSync(staged, bytes, { flag: "wx", flush: true, mode: permissions ?? (isExecutable ? 0o777 : 0o666) });
    if (!isLink && permissions !== undefined) chmodSync(staged, permissions);
    renameSync(staged, series.onDisk(path));
  } finally {
    rmSync(staged, { force: true });
  }
}

/** As in git, the folders that this leaves empty go too. */
function remove(series: Series, path: string): void {
  rmSync(series.onDisk(path));
  try {
    for (let folder = dirname(series.absolute(path)); folder !== series.cwd; folder = dirname(folder))
      rmdirSync(folder);
  } catch {
    // The folder has other files.
  }
}
