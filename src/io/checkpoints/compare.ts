import { isRepository } from "../paths.js";
import { causeOf } from "../text-file.js";
import { statsOf } from "./file-reader.js";
import { type Area, areaOf, isHidden, isInside, type Manifest, REPOSITORY, worktreeOf } from "./manifest.js";
import { fromOtherCommits } from "./other-commits.js";
import type { Series } from "./series.js";
import { type Difference, isSame, type State, statesOf, UNSEEN } from "./states.js";
import { type Attributes, attributesOf, committedSince, filesIn, joined, withRenamesAndCounts } from "./trees.js";

export interface Comparison extends Attributes {
  readonly differences: readonly Difference[];
  /** The cause, by path. */
  readonly unknown: ReadonlyMap<string, string>;
  /** Why the commits could not be used. */
  readonly lack?: string;
}

/** If a commit is gone, the files that have entries or notes can still be compared. */
export async function compareManifests(series: Series, earlier: Manifest, later: Manifest): Promise<Comparison> {
  try {
    return await compare(series, earlier, later);
  } catch (error) {
    const cause = causeOf(error);
    const lack = /bad object|not a tree/.test(cause)
      ? "A commit that a checkpoint rests on is no longer in the repository"
      : `The commits could not be read: ${cause}`;
    const blind = (manifest: Manifest): Manifest => ({ ...manifest, areas: [], blind: lack });
    return { ...(await compare(series, blind(earlier), blind(later))), lack };
  }
}

/** Only a file that has an entry, or that differs between the commits, can have changed. */
async function compare(series: Series, first: Manifest, second: Manifest): Promise<Comparison> {
  const later = { ...second, areas: second.areas.map((area) => asFarAsReadable(series, area)) };
  const earlier = { ...first, areas: await earlierAreas(series, first, later) };
  const found: Difference[] = [];
  const unknown = new Map<string, string>();
  const candidates = new Set([...earlier.entries.keys(), ...later.entries.keys()]);
  const areaAt = ({ areas }: Manifest, folder: string): Area | undefined =>
    areas.find((each) => each.folder === folder);

  for (const area of later.areas) {
    const { folder, kind } = area;
    const old = areaAt(earlier, folder);
    const lack = area.lack ?? old?.lack;
    if (lack) unknown.set(folder, lack);
    if (lack || earlier.blind) continue;
    if (!old && kind === "submodule") found.push({ path: folder, before: undefined, after: repositoryAt(folder) });
    else for (const path of await committedSince(series, old?.commits[0], area)) candidates.add(path);
  }
  for (const { folder, kind } of later.blind ? [] : earlier.areas)
    if ((kind === "submodule" || kind === "repository") && !areaAt(later, folder))
      found.push({ path: folder, before: repositoryAt(folder), after: undefined });

  // What a worktree had is not lost when it is removed: it has been merged, or given up.
  const removed = later.blind ? [] : later.worktrees.filter((folder) => !areaAt(later, folder));
  const paths = [...candidates].filter((path) => !worktreeOf(removed, path)).sort();
  const [befores, afters] = await Promise.all([statesOf(series, earlier, paths), statesOf(series, later, paths)]);
  // A worktree that was first measured later may have had uncommitted changes all along.
  const lateWorktrees = later.worktrees.filter((folder) => !areaAt(first, folder));
  for (const [index, path] of paths.entries()) {
    const [before, after] = [befores[index], afters[index]];
    // Git has begun to ignore it, and nobody asked us to watch it.
    if (after === UNSEEN) continue;
    const changedAt = after?.changedAt;
    if (before === UNSEEN) {
      if (changedAt && changedAt >= earlier.takenAt && !earlier.blind) unknown.set(path, whyUnseen(earlier, path));
    } else if (!isSame(before, after)) {
      const predates = changedAt && changedAt < earlier.takenAt && worktreeOf(lateWorktrees, path);
      const isArea = (before ?? after)?.mode === REPOSITORY && (areaAt(earlier, path) ?? areaAt(later, path));
      if (!predates && !isArea) found.push({ path, before, after });
    }
  }
  for (const path of later.blind ? [] : later.watched.keys())
    if (isHidden(later.areas, path) && statsOf(series.onDisk(path))?.isDirectory())
      unknown.set(path, whyUnseen(later, path));

  // After a checkpoint that could not be stored, the next one takes itself for the start.
  const start = later.start.at <= earlier.start.at ? later.start : earlier.start;
  const others = new Set<Difference>();
  for (const area of later.areas) {
    const old = areaAt(earlier, area.folder);
    if (!old || old.commits.join() === area.commits.join()) continue;
    const here = found.filter(({ path }) => areaOf(later.areas, path) === area);
    for (const difference of await fromOtherCommits(series, [old, area], start, here)) others.add(difference);
  }
  const marked = found.map((difference) => ({ ...difference, isFromOtherCommits: others.has(difference) }));
  const [paired, attributes] = await Promise.all([
    withRenamesAndCounts(series, marked),
    attributesOf(series, later.areas, found),
  ]);
  return { differences: withMoves(paired), unknown, ...attributes };
}

/** An area that the earlier checkpoint lacks was, as far as is known, as its commit has it. */
async function earlierAreas(series: Series, earlier: Manifest, later: Manifest): Promise<Area[]> {
  // A commit does not say which ignored files were there, so each one that is there now may have been.
  const ignored = earlier.takenAt === 0 ? later.areas[0]?.ignored : undefined;
  const areas = earlier.areas.map((area) => asFarAsReadable(series, ignored ? { ...area, ignored } : area));
  for (const area of earlier.blind ? [] : later.areas) {
    const { folder, kind, commits } = area;
    if (commits.length === 0 || areas.some((each) => each.folder === folder)) continue;
    const outer = (await filesIn(series, areas, [folder])).get(folder);
    const submodule = outer?.mode === REPOSITORY ? outer.blob : undefined;
    const commit = kind === "worktree" ? (later.start.heads[folder] ?? areas[0]?.commits[0]) : submodule;
    if (commit) areas.push({ ...area, commits: [commit] });
  }
  return areas;
}

/** A repository inside the project takes its commits with it when it is deleted. */
function asFarAsReadable(series: Series, area: Area): Area {
  const isInner = area.folder !== "" && (area.kind === "submodule" || area.kind === "repository");
  if (!isInner || isRepository(series.absolute(area.folder))) return area;
  return { ...area, commits: [], lack: "its repository is gone" };
}

function repositoryAt(path: string): State {
  return { path, mode: REPOSITORY };
}

function whyUnseen({ areas }: Manifest, path: string): string {
  return areaOf(areas, path)?.lack ?? (isInside("", path) ? "git ignores it" : "it is outside the workspace");
}

/** Pairs the deleted and added files that are the same, and whose contents git did not have. */
function withMoves(differences: readonly Difference[]): Difference[] {
  const keyOf = (state?: State): string | undefined => state?.id ?? state?.blob ?? state?.stamp;
  const deleted = new Map(differences.flatMap((each) => (each.after ? [] : [[keyOf(each.before), each] as const])));
  const result = new Map(differences.map((each) => [each.path, each]));
  for (const added of differences) {
    const key = added.before ? undefined : keyOf(added.after);
    const origin = key && deleted.get(key);
    // Any two empty files would match.
    if (!origin || ("lines" in added && "lines" in origin) || added.after?.stamp?.startsWith("0 ")) continue;
    deleted.delete(key);
    result.delete(origin.path);
    result.set(added.path, { ...joined(origin, added), lines: { added: 0, removed: 0 } });
  }
  return [...result.values()];
}
