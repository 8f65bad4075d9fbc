// Where series are kept, and for how long. A shelf is `plan-review` in a project's git folder, or else `series` in the
// host's own folder. Beside each series lies an empty file for each of its owners.
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { gitFoldersOf, textOrNothing } from "../paths.js";
import { shortHash } from "./series.js";

const KEPT_FOR_MS = 30 * 24 * 60 * 60 * 1000;
const OWNER = /\.\w+\.owner$/;
const SNAPSHOT = /^[\da-f]{8}-[\da-f-]{27}$/;

export class Storage {
  private readonly ownShelf: string;
  private readonly gitShelf: string | undefined;

  constructor(
    private readonly home: string,
    repository: string | undefined,
  ) {
    this.ownShelf = join(home, "series");
    this.gitShelf = repository && join(gitFoldersOf(repository).common, "plan-review");
  }

  /** The folder that a series has, or would get. */
  folderOf(name: string): string {
    const own = join(this.ownShelf, name);
    if (!this.gitShelf || existsSync(own)) return own;
    const inGit = join(this.gitShelf, name);
    return existsSync(inGit) || isWritableFolder(dirname(this.gitShelf)) ? inGit : own;
  }

  /** Makes the series' folder if need be. The owner comes first, as a sweep removes a folder that has none. */
  keep(name: string, owner: string): void {
    const folder = this.folderOf(name);
    const shelf = dirname(folder);
    if (existsSync(ownerFile(folder, owner)) && existsSync(folder)) return;
    if (shelf === this.ownShelf) this.makeHome();
    mkdirSync(shelf, { recursive: true, mode: 0o700 });
    writeFileSync(ownerFile(folder, owner), "");
    mkdirSync(join(folder, "objects"), { recursive: true, mode: 0o700 });
    if (shelf !== this.ownShelf) this.remember(shelf);
  }

  markUsed(name: string): void {
    try {
      utimesSync(this.folderOf(name), new Date(), new Date());
    } catch {
      // A series that is gone is reported when it is read.
    }
  }

  /** The owner's file goes at once, so that after a crash any sweep finishes the job. */
  async release(name: string, owner: string): Promise<void> {
    const folder = this.folderOf(name);
    rmSync(ownerFile(folder, owner), { force: true });
    if (SNAPSHOT.test(name) && !ownedIn(dirname(folder)).has(name)) await remove(join(this.home, name));
    await sweepShelf(dirname(folder));
  }

  /** Goes by age too, because no host tells us when a session is abandoned or deleted. */
  async sweep(): Promise<void> {
    const lists = namesIn(join(this.home, "projects")).map((name) => join(this.home, "projects", name));
    for (const shelf of new Set([this.ownShelf, this.gitShelf, ...lists.map(textOrNothing)]))
      if (shelf === this.ownShelf || (shelf && basename(shelf) === "plan-review")) await sweepShelf(shelf);
    for (const list of lists) if (!existsSync(textOrNothing(list))) await remove(list);

    const snapshots = namesIn(this.home).filter((name) => SNAPSHOT.test(name));
    if (snapshots.length > 0) this.makeHome();
    for (const name of snapshots) if (isUnused(join(this.home, name))) await remove(join(this.home, name));
  }

  /** Lists the shelf, so that a sweep reaches it from any other project. */
  private remember(shelf: string): void {
    const list = join(this.home, "projects", shortHash(shelf));
    try {
      if (existsSync(list)) return;
      this.makeHome();
      mkdirSync(dirname(list), { recursive: true });
      writeFileSync(list, shelf);
    } catch {
      // With a read-only home folder, the shelf is still swept from its own project.
    }
  }

  /** The host's folder may be inside a repository of dotfiles. */
  private makeHome(): void {
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    if (textOrNothing(join(this.home, ".gitignore")) === "") writeFileSync(join(this.home, ".gitignore"), "*\n");
  }
}

async function sweepShelf(shelf: string): Promise<void> {
  const names = namesIn(shelf);
  const owned = ownedIn(shelf);
  const seriesOf = (name: string): string => name.replace(OWNER, "");
  const unused = new Set(names.filter((name) => !OWNER.test(name) && isUnused(join(shelf, name))));
  for (const name of names) {
    const isStray = !names.includes(seriesOf(name)) && isUnused(join(shelf, name));
    if (!owned.has(seriesOf(name)) || unused.has(seriesOf(name)) || isStray) await remove(join(shelf, name));
  }
  await rmdir(shelf).catch(() => {});
}

function ownedIn(shelf: string): Set<string> {
  return new Set(namesIn(shelf).flatMap((name) => (OWNER.test(name) ? name.replace(OWNER, "") : [])));
}

function ownerFile(folder: string, owner: string): string {
  return `${folder}.${shortHash(owner)}.owner`;
}

function isUnused(path: string): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - KEPT_FOR_MS;
}

function isWritableFolder(path: string): boolean {
  try {
    accessSync(`${path}/`, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
