// What git says of an area, from the person's own index.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin, realPath } from "../paths.js";
import { statsOf } from "./file-reader.js";
import { type Area, below, type IndexFacts, readable } from "./manifest.js";
import type { Series } from "./series.js";

export type Place = Pick<Area, "folder" | "kind">;

export interface Status {
  /** Missing before the first commit. */
  commit?: string;
  /** Tracked files that differ from the commit, and then untracked ones. */
  readonly present: Set<string>;
  readonly deleted: string[];
  readonly conflicted: Set<string>;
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
/** A line of `--porcelain=v2` for a changed file, or for one with a conflict: its mode on disk, and its name. */
const TRACKED = /^(?:1(?: \S+){4} (\d+)(?: \S+){2}|u(?: \S+){5} (\d+)(?: \S+){3}) (.*)/s;

export async function statusOf(series: Series, place: Place, signal?: AbortSignal): Promise<Status> {
  const status: Status = { present: new Set(), deleted: [], conflicted: new Set(), repositories: [], ignored: [] };
  const run = (...words: string[]): Promise<string> =>
    series.git(place, [...STATUS, ...words], { signal, settings: [ownLfsFolder(series)] });

  let output: string;
  if (reachesBeyondProject(series, place) && (await hidesUntracked(series, place, signal))) {
    // In the home folder itself, every private file would be among the untracked ones.
    status.untrackedIn = holdsHome(series.cwd) ? ".git" : series.here;
    output = (await run("--untracked-files=no")) + (await run(...UNTRACKED, "--", readable(status.untrackedIn)));
  } else output = await run(...UNTRACKED);

  for (const line of output.split("\0")) {
    const [, mode, conflictMode, name] = TRACKED.exec(line) ?? [];
    if (name && conflictMode) status.conflicted.add(name);
    if (name && (mode ?? conflictMode) === "000000") status.deleted.push(name);
    else if (name) status.present.add(name);
    else if (line.startsWith("! ")) status.ignored.push(line.slice(2));
    else if (line.startsWith("? ") && line.endsWith("/")) status.repositories.push(line.slice(2, -1));
    else if (line.startsWith("? ")) status.present.add(line.slice(2));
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

/** Git LFS stores each file that it filters, which must not happen in the person's folder. */
export function ownLfsFolder(series: Series): string {
  return `lfs.storage=${join(series.folder, "lfs")}`;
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
