import { type Area, areaOf, type Entry, isHidden, type Manifest, REPOSITORY } from "./manifest.js";
import type { Note, Series } from "./series.js";
import { type Blob, blobsIn } from "./trees.js";

/** A file at one checkpoint: as it was on disk, as a tree has it, or both. */
export interface State {
  readonly path: string;
  readonly entry?: Entry;
  readonly blob?: Blob;
  /** The area whose git has the blob. */
  readonly area?: Area;
}

/** Stands for a state that the checkpoint could not see. */
export const UNSEEN = "unseen";

export function modeOf({ blob, entry }: State): string | undefined {
  return (blob ?? entry)?.mode;
}

export function identityOf(state: State): string {
  return `${modeOf(state)} ${state.blob?.id ?? state.entry?.id ?? state.entry?.stamp}`;
}

export function isSame(a: State | undefined, b: State | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.blob && b.blob) return identityOf(a) === identityOf(b);
  const [first, second] = [a.entry ?? a.blob, b.entry ?? b.blob];
  if (first?.mode !== second?.mode) return false;
  return first?.id && second?.id ? first.id === second.id : a.entry?.stamp === b.entry?.stamp;
}

export function repositoryAt(path: string): State {
  return { path, entry: { mode: REPOSITORY } };
}

/** One checkpoint, with the notes that fill its gaps. */
export class Side {
  constructor(
    private readonly series: Series,
    readonly manifest: Manifest,
    private readonly notes: ReadonlyMap<string, Note>,
  ) {}

  /** Whether the trees can be wrong about a path. */
  isAside(path: string): boolean {
    const { areas, entries } = this.manifest;
    return entries.get(path)?.isAside === true || !areaOf(areas, path)?.tree || isHidden(areas, path);
  }

  /** A file that was noted later, and had not changed by then, is known exactly too. */
  entryAt(path: string): Entry | null | undefined {
    const { entries, takenAt } = this.manifest;
    if (entries.has(path)) return entries.get(path);
    const noted = this.notes.get(path)?.entry;
    return noted && (noted.changedAt ?? 0) < takenAt ? noted : undefined;
  }

  inTree(path: string, area: Area, blob: Blob | undefined): State | undefined {
    return blob && { path, area, blob, entry: this.entryAt(path) ?? undefined };
  }

  /** The states of any paths, whether or not the trees have them. */
  async statesOf(paths: readonly string[]): Promise<Map<string, State | undefined | typeof UNSEEN>> {
    const { areas } = this.manifest;
    const lacking = paths.filter((path) => this.entryAt(path) === undefined);
    const blobs = new Map<string, Blob>();
    for (const area of areas) {
      const here = lacking.filter((path) => areaOf(areas, path) === area);
      for (const [path, blob] of await blobsIn(this.series, area, here)) blobs.set(path, blob);
    }
    const stateOf = (path: string): State | undefined | typeof UNSEEN => {
      const [entry, blob] = [this.entryAt(path), blobs.get(path)];
      if (entry !== undefined) return entry ? { path, entry, area: areaOf(areas, path) } : undefined;
      if (blob) return { path, blob, area: areaOf(areas, path) };
      if (!isHidden(areas, path)) return undefined;
      const note = this.notes.get(path);
      if (!note) return UNSEEN;
      return note.entry ? { path, entry: note.entry } : undefined;
    };
    return new Map(paths.map((path) => [path, stateOf(path)]));
  }
}
