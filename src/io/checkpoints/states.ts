import type { LineCounts } from "../../core/file-changes.js";
import { type Entry, isHidden, LINK, type Manifest } from "./manifest.js";
import type { Series } from "./series.js";
import { filesIn } from "./trees.js";

/** A file at one checkpoint. */
export interface State extends Entry {
  readonly path: string;
}

/** In a rename, the two states have different paths. */
export interface Difference {
  readonly path: string;
  readonly before: State | undefined;
  readonly after: State | undefined;
  /** Git has counted if the field is there. It has no count for a binary file. */
  readonly lines?: LineCounts;
  readonly isFromOtherCommits?: boolean;
}

/** Stands for a state that the checkpoint could not see. */
export const UNSEEN = "unseen";

export function identityOf({ mode, blob, id, stamp }: Entry): string {
  return `${mode} ${blob ?? id ?? stamp}`;
}

export function isSameMode(a: Entry, b: Entry): boolean {
  return a.ignoresMode || b.ignoresMode ? (a.mode === LINK) === (b.mode === LINK) : a.mode === b.mode;
}

/** Files are the same if their bytes are, or what git would commit of them. */
export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  if (!isSameMode(a, b)) return false;
  if (!(a.id ?? a.blob) || !(b.id ?? b.blob)) return a.stamp === b.stamp;
  return [a.id, a.blob].some((name) => name !== undefined && (name === b.id || name === b.blob));
}

/** A file is as its entry has it, or else as the commit has it. Where git shows nothing, a note may tell. */
export async function statesOf(
  series: Series,
  { areas, entries, takenAt }: Manifest,
  paths: readonly string[],
): Promise<(State | undefined | typeof UNSEEN)[]> {
  const notes = series.notes();
  const clean = paths.filter((path) => !entries.has(path));
  const committed = await filesIn(series, areas, clean);
  return paths.map((path) => {
    const [entry, file, noted] = [entries.get(path), committed.get(path), notes.get(path)?.entry];
    if (entry !== undefined) return entry ? { ...entry, path } : undefined;
    // A file that was noted later, and had not changed by then, is known exactly too.
    if (file) return { ...((noted?.changedAt ?? takenAt) < takenAt && noted), ...file, path };
    if (!isHidden(areas, path)) return undefined;
    if (noted === undefined) return UNSEEN;
    return noted ? { ...noted, path } : undefined;
  });
}
