// What git says of an area, from the person's own index.
import { constants, copyFileSync, existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin, realPath } from "../paths.js";
import { statsOf } from "./file-reader.js";
import { below, type Entry, type IndexFacts, type Place, readable } from "./manifest.js";
import type { Series } from "./series.js";

export interface Status {
  /** Missing before the first commit. */
  commit?: string;
  /** What differs from the commit, tracked files first. Each has the state that it is in if it is not on disk. */
  readonly dirty: Map<string, Entry | null>;
  readonly deleted: string[];
  /** Untracked repositories. */
  readonly repositories: string[];
  readonly ignored: string[];
  untrackedIn?: string;
}

const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind"],
  ...["--no-renames", "--ignore-submodules=all"],
];
const UNTRACKED = ["--untracked-files=all", "--ignored=matching"];
const MOST_SKIPPED = 1000;
/** A line of `--porcelain=v2` for a changed file: how the disk differs from the index, its mode, blob and name. */
const CHANGED = /^1 .(.)(?: \S+){3} (\d+) \S+ (\S+) (.*)/s;
const UNTRACKED_OR_IN_CONFLICT = /^(?:\?|u(?: \S+){9}) (.*)/s;

export async function statusOf(series: Series, place: Place, signal?: AbortSignal): Promise<Status> {
  const status: Status = { dirty: new Map(), deleted: [], repositories: [], ignored: [] };
  const run = (...words: string[]): Promise<string> =>
    series.git(place, [...STATUS, ...words], { signal, settings: [series.ownLfsFolder] });

  let output: string;
  if (reachesBeyondProject(series, place) && (await hidesUntracked(series, place, signal))) {
    // In the home folder itself, every private file would be among the untracked ones.
    status.untrackedIn = holdsHome(series.cwd) ? ".git" : series.here;
    output = (await run("--untracked-files=no")) + (await run(...UNTRACKED, "--", readable(status.untrackedIn)));
  } else output = await run(...UNTRACKED);

  for (const line of output.split("\0")) {
    const [, onDisk, mode = "", blob, changed] = CHANGED.exec(line) ?? [];
    const other = UNTRACKED_OR_IN_CONFLICT.exec(line)?.[1];
    if (changed && mode === "000000") status.deleted.push(changed);
    // A merge can stage a file that a sparse checkout leaves out.
    else if (changed) status.dirty.set(changed, onDisk === "." ? { mode, blob } : null);
    else if (other?.endsWith("/")) status.repositories.push(other.slice(0, -1));
    else if (other) status.dirty.set(other, null);
    else if (line.startsWith("! ")) status.ignored.push(line.slice(2));
    else status.commit ??= /^# branch\.oid ([\da-f]+)$/.exec(line)?.[1];
  }
  return status;
}

export async function indexFactsOf(
  series: Series,
  place: Place,
  known: IndexFacts | undefined,
  signal?: AbortSignal,
): Promise<IndexFacts | undefined> {
  const { own } = series.gitFolders(place);
  const stats = statsOf(join(own, "index"));
  if (!stats) return undefined;
  const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ino}`;
  if (known?.stamp === stamp) return known;

  if (!existsSync(series.firstIndex(place)))
    copyFileSync(join(own, "index"), series.firstIndex(place), constants.COPYFILE_FICLONE);
  const listing = `\0${await series.git(place, ["ls-files", "-z", "-v", "--stage"], { signal })}`;
  const namesOf = (pattern: RegExp): string[] => [...listing.matchAll(pattern)].map(([, name = ""]) => name);
  const assumed = namesOf(/\0h 1[02][^\t]*\t([^\0]*)/g);
  let skipped = namesOf(/\0[sS] 1[02][^\t]*\t([^\0]*)/g);
  // In a sparse checkout that mark means "not checked out", and a recent git takes it off a file that is there.
  if (existsSync(join(own, "info", "sparse-checkout")))
    skipped = skipped.slice(0, MOST_SKIPPED).filter((name) => statsOf(series.onDisk(below(place.folder, name))));
  return {
    stamp,
    submodules: [...new Set(namesOf(/\0. 160000 [^\t]*\t([^\0]*)/g))],
    overlooked: [...assumed, ...skipped],
  };
}

export function holdsHome(folder: string): boolean {
  return isWithin(realPath(homedir()), folder);
}

function reachesBeyondProject(series: Series, { folder, kind }: Place): boolean {
  return folder === "" && kind !== "plain" && (series.here !== "" || holdsHome(series.cwd));
}

/** A repository of dotfiles does, and what it hides outside the working folder is none of our business. */
async function hidesUntracked(series: Series, place: Place, signal?: AbortSignal): Promise<boolean> {
  const setting = await series.git(place, ["config", "status.showUntrackedFiles"], { signal });
  return /^(?:no|false|off|0)$/i.test(setting.trim());
}
