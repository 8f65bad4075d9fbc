import { join } from "node:path";
import { Refusal } from "../../core/refusal.js";
import { isRepository, textOrNothing } from "../paths.js";
import type { FileReader } from "./file-reader.js";
import { type Area, below, isHidden, isInside, type Manifest, type Place } from "./manifest.js";
import type { Series } from "./series.js";
import { indexFactsOf, statusOf } from "./status.js";

/** What the steps of taking one checkpoint share. */
export interface Taking {
  readonly series: Series;
  readonly previous: Manifest | undefined;
  readonly reader: FileReader;
  /** The host's own files and folders, which are never copied. */
  readonly leftOut: readonly string[];
  readonly signal: AbortSignal | undefined;
}

const MOST_AREAS = 200;

/** An area and the repositories inside it. One of those that fails does not spoil the rest. */
export async function measureAreas(taking: Taking, top: Place, worktrees: readonly string[]): Promise<Area[]> {
  const { series } = taking;
  if (top.kind === "plain") await series.makeStandIn();
  const isInner = ({ folder }: Place): boolean =>
    isRepository(series.absolute(folder)) && !worktrees.includes(folder) && series.absolute(folder) !== series.root;
  const areas: Area[] = [];
  const places = [top];
  for (const place of places) {
    try {
      if (areas.length >= MOST_AREAS) throw new Refusal(`there are more than ${MOST_AREAS} repositories`);
      const { area, inner } = await measureArea(taking, place);
      areas.push(area);
      places.push(...inner.filter(isInner));
    } catch (error) {
      if (place === top || !(error instanceof Refusal)) throw error;
      areas.push({ ...place, commits: [], ignored: [], lack: error.message });
    }
  }
  return areas;
}

/** Reads each file that may not be as HEAD has it. */
async function measureArea(taking: Taking, place: Place): Promise<{ area: Area; inner: Place[] }> {
  const { series, previous, reader, leftOut, signal } = taking;
  const known = previous?.areas.find(({ folder }) => folder === place.folder);
  const [status, index] = await Promise.all([
    statusOf(series, place, signal),
    indexFactsOf(series, place, known?.index, signal),
  ]);
  const { commit, dirty, deleted, ignored, untrackedIn } = status;
  if (commit && commit.length !== series.emptyTree.length)
    throw new Refusal("its repository uses another kind of hash");

  for (const name of index?.overlooked ?? []) dirty.set(name, null);
  for (const [name, ifAbsent] of dirty) {
    const path = below(place.folder, name);
    if (leftOut.some((folder) => isInside(folder, path))) continue;
    if (!(await reader.read(path))) reader.entries.set(path, ifAbsent);
  }
  const merging = textOrNothing(join(series.gitFolders(place).own, "MERGE_HEAD")).split("\n");
  const commits = [commit ?? "", ...merging].filter((each) => each !== "");
  const area = { ...place, commits, ignored, untrackedIn, index };
  // After `git rm --cached`, a deleted file is still there, as an untracked or an ignored one.
  for (const path of deleted.map((name) => below(place.folder, name))) {
    if (isHidden([area], path)) await reader.read(path, false);
    if (!reader.entries.has(path)) reader.entries.set(path, null);
  }
  const placed = (names: readonly string[], kind: Place["kind"]): Place[] =>
    names.map((name) => ({ folder: below(place.folder, name), kind }));
  return {
    area,
    inner: [...placed(index?.submodules ?? [], "submodule"), ...placed(status.repositories, "repository")],
  };
}
