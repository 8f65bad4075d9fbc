import { join } from "node:path";
import { committedBetween, isAmong, onDisk, readable, statusOf } from "./status.js";
import { type Baseline, contentOnDisk, createPacer, idOf, statsOf, type Version, versionOnDisk } from "./version.js";

/** A file that differs from the baseline. */
export interface Difference {
  /** The folder that `name` starts from. Inside git, it is the repository that holds the file. */
  readonly folder: string;
  readonly name: string;
  readonly before: Version | null;
  readonly after: Version | null;
}

export function pathOf({ folder, name }: Pick<Difference, "folder" | "name">): string {
  return join(folder, readable(name));
}

/**
 * Every file of a repository, and of those inside it, that differs from a baseline. Only a file that was dirty then,
 * is dirty now or was committed in between can differ, so no other is looked at.
 */
export async function compareRepository(folder: string, baseline: Baseline, takenAt = 0): Promise<Difference[]> {
  const now = await statusOf(folder);
  const committed = await committedBetween(folder, baseline.commit, now.commit);
  const pace = createPacer();
  const differences: Difference[] = [];
  for (const [name, before] of new Map([...now.dirty, ...committed, ...baseline.dirty])) {
    await pace();
    const path = onDisk(folder, name);
    if (before?.kind === "repository" && versionOnDisk(path)?.kind === "repository") {
      const inner = before.baseline ?? { commit: before.id, dirty: [], ignored: [] };
      // A shallow submodule may no longer have the commit that it was on.
      const whole = [{ folder, name, before, after: before }];
      differences.push(...(await compareRepository(pathOf({ folder, name }), inner, takenAt).catch(() => whole)));
      continue;
    }
    // A file that git ignored at the snapshot, and that has not changed since, is not a new file.
    if (!before && isAmong(baseline.ignored, name) && (statsOf(path)?.ctimeMs ?? 0) < takenAt) continue;
    const difference = compareFile(folder, name, before, baseline.commit);
    if (difference) differences.push(difference);
  }
  return differences;
}

export function compareFile(
  folder: string,
  name: string,
  before: Version | null,
  commit?: string,
): Difference | undefined {
  const path = onDisk(folder, name);
  const found = versionOnDisk(path);
  if (!found) return before ? { folder, name, before, after: null } : undefined;
  const isSameKind = before?.kind === found.kind;
  if (isSameKind && !before.id && before.stamp === found.stamp) return undefined;
  const content = contentOnDisk(path);
  const after = { ...found, id: content && idOf(content, before?.id ?? commit) };
  return isSameKind && after.id && after.id === before.id ? undefined : { folder, name, before, after };
}
