import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Bubblewrap, pathInScratch } from "../../gate/sandbox/bubblewrap.js";
import { isWithin, tempFolderOf } from "../../gate/shell/paths.js";

const MOST_BYTES = 256 * 1024 * 1024;
const MOST_ENTRIES = 5000;

/**
 * The person's temp folders as bubblewrap shows them. They hold sockets, tmux's above all, so they are never mounted.
 * The regular files that a command names are copied into the scratch folder instead, where it may also change them.
 */
export class TempFiles {
  private bytes = 0;
  private entries = 0;

  constructor(
    private readonly sandbox: Bubblewrap,
    private readonly scratch: string,
  ) {}

  /** Gets the scratch folder ready for one command. Returns the named paths that exist and stay hidden. */
  prepare(named: readonly string[]): string[] {
    const { tempFolders } = this.sandbox;
    for (const folder of tempFolders) fs.mkdirSync(this.copyOf(folder) ?? this.scratch, { recursive: true });
    return named.flatMap(expand).flatMap((path) => (tempFolders.includes(path) ? [] : this.copy(path)));
  }

  isHidden(path: string): boolean {
    const copy = this.copyOf(path);
    return copy !== undefined && fs.existsSync(path) && !fs.existsSync(copy);
  }

  /** The scratch copy of a path, if the file exists only there or the copy is newer. */
  newerVersionOf(path: string): string | undefined {
    const copy = this.copyOf(path);
    if (!copy || !fs.existsSync(copy)) return undefined;
    if (!fs.existsSync(path)) return copy;
    return fs.statSync(copy).isFile() && isNewer(fs.statSync(copy), fs.statSync(path)) ? copy : undefined;
  }

  /** Where a path's copy belongs in the scratch folder. Mounted paths and the scratch folder itself have none. */
  private copyOf(path: string): string | undefined {
    const { sandbox, scratch } = this;
    const folder = tempFolderOf(path, sandbox) ?? path;
    const isMounted = sandbox.mounts.some((mount) => isWithin(path, mount.path) && isWithin(mount.path, folder));
    return isMounted || isWithin(path, scratch) ? undefined : pathInScratch(sandbox, scratch, path);
  }

  private copy(path: string): string[] {
    const copy = this.copyOf(path);
    if (!copy || !fs.existsSync(path)) return [];
    try {
      const stats = fs.statSync(path);
      if (++this.entries > MOST_ENTRIES || !this.makeFolder(dirname(copy))) return [path];
      if (stats.isFile()) return this.copyFile(path, stats, copy) ? [] : [path];
      if (!stats.isDirectory() || !this.makeFolder(copy)) return [path];
      // A link to a folder may lead anywhere, or in a circle.
      if (fs.lstatSync(path).isSymbolicLink()) return [path];
      const hidden = fs.readdirSync(path).flatMap((name) => this.copy(join(path, name)));
      return this.entries > MOST_ENTRIES ? [`${path} (in part)`] : hidden;
    } catch {
      return [path];
    }
  }

  private copyFile(path: string, stats: fs.Stats, copy: string): boolean {
    const existing = fs.lstatSync(copy, { throwIfNoEntry: false });
    if (existing && !isNewer(stats, existing)) return true;
    fs.rmSync(copy, { force: true });
    if (this.bytes + stats.size > MOST_BYTES) return false;
    this.bytes += stats.size;
    fs.copyFileSync(path, copy, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    return true;
  }

  /**
   * Makes a folder, or returns false if a file or link is there. A link could lead a copy out of the scratch folder.
   */
  private makeFolder(path: string): boolean {
    if (path === this.scratch) return true;
    if (!this.makeFolder(dirname(path))) return false;
    const existing = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!existing) fs.mkdirSync(path);
    return existing?.isDirectory() ?? true;
  }
}

/** Compares with a small margin, because copying rounds a file's time. */
function isNewer(one: fs.Stats, other: fs.Stats): boolean {
  return one.mtimeMs > other.mtimeMs + 0.01;
}

/** The paths that match `*` and `?`. A pattern's folders are left out: `/tmp/*` would otherwise copy everything. */
function expand(pattern: string): string[] {
  const matches = (path: string): string[] => {
    if (!/[*?]/.test(path)) return [path];
    const escaped = basename(path).replace(/[^\w*?]/g, "\\$&");
    const name = new RegExp(`^${escaped.replace(/\*+/g, ".*").replaceAll("?", ".")}$`);
    return matches(dirname(path)).flatMap((folder) =>
      namesIn(folder).flatMap((each) => (name.test(each) ? join(folder, each) : [])),
    );
  };
  return matches(pattern).filter((path) => path === pattern || namesIn(path).length === 0);
}

function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}
