import type { LineCounts } from "../../core/file-changes.js";
import { statsOf } from "./file-reader.js";
import { type Area, areaOf, isHidden, type Manifest, REPOSITORY, wayFrom } from "./manifest.js";
import { fromOtherCommits } from "./other-commits.js";
import type { Series } from "./series.js";
import { isSame, repositoryAt, Side, type State, UNSEEN } from "./states.js";
import { blobsIn, diffTrees } from "./trees.js";

/** In a rename, the two states have different paths. */
export interface Difference {
  readonly path: string;
  readonly before: State | undefined;
  readonly after: State | undefined;
  readonly lines?: LineCounts;
  readonly isFromOtherCommits?: boolean;
}

export interface Comparison {
  readonly differences: readonly Difference[];
  /** The cause, by path. */
  readonly unknown: ReadonlyMap<string, string>;
}

/** Git compares the trees. What they lack, or have wrong, is then compared by its entries. */
export async function compareManifests(series: Series, earlier: Manifest, later: Manifest): Promise<Comparison> {
  const notes = series.notes();
  const from = new Side(series, { ...earlier, areas: await withStandIns(series, earlier, later) }, notes);
  const to = new Side(series, later, notes);
  const found = new Map<string, Difference>();
  const renames: Difference[] = [];
  const unknown = new Map<string, string>();
  // A file moves from one area to another when `git init` is run around it.
  const add = (difference: Difference): void => {
    const { path, before, after } = difference;
    const other = found.get(path);
    found.set(path, other ? { path, before: before ?? other.before, after: after ?? other.after } : difference);
  };

  const folders = new Set([...earlier.areas, ...later.areas].map(({ folder }) => folder));
  for (const area of later.areas) {
    const old = from.manifest.areas.find(({ folder }) => folder === area.folder);
    const lack = area.lack ?? old?.lack;
    if (lack) unknown.set(area.folder, lack);
    if (!old && !earlier.blind && area.kind === "submodule")
      add({ path: area.folder, before: undefined, after: repositoryAt(area.folder) });
    if (!old?.tree || !area.tree) continue;

    const changes = (await diffTrees(series, area, old.tree, area.tree)).filter(
      ({ path, before, after }) => !(folders.has(path) && (before ?? after)?.mode === REPOSITORY),
    );
    const paths = changes.flatMap((change) => [change.from, change.path]);
    const others = new Set(await fromOtherCommits(series, [old, area], later.start, paths));
    for (const { path, from: oldPath, lines, ...blobs } of changes) {
      const [before, after] = [from.inTree(oldPath, area, blobs.before), to.inTree(path, area, blobs.after)];
      const difference = { path, before, after, lines, isFromOtherCommits: others.has(path) && others.has(oldPath) };
      if (path === oldPath) add(difference);
      else {
        add({ path: oldPath, before, after: undefined });
        add({ path, before: undefined, after });
        renames.push(difference);
      }
    }
  }
  for (const { folder, kind } of later.blind ? [] : earlier.areas) {
    const isGone =
      (kind === "submodule" || kind === "repository") && !later.areas.some((area) => area.folder === folder);
    if (isGone) add({ path: folder, before: repositoryAt(folder), after: undefined });
  }

  const candidates = new Set([...found.keys(), ...earlier.entries.keys(), ...later.entries.keys()]);
  const aside = [...candidates].filter((path) => !folders.has(path) && (from.isAside(path) || to.isAside(path)));
  const [befores, afters] = await Promise.all([from.statesOf(aside), to.statesOf(aside)]);
  for (const path of aside) {
    const [before, after] = [befores.get(path), afters.get(path)];
    found.delete(path);
    // Git has begun to ignore it, and nobody asked us to watch it.
    if (after === UNSEEN) continue;
    if (before !== UNSEEN) found.set(path, { path, before, after });
    else if (after && (after.entry?.changedAt ?? 0) >= earlier.takenAt && !earlier.blind)
      unknown.set(path, whyUnseen(earlier, path));
  }
  for (const path of later.blind ? [] : later.watched.keys())
    if (isHidden(later.areas, path) && statsOf(series.onDisk(path))?.isDirectory())
      unknown.set(path, whyUnseen(later, path));

  const isWork = (difference: Difference): boolean =>
    !isSame(difference.before, difference.after) && !predates(earlier, later, difference);
  const differences = new Map([...found].filter(([, difference]) => isWork(difference)));
  return { differences: withRenames(differences, renames), unknown };
}

/** An area that the earlier checkpoint lacks was, as far as is known, as its commit has it. */
async function withStandIns(series: Series, earlier: Manifest, later: Manifest): Promise<Area[]> {
  // A commit does not say which ignored files were there, so each one that is there now may have been.
  const isCommit = earlier.start.isRevision && earlier.takenAt === 0;
  const areas = earlier.areas.map((area) => (isCommit ? { ...area, ignored: later.areas[0]?.ignored ?? [] } : area));
  for (const area of earlier.blind ? [] : later.areas) {
    const { folder, kind } = area;
    if (!area.tree || areas.some((each) => each.folder === folder)) continue;
    const outer = areaOf(areas, folder);
    const commit =
      kind === "worktree"
        ? (new Map(later.start.worktrees).get(folder) ?? areas[0]?.commits[0])
        : outer && (await blobsIn(series, outer, [folder])).get(folder)?.id;
    if (commit) areas.push({ ...area, tree: commit, commits: [commit] });
    else if (kind === "repository") areas.push({ ...area, tree: series.emptyTree, commits: [], ignored: [] });
  }
  return areas;
}

/** An area that was first measured later may have had uncommitted changes all along. */
function predates(earlier: Manifest, later: Manifest, { path, after }: Difference): boolean {
  if ((after?.entry?.changedAt ?? earlier.takenAt) >= earlier.takenAt) return false;
  const area = areaOf(later.areas, path);
  return area?.kind === "worktree" && !earlier.areas.some(({ folder }) => folder === area.folder);
}

function whyUnseen({ areas }: Manifest, path: string): string {
  if (wayFrom("", path) === undefined) return "it is outside the workspace";
  return areaOf(areas, path)?.lack ?? "git ignores it";
}

/** Pairs what git found to be renamed, and then any other deleted and added files that are the same. */
function withRenames(differences: Map<string, Difference>, renames: readonly Difference[]): Difference[] {
  const pair = (rename: Difference): void => {
    const [gone, come] = [differences.get(rename.before?.path ?? ""), differences.get(rename.path)];
    if (!gone || !come || gone.after || come.before) return;
    differences.delete(gone.path);
    differences.set(rename.path, rename);
  };
  for (const rename of renames) pair(rename);

  // Any two empty files would match.
  const keyOf = (state?: State): string | undefined =>
    state?.entry?.stamp?.startsWith("0 ") ? undefined : (state?.entry?.id ?? state?.entry?.stamp ?? state?.blob?.id);
  const all = [...differences.values()];
  const deleted = new Map(all.flatMap(({ before, after }) => (after ? [] : [[keyOf(before), before] as const])));
  for (const { path, before, after } of all) {
    const origin = !before && after?.entry && keyOf(after) && deleted.get(keyOf(after));
    if (origin) pair({ path, before: origin, after, lines: { added: 0, removed: 0 } });
  }
  return [...differences.values()];
}
