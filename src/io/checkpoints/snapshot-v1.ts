// Release 0.2.0 kept one snapshot for each approval, in a folder of the host's: `snapshot.json`, a copy of each dirty
// file under git's name for it, and an `original-<digest of its path>.json` for each file that a tool wrote.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../core/plan-text.js";
import { textOrNothing } from "../paths.js";
import { shownPath } from "./describe.js";
import {
  type Area,
  below,
  blindManifest,
  type Entry,
  EXECUTABLE,
  FILE,
  LINK,
  type Manifest,
  REPOSITORY,
} from "./manifest.js";
import { randomName, type Series } from "./series.js";
import { resolved } from "./take.js";

interface Version {
  readonly kind: keyof typeof MODES;
  readonly id?: string;
  readonly stamp?: string;
  readonly baseline?: Baseline;
}

interface Baseline {
  readonly commit?: string;
  readonly dirty: readonly (readonly [name: string, version: Version | null])[];
  readonly ignored: readonly string[];
}

type Snapshot = { readonly v: 1; readonly takenAt: number } & ({ baseline: Baseline } | { lack: string });

const MODES = { file: FILE, executable: EXECUTABLE, link: LINK, repository: REPOSITORY };

export function hasSnapshot(folder: string): boolean {
  return existsSync(join(folder, "snapshot.json"));
}

/** Makes a checkpoint of the snapshot in a folder, which stays as it is. */
export async function fromSnapshot(series: Series, folder: string): Promise<Manifest> {
  const snapshot: Snapshot = JSON.parse(textOrNothing(join(folder, "snapshot.json")));
  if ("lack" in snapshot) {
    const cause =
      /\((.*)\)\.$/.exec(snapshot.lack)?.[1] ?? snapshot.lack.replace(/^.|\.$/g, (each) => each.toLowerCase());
    return blindManifest(cause.replace(/\.$/, ""), snapshot.takenAt);
  }
  const areas: Area[] = [];
  const entries = new Map<string, Entry | null>();
  const baselines: [string, Baseline][] = [["", snapshot.baseline]];
  for (const [path, { commit, dirty, ignored }] of baselines) {
    const place = { folder: path, kind: "repository" } as const;
    const removed: string[] = [];
    const staged: string[] = [];
    for (const [name, version] of dirty) {
      if (version?.baseline) baselines.push([below(path, name), version.baseline]);
      if (version?.kind === "repository") continue;
      const entry = entryFrom(series, folder, version);
      entries.set(below(path, name), entry && { ...entry, isAside: !entry.id });
      if (entry?.id) staged.push(`${entry.mode} ${entry.id}\t${name}\0`);
      else removed.push(`0 ${series.emptyTree}\t${name}\0`);
    }
    const index = join(series.folder, `index-${randomName()}.tmp`);
    const options = {
      env: { GIT_INDEX_FILE: index },
      settings: ["core.splitIndex=false", "core.sparseCheckout=false"],
    };
    try {
      await series.git(place, ["read-tree", commit ?? "--empty"], options);
      await series.git(place, ["update-index", "-z", "--index-info"], {
        ...options,
        input: [...removed, ...staged].join(""),
      });
      const tree = (await series.git(place, ["write-tree", "--missing-ok"], options)).trim();
      areas.push({ ...place, tree, commits: commit ? [commit] : [], ignored });
    } catch (error) {
      // A repository inside the project may have been deleted since.
      if (path === "") throw error;
      areas.push({ ...place, commits: [], ignored });
    } finally {
      rmSync(index, { force: true });
    }
  }
  return { ...blindManifest("", snapshot.takenAt), areas, entries, blind: undefined };
}

/** The originals are filed by a digest, so they are found only when the session's records give their paths. */
export function noteOriginals(series: Series, folder: string, paths: readonly string[]): void {
  for (const each of paths) {
    const [path, spelling] = resolved(series, each);
    const original = textOrNothing(join(folder, `original-${digestOf(shownPath(series, spelling))}.json`));
    if (original && !series.hasNote(path)) {
      const entry = entryFrom(series, folder, JSON.parse(original));
      // The time of its last change was not stored. The latest possible one keeps it from standing in for a tree.
      series.saveNote({ path, spelling, entry: entry && { ...entry, changedAt: Number.MAX_SAFE_INTEGER } });
    }
  }
}

function entryFrom(series: Series, folder: string, version: Version | null): Entry | null {
  if (!version) return null;
  const { kind, stamp } = version;
  if (!version.id || !existsSync(join(folder, version.id))) return { mode: MODES[kind], stamp };
  const bytes = readFileSync(join(folder, version.id));
  const id = series.idOf(bytes);
  series.keepBytes(id, bytes);
  return { mode: MODES[kind], id, stamp };
}
