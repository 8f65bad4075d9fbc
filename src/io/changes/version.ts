import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";

/** One state of a file. */
export interface Version {
  readonly kind: "file" | "executable" | "link" | "repository";
  /** Git's name for the content, or a submodule's commit. Missing when the file was not read. */
  readonly id?: string;
  /** Its size and time on disk, which stand in for the content of a file that was not read. */
  readonly stamp?: string;
  /** For a submodule, or another repository inside this one, that had changes of its own. */
  readonly baseline?: Baseline;
}

/** A repository at one moment: its commit, and each file that differed from that commit. */
export interface Baseline {
  readonly commit?: string;
  readonly dirty: readonly (readonly [name: string, version: Version | null])[];
  readonly ignored: readonly string[];
}

/** A larger file is neither copied nor compared line by line. */
export const LARGEST_COMPARED = 2 * 1024 * 1024;

const KINDS: Record<string, Version["kind"]> = {
  100644: "file",
  100755: "executable",
  120000: "link",
  160000: "repository",
};

export function versionInGit(mode = "", id = ""): Version | null {
  const kind = KINDS[mode];
  return kind ? { kind, id } : null;
}

export function statsOf(path: Buffer): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** A file's kind, size and time, without reading it. A folder, pipe or device counts as absent, as in git. */
export function versionOnDisk(path: Buffer): Version | null {
  const stats = statsOf(path);
  if (stats?.isDirectory())
    return existsSync(Buffer.concat([path, Buffer.from("/.git")])) ? { kind: "repository" } : null;
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return null;
  const kind = stats.isSymbolicLink() ? "link" : stats.mode & 0o100 ? "executable" : "file";
  return { kind, stamp: `${stats.size} ${stats.mtimeMs}` };
}

/** A link's content is its target. Gives nothing for a file that is too large or cannot be read. */
export function contentOnDisk(path: Buffer): Buffer | undefined {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return readlinkSync(path, "buffer");
    return stats.isFile() && stats.size <= LARGEST_COMPARED ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Git's object id for the content. The length of `otherId` tells whether the repository uses SHA-1 or SHA-256. */
export function idOf(content: Buffer, otherId = ""): string {
  return createHash(otherId.length === 64 ? "sha256" : "sha1")
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest("hex");
}

/** Returns a function to await between synchronous reads. It yields every 8 ms, so that keys are still handled. */
export function createPacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () => {
    if (performance.now() - since < 8) return undefined;
    since = performance.now();
    return nextTurn();
  };
}
