// Where series are kept, and for how long. A shelf is `plan-review` in a project's git folder, or else `series` in the
// host's own folder. Beside each series lies an empty file for each of its owners.
import { accessSync, constants, existsSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { gitFoldersOf, namesIn, repositoryOf, textOrNothing } from "../paths.js";
import { randomName, Series, shortHash } from "./series.js";

const KEPT_FOR_MS = 30 * 24 * 60 * 60 * 1000;
const OWNER = /\.\w+\.owner$/;
const SNAPSHOT = /^[\da-f]{8}-[\da-f-]{27}$/;

export class Storage {
  private readonly ownShelf: string;

  constructor(
    private readonly home: string,
    private readonly cwd: string,
  ) {
    this.ownShelf = join(home, "series");
  }

  /** The series of a checkpoint, or a new one. An id comes from records, so only part of it may become a path. */
  seriesOf(id?: string): Series {
    const repositories = repositoriesAround(this.cwd);
    const fresh = `${repositories.length > 0 ? "g" : "p"}${randomName()}`;
    const name = id === undefined ? fresh : (/^[\w-]+/.exec(id)?.[0] ?? "none");
    // The work may have included `git init` in the working folder.
    const holder = repositories.find((each) => existsSync(join(shelfOf(each), name)));
    const root = name.startsWith("p") ? undefined : (holder ?? repositories[0]);
    const own = join(this.ownShelf, name);
    const isInGit = root && !existsSync(own) && (holder || isWritableFolder(dirname(shelfOf(root))));
    return new Series(name, isInGit ? join(shelfOf(root), name) : own, root ?? this.cwd, this.cwd);
  }

  /** Makes the series' folder if need be. The owner comes first, as a sweep removes a folder that has none. */
  keep({ folder }: Series, owner: string): void {
    const shelf = dirname(folder);
    if (existsSync(ownerFile(folder, owner)) && existsSync(folder)) return;
    if (shelf === this.ownShelf) this.makeHome();
    putOnShelf(ownerFile(folder, owner));
    mkdirSync(join(folder, "objects"), { recursive: true, mode: 0o700 });
    if (shelf !== this.ownShelf) this.remember(shelf);
  }

  markUsed({ folder }: Series): void {
    try {
      utimesSync(folder, new Date(), new Date());
    } catch {
      // A series that is gone is reported when it is read.
    }
  }

  /** The owner's file goes at once, so that after a crash any sweep finishes the job. */
  async release({ name, folder }: Series, owner: string): Promise<void> {
    rmSync(ownerFile(folder, owner), { force: true });
    if (SNAPSHOT.test(name) && !ownedIn(dirname(folder)).has(name)) await remove(join(this.home, name));
    await sweepShelf(dirname(folder));
  }

  /** Goes by age too, because no host tells us when a session is abandoned or deleted. */
  async sweep(): Promise<void> {
    const lists = namesIn(join(this.home, "projects")).map((name) => join(this.home, "projects", name));
    const shelves = [...repositoriesAround(this.cwd).map(shelfOf), ...lists.map(textOrNothing)];
    for (const shelf of new Set([this.ownShelf, ...shelves.filter((each) => basename(each) === "plan-review")]))
      await sweepShelf(shelf);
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

/** The innermost comes first. They are looked up each time, since a session can outlast a `git init`. */
function repositoriesAround(folder: string): string[] {
  const repository = repositoryOf(folder);
  if (!repository) return [];
  return dirname(repository) === repository ? [repository] : [repository, ...repositoriesAround(dirname(repository))];
}

function shelfOf(repository: string): string {
  return join(gitFoldersOf(repository).common, "plan-review");
}

/** Another process removes an empty shelf, and may do so just after we have made it. */
function putOnShelf(file: string, triesLeft = 10): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, "");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || triesLeft === 0) throw error;
    putOnShelf(file, triesLeft - 1);
  }
}

async function sweepShelf(shelf: string): Promise<void> {
  const [names, owned] = [namesIn(shelf), ownedIn(shelf)];
  for (const name of names) {
    const series = name.replace(OWNER, "");
    if (!owned.has(series) || isUnused(join(shelf, names.includes(series) ? series : name)))
      await remove(join(shelf, name));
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

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
