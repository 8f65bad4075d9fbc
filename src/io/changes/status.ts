// What git knows of a repository. A file's name need not be UTF-8, so names are kept as one character for each byte.
import { git } from "../git.js";
import { type Version, versionInGit } from "./version.js";

/** Files by name. `null` stands for a file that is absent. */
export type Versions = Map<string, Version | null>;

export interface Status {
  /** Missing before the first commit. */
  readonly commit?: string;
  /** Each file that is staged, modified or untracked, with its version in that commit. */
  readonly dirty: Versions;
  /** The ignored files, and the outermost ignored folders with a slash at their end. */
  readonly ignored: string[];
}

const STATUS = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ...["--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"],
];

export async function statusOf(folder: string, signal?: AbortSignal): Promise<Status> {
  const dirty: Versions = new Map();
  const ignored: string[] = [];
  let commit: string | undefined;
  for (const line of (await git(folder, STATUS, { signal })).toString("latin1").split("\0")) {
    const fields = line.split(" ");
    const from = (index: number): string => fields.slice(index).join(" ");
    const untracked = fields[0] === "?" && from(1).replace(/\/$/, "");
    if (fields[0] === "1") dirty.set(from(8), versionInGit(fields[3], fields[6]));
    // In a conflict, the second of the three versions is the commit's.
    else if (fields[0] === "u") dirty.set(from(10), versionInGit(fields[4], fields[8]));
    else if (fields[0] === "!") ignored.push(from(1));
    else if (untracked && !dirty.has(untracked)) dirty.set(untracked, null);
    else commit ??= /^# branch\.oid ([0-9a-f]+)$/.exec(line)?.[1];
  }
  return { commit, dirty, ignored };
}

/** The files that differ between two commits, with their versions in the first. */
export async function committedBetween(folder: string, first?: string, second?: string): Promise<Versions> {
  if (first === second) return new Map();
  const emptyTree = async (): Promise<string> =>
    (await git(folder, ["hash-object", "-t", "tree", "--stdin"])).toString().trim();
  const trees = [first ?? (await emptyTree()), second ?? (await emptyTree())];
  const output = await git(folder, ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", ...trees]);
  const entries = output.toString("latin1").matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]*)\0/g);
  return new Map([...entries].map(([, mode, id, name = ""]) => [name, versionInGit(mode, id)]));
}

export function isAmong(ignored: readonly string[], name: string): boolean {
  return ignored.some((each) => each === name || (each.endsWith("/") && name.startsWith(each)));
}

export function readable(name: string): string {
  return Buffer.from(name, "latin1").toString();
}

export function nameOf(path: string): string {
  return Buffer.from(path).toString("latin1");
}

export function onDisk(folder: string, name: string): Buffer {
  return Buffer.from(`${nameOf(folder)}/${name}`, "latin1");
}
