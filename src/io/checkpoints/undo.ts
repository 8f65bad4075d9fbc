import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HunkRange } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";
import { realPath } from "../paths.js";
import { causeOf } from "../text-file.js";
import { Contents } from "./contents.js";
import { bytesOnDisk, entryOf, LARGEST_KEPT, statsOf } from "./file-reader.js";
import { areaOf, type Entry, EXECUTABLE, isInside, LINK, type Manifest, REPOSITORY } from "./manifest.js";
import { withoutHunk } from "./revert-hunk.js";
import { randomName, type Series } from "./series.js";
import { type Difference, isSameMode } from "./states.js";

/** One file's part in an undo. The bytes of both states are among the series' objects. An absent file has none. */
interface Swap {
  readonly path: string;
  readonly from?: Entry;
  readonly to?: Entry;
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
  const modes = [before?.mode, after?.mode];
  if (modes.includes(REPOSITORY))
    throw new Refusal(`${shown} is a repository of its own, which cannot be undone here.`);
  if (!isInside("", path) && !areaOf(later.areas, path))
    throw new Refusal(`${shown} is outside the workspace, so its contents were not kept.`);
  const contents = new Contents(series, later.areas);
  const old = before && (await contents.exactBytes(before));
  if (before && !old) throw new Refusal(`The exact bytes that ${shown} had were not kept, so it cannot be undone.`);
  const seen = after && (await contents.exactBytes(after));

  // From here on nothing is awaited, so the file that is checked is the one that is replaced.
  const now = onDisk(series, path, shown);
  // The bytes of a committed file are partly a guess, so its age counts too.
  const isOld = !after?.id && (now?.entry.changedAt ?? 0) < later.takenAt;
  const isAsShown = now && after ? isSameMode(now.entry, after) && (seen?.equals(now.bytes) || isOld) : !now && !after;
  if (!isAsShown) throw new Refusal(`${shown} has changed since this diff was made. Nothing was undone.`);
  const keep = (bytes: Buffer, { mode, permissions }: Entry): Entry => ({
    mode,
    permissions,
    id: series.keepBytes(bytes),
  });
  const current = now && keep(now.bytes, now.entry);

  let swaps: Swap[] = [{ path, from: current }];
  const rest = hunk && !modes.includes(LINK) ? withoutHunk(old ?? NOTHING, now?.bytes ?? NOTHING, hunk) : undefined;
  // An added file of which nothing is left goes. A deleted one comes back with the lines of the hunk.
  if (rest && now && (before || rest.length > 0)) {
    swaps = [{ path, from: current, to: keep(rest, now.entry) }];
  } else if (before && old) {
    const restored = keep(rest ?? old, { ...before, permissions: permissionsOf(before, now?.entry) });
    if (before.path === path) swaps = [{ path, from: current, to: restored }];
    else swaps.unshift({ path: before.path, to: restored });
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
function permissionsOf(before: Entry, now: Entry | undefined): number | undefined {
  if (before.permissions !== undefined || now?.permissions === undefined || now.mode === LINK)
    return before.permissions;
  const { permissions } = now;
  if (isSameMode(before, now)) return permissions;
  return before.mode === EXECUTABLE ? permissions | ((permissions & 0o444) >> 2) : permissions & ~0o111;
}

function onDisk(series: Series, path: string, shown: string): { bytes: Buffer; entry: Entry } | undefined {
  const folder = dirname(series.absolute(path));
  if (realPath(folder) !== folder) throw new Refusal(`A folder above ${shown} is now a link, so it was left alone.`);
  const location = series.onDisk(path);
  const stats = statsOf(location);
  if (!stats) return undefined;
  const entry = entryOf(stats);
  if (!entry) throw new Refusal(`A folder is now where ${shown} was, so it was left alone.`);
  const bytes = stats.size <= LARGEST_KEPT && bytesOnDisk(location, stats);
  if (!bytes) throw new Refusal(`${shown} is unreadable or too large to keep a copy of, so it was left alone.`);
  return { bytes, entry: { ...entry, ignoresMode: series.ignoresMode } };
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

function write(series: Series, path: string, { id = "", mode, permissions }: Entry): void {
  const [isLink, isExecutable] = [mode === LINK, mode === EXECUTABLE];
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
