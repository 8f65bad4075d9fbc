import { createHash } from "node:crypto";
import { createReadStream, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Entry, EXECUTABLE, FILE, LINK, type Manifest } from "./manifest.js";
import type { Series } from "./series.js";

const MIB = 1024 * 1024;
export const LARGEST_KEPT = 16 * MIB;
/** The budget of one checkpoint. Past it, a change is still seen, but has no diff. */
const MOST_FILES = 10_000;
const MOST_KEPT_BYTES = 64 * MIB;
const MOST_HASHED_BYTES = 512 * MIB;
/** Past this many, files that git will stage anyway are left to it. It writes one pack, which is much faster. */
export const MOST_LOOSE = 200;
/** Some file systems count time in steps of two seconds, in which a file can change again unseen. */
const CLOCK_STEP_MS = 2000;
const LONGEST_TURN_MS = 8;

/** What is kept of a file: only a name for its state, its bytes, or its bytes unless git's blob will have them. */
export type Keeping = "identity" | "bytes" | "staged";

/** Reads the files of one checkpoint from disk, within its budget. */
export class FileReader {
  readonly entries = new Map<string, Entry | null>();
  private readonly kept = new Set<string>();
  private readonly newIds: string[] = [];
  private readonly spent = { files: 0, kept: 0, hashed: 0 };
  private turnBegan = performance.now();

  constructor(
    private readonly series: Series,
    private readonly previous?: Manifest,
    private readonly signal?: AbortSignal,
  ) {}

  /** Adds a file to the entries, and says whether its bytes were kept. */
  async read(path: string, keeping: Keeping): Promise<boolean> {
    if (this.entries.has(path)) return this.kept.has(path);
    await this.letKeysThrough();
    const location = this.series.onDisk(path);
    const stats = statsOf(location);
    const entry = stats && entryOf(stats);
    this.entries.set(path, entry ?? null);
    if (!stats || !entry) return false;

    const { spent } = this;
    const isRead = ++spent.files <= MOST_FILES;
    const isKept =
      isRead && keeping !== "identity" && stats.size <= LARGEST_KEPT && spent.kept + stats.size <= MOST_KEPT_BYTES;
    let id = this.knownId(path, entry);
    if (isKept) id ??= this.keep(location, stats, keeping);
    else if (isRead) id ??= await this.hash(location, stats);
    if (!id) return false;

    this.entries.set(path, { ...entry, id });
    if (!isKept) return false;
    spent.kept += stats.size;
    this.kept.add(path);
    return true;
  }

  setAside(path: string): void {
    const entry = this.entries.get(path);
    if (entry) this.entries.set(path, { ...entry, isAside: true });
  }

  /** Frees the space of a checkpoint that failed. */
  discard(): void {
    for (const id of this.newIds) this.series.dropBytes(id);
  }

  private knownId(path: string, { stamp, changedAt = 0 }: Entry): string | undefined {
    const known = this.previous?.entries.get(path);
    if (!known || known.stamp !== stamp || known.changedAt !== changedAt) return undefined;
    return changedAt < (this.previous?.takenAt ?? 0) - CLOCK_STEP_MS ? known.id : undefined;
  }

  private keep(location: Buffer, stats: Stats, keeping: Keeping): string | undefined {
    const bytes = bytesOnDisk(location, stats);
    if (!bytes) return undefined;
    const id = this.series.idOf(bytes);
    // Git may change line ends, so a file with a CR is never left to it.
    if (keeping === "staged" && this.kept.size >= MOST_LOOSE && !bytes.includes("\r")) return id;
    if (this.series.keepBytes(id, bytes)) this.newIds.push(id);
    return id;
  }

  private async hash(location: Buffer, stats: Stats): Promise<string | undefined> {
    if (this.spent.hashed + stats.size > MOST_HASHED_BYTES) return undefined;
    this.spent.hashed += stats.size;
    if (stats.size < MIB) {
      const bytes = bytesOnDisk(location, stats);
      return bytes && this.series.idOf(bytes);
    }
    const hash = createHash(this.series.objectFormat).update(`blob ${stats.size}\0`);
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
