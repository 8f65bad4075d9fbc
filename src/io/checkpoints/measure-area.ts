import { constants, copyFileSync, existsSync, mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { git } from "../git.js";
import { isRepository, textOrNothing } from "../paths.js";
import { type FileReader, MOST_LOOSE, statsOf } from "./file-reader.js";
import { type Area, below, type Manifest, wayFrom } from "./manifest.js";
import { randomName, type Series } from "./series.js";
import { indexFactsOf, ownLfsFolder, type Place, statusOf } from "./status.js";

/** What the steps of taking one checkpoint share. */
export interface Taking {
  readonly series: Series;
  readonly previous: Manifest | undefined;
  readonly reader: FileReader;
  /** The host's own files and folders, which are never copied. */
  readonly leftOut: readonly string[];
  readonly signal: AbortSignal | undefined;
}

/** What a folder without git would have in its `.gitignore`. */
const USUALLY_IGNORED = ["node_modules/", ".venv/", "__pycache__/", ".DS_Store"];
const OWN_INDEX = ["core.splitIndex=false", "core.safecrlf=false", "core.fsync=none", "index.skipHash=true"];
const IN_ONE_PACK = ["core.bigFileThreshold=1", "pack.compression=1"];

/** Writes an area's tree, and finds the repositories inside it. */
export async function measureArea(taking: Taking, place: Place): Promise<{ area: Area; inner: Place[] }> {
  const { series, previous, reader, leftOut, signal } = taking;
  if (place.kind === "plain") await makeStandIn(series, signal);
  const { own } = series.gitFolders(place);
  const known = previous?.areas.find(({ folder }) => folder === place.folder);
  const [status, index] = await Promise.all([
    statusOf(series, place, signal),
    indexFactsOf(series, place, known?.index, signal),
  ]);
  if (!existsSync(series.firstIndex(place))) copyIndex(join(own, "index"), series.firstIndex(place));

  const held: string[] = [];
  for (const name of status.present) {
    const path = below(place.folder, name);
    if (leftOut.some((folder) => wayFrom(folder, path) !== undefined)) continue;
    if (await reader.read(path, "staged")) held.push(name);
    else reader.setAside(path);
  }
  // Git writes no tree while a conflict is in the index.
  const unsettled = [...status.conflicted].filter((name) => !held.includes(name));
  const deleted = [...status.deleted, ...unsettled];
  for (const name of index?.overlooked ?? []) {
    const path = below(place.folder, name);
    await reader.read(path, "bytes");
    reader.setAside(path);
    if (!reader.entries.get(path)) deleted.push(name);
  }

  const isClean = status.present.size + deleted.length === 0;
  const tree = isClean ? (status.commit ?? series.emptyTree) : await writeTree(taking, place, held, deleted);
  const merging = textOrNothing(join(own, "MERGE_HEAD")).split("\n");
  const commits = [status.commit ?? "", ...merging].filter((commit) => commit !== "");
  const placed = (names: readonly string[], kind: Area["kind"]): Place[] =>
    names.map((name) => ({ folder: below(place.folder, name), kind }));
  const inner = [...placed(index?.submodules ?? [], "submodule"), ...placed(status.repositories, "repository")];
  return {
    area: { ...place, tree, commits, ignored: status.ignored, untrackedIn: status.untrackedIn, index },
    inner: inner.filter(({ folder }) => isRepository(series.absolute(folder))),
  };
}

/** Stages the files in a copy of the index, so that git applies its filters and line ends as it would for a commit. */
async function writeTree({ series, signal }: Taking, place: Place, held: string[], deleted: string[]): Promise<string> {
  const index = join(series.folder, `index-${randomName()}.tmp`);
  const settings = [...OWN_INDEX, ownLfsFolder(series), ...(held.length > MOST_LOOSE ? IN_ONE_PACK : [])];
  const options = { signal, env: { GIT_INDEX_FILE: index }, settings };
  const update = async (names: string[], ...flags: string[]): Promise<void> => {
    const input = `${names.join("\0")}\0`;
    if (names.length > 0) await series.git(place, ["update-index", ...flags, "-z", "--stdin"], { ...options, input });
  };
  try {
    copyIndex(join(series.gitFolders(place).own, "index"), index);
    await update(deleted, "--force-remove");
    await update(held, "--add", "--remove", "--replace");
    return (await series.git(place, ["write-tree", "--missing-ok"], options)).trim();
  } finally {
    for (const file of [index, `${index}.lock`]) rmSync(file, { force: true });
  }
}

/** The copy keeps the time, by which git knows which files could have changed in the moment it was written. */
function copyIndex(from: string, to: string): void {
  const stats = statsOf(from);
  if (!stats) return;
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
}

/** An empty repository of our own, through which git can look at a folder that has none. */
async function makeStandIn(series: Series, signal?: AbortSignal): Promise<void> {
  const folder = join(series.folder, "git");
  if (existsSync(join(folder, "info", "exclude"))) return;
  mkdirSync(folder, { recursive: true });
  await git(folder, ["init", "--bare", "--template=", `--object-format=${series.objectFormat}`], { signal });
  series.write("git/info/exclude", USUALLY_IGNORED.join("\n"));
}
