import { createHash } from "node:crypto";
import { createReadStream, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Entry, EXECUTABLE, FILE, LINK, type Manifest } from "./manifest.js";
import { headerOf, type Series } from "./series.js";

const MIB = 1024 * 1024;
export const LARGEST_KEPT = 16 * MIB;
/** The budget of one checkpoint. Past it, a change is still seen, but has no diff. */
const MOST_FILES = 10_000;
const MOST_KEPT_BYTES = 64 * MIB;
const MOST_READ_BYTES = 512 * MIB;
/** Some file systems count time in steps of two seconds, in which a file can change again unseen. */
const CLOCK_STEP_MS = 2000;
const LONGEST_TURN_MS = 8;

/** Reads the files of one checkpoint from disk, within its budget. */
export class FileReader {
  readonly entries = new Map<string, Entry | null>();
  /** The contents that are to be kept, and that the previous checkpoint lacks, by path. */
  readonly fresh = new Map<string, { readonly id: string; readonly bytes: Buffer }>();
  private readonly spent = { files: 0, kept: 0, read: 0 };
  private readonly links = new Map<string, boolean>();
  private turnBegan = performance.now();

  constructor(
    private readonly series: Series,
    private readonly previous?: Manifest,
    private readonly signal?: AbortSignal,
  ) {}

  /** Gives a file an entry, and says whether it is there. Without `mayKeep` it gets only a name for its state. */
  async read(path: string, mayKeep = true): Promise<boolean> {
    if (this.entries.has(path)) return true;
    await this.letKeysThrough();
    const location = this.series.onDisk(path);
    const stats = statsOf(location);
    const seen = stats && entryOf(stats);
    if (!stats || !seen || this.isBehindLink(path)) return false;

    const { spent, previous } = this;
    const isRead = ++spent.files <= MOST_FILES;
    const isKept = isRead && mayKeep && stats.size <= LARGEST_KEPT && spent.kept + stats.size <= MOST_KEPT_BYTES;
    if (isKept) spent.kept += stats.size;
    const known = previous?.entries.get(path);
    const isSettled = stats.ctimeMs < (previous?.takenAt ?? 0) - CLOCK_STEP_MS;
    const isUnchanged = isSettled && known?.stamp === seen.stamp && known?.changedAt === seen.changedAt;

    let id = isUnchanged ? known?.id : undefined;
    const isDue = isRead && (!id || (isKept && !known?.blob)) && spent.read + stats.size <= MOST_READ_BYTES;
    if (isDue) spent.read += stats.size;
    const bytes = isDue && stats.size <= LARGEST_KEPT ? bytesOnDisk(location, stats) : undefined;
    if (isDue) id = bytes ? this.series.idOf(bytes) : await this.hash(location, stats);
    let blob = id === known?.id ? known?.blob : undefined;
    if (isKept && id && bytes && !blob) {
      this.fresh.set(path, { id, bytes });
      blob = id;
    }
    this.entries.set(path, { ...seen, id, blob, ignoresMode: this.series.ignoresMode || undefined });
    return true;
  }

  setBlob(path: string, blob: string | undefined): void {
    const entry = this.entries.get(path);
    if (entry) this.entries.set(path, { ...entry, blob });
  }

  /** As for git, a file is gone when a link has taken the place of its folder. */
  private isBehindLink(path: string): boolean {
    const folder = posix.dirname(path);
    if (folder === ".") return false;
    const isLink =
      this.links.get(folder) ?? (statsOf(this.series.onDisk(folder))?.isSymbolicLink() || this.isBehindLink(folder));
    this.links.set(folder, isLink);
    return isLink;
  }

  private hash(location: Buffer, stats: Stats): Promise<string | undefined> {
    const hash = createHash(this.series.objectFormat).update(headerOf(stats.size));
    return createReadStream(location, { signal: this.signal, highWaterMark: MIB })
      .forEach((chunk) => void hash.update(chunk))
      .then(
        () => hash.digest("hex"),
        () => undefined,
      );
  }

  /** Small files are read synchronously, which is several times faster, so the screen needs its turn. */
  private async letKeysThrough(): Promise<void> {
    if (performance.now() - this.turnBegan < LONGEST_TURN_MS) return;
    await nextTurn();
    this.signal?.throwIfAborted();
    this.turnBegan = performance.now();
  }
}

export function statsOf(location: Buffer | string): Stats | undefined {
  try {
    return lstatSync(location, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder, a pipe or a device counts as absent, as in git. */
export function entryOf(stats: Stats): Entry | undefined {
  if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
  return {
    mode: stats.isSymbolicLink() ? LINK : stats.mode & 0o100 ? EXECUTABLE : FILE,
    stamp: `${stats.size} ${stats.mtimeMs}`,
    changedAt: stats.ctimeMs,
    permissions: stats.mode & 0o7777,
  };
}

/** A link's bytes are its target. */
export function bytesOnDisk(location: Buffer, stats: Stats): Buffer | undefined {
  try {
    return stats.isSymbolicLink() ? readlinkSync(location, "buffer") : readFileSync(location);
  } catch {
    return undefined;
  }
}
