import { existsSync, realpathSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { Refusal } from "../core/refusal.js";
import type { Location, Opened, Workspace } from "../core/workspace.js";
import { type FileList, listFiles, visit } from "./file-list.js";
import { absolutePath, isWithin, repositoryOf } from "./paths.js";
import { causeOf, readTextFile } from "./text-file.js";

const LARGEST_FILE = 2 * 1024 * 1024;
const MOST_NAMESAKES = 50;
const ABSENT_CODES = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG"]);

/** The repository that holds a folder, or else the folder itself. */
export class DiskWorkspace implements Workspace {
  private readonly root: string;
  private readonly realRoot: string;
  private list: Promise<FileList> | undefined;

  constructor(private readonly cwd: string) {
    this.root = repositoryOf(cwd) ?? cwd;
    this.realRoot = existsSync(this.root) ? realpathSync(this.root) : this.root;
  }

  async locate(names: readonly string[], planPath?: string): Promise<ReadonlyMap<string, Location>> {
    this.list = undefined;
    const found = new Map<string, Location>();
    const planFolder = planPath && dirname(absolutePath(this.cwd, planPath));
    for (const name of names) {
      const location = await this.citedFrom(planFolder, name);
      if (location) found.set(name, location);
    }
    const rest = names.filter((name) => !found.has(name));
    if (rest.length === 0) return found;

    const list = await this.files();
    for (const [name, endingWithIt] of await pathsEndingWith(rest, list)) {
      // git still lists a file that was deleted or renamed without it.
      const present = await Promise.all(endingWithIt.map((path) => this.at(join(this.root, path))));
      const [first, ...others] = present.filter((location) => location !== undefined);
      if (first)
        found.set(
          name,
          others.length === 0 ? first : { kind: "several", paths: [first, ...others].map(({ path }) => path) },
        );
      else if (list.isComplete) found.set(name, await this.absent(planFolder, name));
    }
    return found;
  }

  async open(path: string): Promise<Opened> {
    const absolute = absolutePath(this.cwd, path);
    const refuse = (error: unknown): never => {
      throw new Refusal(`Cannot read ${path}: ${causeOf(error)}.`);
    };
    const stats = await stat(absolute).catch(refuse);
    if (stats.isDirectory()) {
      const entries = await readdir(absolute, { withFileTypes: true }).catch(refuse);
      const names = (isFolder: boolean): string[] =>
        entries.flatMap((entry) => (entry.isDirectory() === isFolder ? entry.name + (isFolder ? "/" : "") : [])).sort();
      return { kind: "folder", names: [...names(true), ...names(false)] };
    }
    // Opening a pipe or a device could wait for ever.
    if (!stats.isFile()) throw new Refusal(`${path} is a pipe, a socket or a device, not a file.`);
    return { kind: "file", text: (await readTextFile(absolute, path, LARGEST_FILE)).text };
  }

  async complete(query: string, limit: number, signal: AbortSignal): Promise<string[]> {
    const wanted = query.toLowerCase().replace(/^(?:\.\.?\/)+/, "");
    // Some of them may be gone, as git lists a deleted file until that is staged.
    const kept = 2 * limit;
    const best: { path: string; rank: number }[] = [];
    const consider = (path: string): void => {
      const at = path.toLowerCase().lastIndexOf(wanted);
      if (at === -1) return;
      // A match at the start of the name or of the path comes first, then one inside the name; short paths win ties.
      const nameAt = path.lastIndexOf("/") + 1;
      const rank = (at === nameAt || at === 0 ? 0 : at > nameAt ? 1000 : 2000) + path.length;
      if (rank >= (best[kept - 1]?.rank ?? Number.POSITIVE_INFINITY)) return;
      best.splice(best.findLastIndex((each) => each.rank <= rank) + 1, 0, { path, rank });
      best.splice(kept);
    };
    await visit(await this.files(), consider, signal);
    const present = await Promise.all(best.map(({ path }) => this.at(join(this.root, path))));
    return present.flatMap((location) => location?.path ?? []).slice(0, limit);
  }

  private files(): Promise<FileList> {
    this.list ??= listFiles(this.root);
    return this.list;
  }

  private async citedFrom(planFolder: string | undefined, name: string): Promise<Location | undefined> {
    const ifPresent = async (absolute: string | undefined): Promise<Location | undefined> =>
      absolute && existsSync(absolute) ? this.at(absolute) : undefined;
    const beside = planFolder && !isAbsolute(name) ? join(planFolder, name) : undefined;
    const bare = withoutDots(name);
    if (bare === name) return (await this.atExactPath(name)) ?? ifPresent(beside);
    // A plan that was moved, or piped in, still has the links that it was written with.
    return (await ifPresent(beside)) ?? (await ifPresent(join(this.cwd, name))) ?? this.atExactPath(bare);
  }

  /** Plans give paths from the working folder or from the repository's root, now and then behind an `@` or a slash. */
  private async atExactPath(name: string): Promise<Location | undefined> {
    const absolute = absolutePath(this.cwd, name);
    const here = await this.at(absolute);
    if (here && here.kind !== "outside") return here;
    const fromRoot = join(this.root, name.replace(/^@\/?/, ""));
    const there = fromRoot === absolute ? undefined : await this.at(fromRoot);
    return there?.kind === "file" || (there?.kind === "folder" && !isAbsolute(name)) ? there : here;
  }

  private async at(absolute: string): Promise<(Location & { path: string }) | undefined> {
    if (!isWithin(absolute, this.root)) return { kind: "outside", path: absolute };
    const path = this.shown(absolute);
    try {
      const real = await realpath(absolute);
      if (!isWithin(real, this.realRoot)) return { kind: "outside", path };
      const stats = await stat(real);
      if (stats.isDirectory()) return { kind: "folder", path };
      const target = this.shown(join(this.root, relative(this.realRoot, real)));
      return { kind: "file", path, modifiedAt: stats.mtimeMs, ...(target !== path && { target }) };
    } catch (error) {
      // A link loop or an unreadable file counts as present. Opening it reports the cause.
      return ABSENT_CODES.has((error as NodeJS.ErrnoException).code ?? "")
        ? undefined
        : { kind: "file", path, modifiedAt: 0 };
    }
  }

  private async absent(planFolder: string | undefined, name: string): Promise<Location> {
    if (isAbsolute(name)) return { kind: "absent", hasFirstFolder: true, path: this.shown(name) };
    const bare = withoutDots(name);
    const linked = planFolder && name.startsWith("../") ? join(planFolder, name) : undefined;
    if (linked && isWithin(linked, this.root))
      return { kind: "absent", hasFirstFolder: true, path: this.shown(linked) };
    const [first = "", ...rest] = bare.split("/");
    const folder = await this.atExactPath(first);
    if (folder?.kind !== "folder") return { kind: "absent", hasFirstFolder: false };
    return { kind: "absent", hasFirstFolder: true, path: this.shown(join(this.cwd, folder.path, ...rest)) };
  }

  private shown(absolute: string): string {
    return relative(this.cwd, absolute).replaceAll(sep, "/") || ".";
  }
}

function withoutDots(name: string): string {
  return name.replace(/^(?:\.\.?\/)+(?=.)/, "");
}

/** For each name, the files and folders whose path ends with it: plans often leave the first folders out. */
async function pathsEndingWith(names: readonly string[], list: FileList): Promise<Map<string, string[]>> {
  const endOf = (name: string): string => withoutDots(name).replace(/\/$/, "");
  const wanted = new Map(names.map((name) => [endOf(name), new Set<string>()]));
  const consider = (path: string): void => {
    for (let at = 0, slash = 0; slash !== -1; at = slash + 1) {
      const matches = wanted.get(path.slice(at));
      if (matches && matches.size < MOST_NAMESAKES) matches.add(path);
      slash = path.indexOf("/", at);
    }
  };
  const folders = new Set<string>();
  await visit(list, (path) => {
    consider(path);
    for (let folder = dirname(path); folder !== "." && !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder);
      consider(folder);
    }
  });
  return new Map(names.map((name) => [name, [...(wanted.get(endOf(name)) ?? [])]]));
}
