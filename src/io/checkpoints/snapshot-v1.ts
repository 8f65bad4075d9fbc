// Release 0.2.0 kept one snapshot for each approval, in a folder of the host's: `snapshot.json`, a copy of each dirty
// file under git's name for it, and an `original-<digest of its path>.json` for each file that a tool wrote.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../core/plan-text.js";
import { textOrNothing } from "../paths.js";
import { shownPath } from "./describe.js";
import {
  type Area,
  below,
  type Entry,
  EXECUTABLE,
  FILE,
  LINK,
  type Manifest,
  manifestWith,
  REPOSITORY,
} from "./manifest.js";
import type { Series } from "./series.js";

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
export function fromSnapshot(series: Series, folder: string): Manifest {
  const snapshot: Snapshot = JSON.parse(textOrNothing(join(folder, "snapshot.json")));
  const { takenAt } = snapshot;
  if ("lack" in snapshot) {
    const cause = /\((.*)\)\.$/.exec(snapshot.lack)?.[1] ?? snapshot.lack.replace(/^./, (each) => each.toLowerCase());
    return manifestWith({ takenAt, blind: cause.replace(/\.$/, "") });
  }
  const areas: Area[] = [];
  const entries = new Map<string, Entry | null>();
  const baselines: [string, Baseline][] = [["", snapshot.baseline]];
  for (const [path, { commit, dirty, ignored }] of baselines) {
    areas.push({ folder: path, kind: "repository", commits: commit ? [commit] : [], ignored });
    for (const [name, version] of dirty) {
      if (version?.baseline) baselines.push([below(path, name), version.baseline]);
      if (version?.kind !== "repository") entries.set(below(path, name), entryFrom(series, folder, version));
    }
  }
  return manifestWith({ takenAt, areas, entries });
}

/** The originals are filed by a digest, so they are found only when the session's records give their paths. */
export function noteOriginals(series: Series, folder: string, paths: readonly string[]): void {
  for (const each of paths) {
    const [path, spelling] = series.resolved(each);
    const original = textOrNothing(join(folder, `original-${digestOf(shownPath(series, spelling))}.json`));
    if (original && !series.hasNote(path)) {
      const entry = entryFrom(series, folder, JSON.parse(original));
      // The time of its last change was not stored. The latest possible one keeps it from standing in for a commit.
      series.saveNote({ path, spelling, entry: entry && { ...entry, changedAt: Number.MAX_SAFE_INTEGER } });
    }
  }
}

function entryFrom(series: Series, folder: string, version: Version | null): Entry | null {
  if (!version) return null;
  const { kind, stamp } = version;
  if (!version.id || !existsSync(join(folder, version.id))) return { mode: MODES[kind], stamp };
  const id = series.keepBytes(readFileSync(join(folder, version.id)));
  return { mode: MODES[kind], id, blob: id, stamp };
}
