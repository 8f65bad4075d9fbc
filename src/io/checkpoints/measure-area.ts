import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { git } from "../git.js";
import { isRepository, textOrNothing } from "../paths.js";
import type { FileReader } from "./file-reader.js";
import { type Area, below, type Manifest, wayFrom } from "./manifest.js";
import type { Series } from "./series.js";
import { copyIndex, Stage } from "./stage.js";
import { indexFactsOf, type Place, statusOf } from "./status.js";

/** What the steps of taking one checkpoint share. */
export interface Taking {
  readonly series: Series;
  readonly previous: Manifest | undefined;
  readonly reader: FileReader;
  /** The host's own files and folders, which are never copied. */
  readonly leftOut: readonly string[];
  readonly signal: AbortSignal | undefined;
}

interface Measured {
  readonly area: Area;
  /** The repositories inside it. */
  readonly inner: readonly Place[];
}

/** What a folder without git would have in its `.gitignore`. */
const USUALLY_IGNORED = ["node_modules/", ".venv/", "__pycache__/", ".DS_Store"];

/** Writes an area's tree, and finds the repositories inside it. */
export async function measureArea(taking: Taking, place: Place): Promise<Measured> {
  const { series, signal } = taking;
  if (place.kind === "plain") await makeStandIn(series, signal);
  const stage = new Stage(series, place, signal);
  try {
    return await measureWith(stage, taking, place);
  } finally {
    await stage.remove();
  }
}

async function measureWith(stage: Stage, taking: Taking, place: Place): Promise<Measured> {
  const { series, previous, reader, leftOut, signal } = taking;
  const { own } = series.gitFolders(place);
  const known = previous?.areas.find(({ folder }) => folder === place.folder);
  const prepare = async (): Promise<void> => {
    // Most inner repositories are clean, and need no stage.
    if (place.folder === "") stage.warmUp();
    if (!existsSync(series.firstIndex(place))) copyIndex(series, place, series.firstIndex(place));
  };
  const [status, index] = await Promise.all([
    statusOf(series, place, signal),
    indexFactsOf(series, place, known?.index, signal),
    prepare(),
  ]);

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
  const tree = isClean ? (status.commit ?? series.emptyTree) : await stage.treeWith(held, deleted);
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

/** An empty repository of our own, through which git can look at a folder that has none. */
async function makeStandIn(series: Series, signal?: AbortSignal): Promise<void> {
  const folder = join(series.folder, "git");
  if (existsSync(join(folder, "info", "exclude"))) return;
  mkdirSync(folder, { recursive: true });
  await git(folder, ["init", "--bare", "--template=", `--object-format=${series.objectFormat}`], { signal });
  series.write("git/info/exclude", USUALLY_IGNORED.join("\n"));
}
