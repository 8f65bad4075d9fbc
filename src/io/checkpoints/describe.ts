// Differences as a person sees them: with paths from the working folder, and with their line counts.
import { posix } from "node:path";
import type { FileChange, FileChanges, LineCounts } from "../../core/file-changes.js";
import { computeDiff } from "../../text/diff/lines.js";
import type { Comparison, Difference } from "./compare.js";
import { Contents } from "./contents.js";
import { type Area, below, isHidden, type Manifest, readable, wayFrom } from "./manifest.js";
import type { Series } from "./series.js";
import { identityOf, isSame } from "./states.js";
import { type Attributes, attributesOf } from "./trees.js";

/** Git counts the lines of what is in a tree. Of the other files, we count this many. */
const MOST_COUNTED = 100;

export function shownPath(series: Series, path: string): string {
  if (wayFrom("", path) === undefined) return series.absolute(path);
  return readable(wayFrom(series.here, path) ?? posix.relative(`/${series.here}`, `/${path}`));
}

export function worktreeOf({ areas }: Manifest): string | undefined {
  return areas.find(({ kind }) => kind === "worktree")?.folder;
}

/** Each difference by the path that is shown for it. */
export function byShownPath(
  series: Series,
  later: Manifest,
  differences: readonly Difference[],
): Map<string, Difference> {
  const shown = new Map<string, Difference>();
  const worktree = worktreeOf(later);
  const isInWorktree = ({ path }: Difference): number => Number(!!worktree && wayFrom(worktree, path) !== undefined);
  for (const difference of differences.toSorted((a, b) => isInWorktree(b) - isInWorktree(a))) {
    const path = shownIn(series, later, difference.path);
    const twin = shown.get(path);
    if (!twin) shown.set(path, difference);
    else if (!isSame(twin.after, difference.after)) shown.set(series.absolute(difference.path), difference);
  }
  return shown;
}

export async function describe(
  series: Series,
  later: Manifest,
  { differences, unknown }: Comparison,
  leftOut: readonly string[],
): Promise<FileChanges> {
  const counts = (path: string): boolean => leftOut.every((folder) => wayFrom(folder, path) === undefined);
  const shown = byShownPath(
    series,
    later,
    differences.filter(({ path }) => counts(path)),
  );
  const { generated, filtered } = await attributesIn(series, [...shown.values()]);
  const contents = new Contents(series);
  let uncounted = MOST_COUNTED;

  const changeOf = async (path: string, difference: Difference): Promise<FileChange> => {
    const { before, after } = difference;
    const isFiltered = filtered.has(difference.path);
    const isRenamed = !!before && !!after && before.path !== after.path;
    const read: FileChange["read"] = () => contents.texts(before, after, isFiltered);
    const isCountedByGit = !isFiltered && "lines" in difference;
    return {
      path,
      kind: isRenamed ? "renamed" : !before ? "added" : after ? "modified" : "deleted",
      from: isRenamed ? shownIn(series, later, before.path) : undefined,
      location: series.absolute(difference.path),
      before: before && identityOf(before),
      after: after && identityOf(after),
      lines: isCountedByGit ? difference.lines : uncounted-- > 0 ? await countLines(read) : undefined,
      isGenerated: generated.has(difference.path) || undefined,
      read,
    };
  };
  const sorted = [...shown].sort(([a], [b]) => (a < b ? -1 : 1));
  const changes = await Promise.all(sorted.map(([path, difference]) => changeOf(path, difference)));
  const worktree = worktreeOf(later);
  const isUsed = worktree && differences.some(({ path }) => wayFrom(worktree, path) !== undefined);
  return {
    files: changes.filter(({ path }) => !shown.get(path)?.isFromOtherCommits),
    fromOtherCommits: changes.filter(({ path }) => shown.get(path)?.isFromOtherCommits),
    unknown: [...unknown].flatMap(([path, cause]) =>
      counts(path) ? { path: shownIn(series, later, path), cause } : [],
    ),
    worktree: isUsed ? series.absolute(worktree) : undefined,
  };
}

/** The manifest's paths that a shown path can stand for, the likeliest first. */
export function pathsShownAs(series: Series, manifest: Manifest, absolute: string): string[] {
  const path = series.pathOf(absolute);
  const worktree = worktreeOf(manifest);
  const linked = [...manifest.watched].flatMap(([real, spelling]) => (spelling === path ? real : []));
  return [...(worktree ? [below(worktree, path)] : []), ...linked, path];
}

/** A file behind a link is shown as the plan or the model spelled it, unless git shows it under its real name. */
function shownIn(series: Series, manifest: Manifest, path: string): string {
  const spelling = manifest.watched.get(path);
  const spelled = spelling && wayFrom("", spelling) && isHidden(manifest.areas, path) ? spelling : path;
  const worktree = worktreeOf(manifest);
  return shownPath(series, (worktree && wayFrom(worktree, spelled)) || spelled);
}

async function attributesIn(series: Series, differences: readonly Difference[]): Promise<Attributes> {
  const byArea = new Map<Area, string[]>();
  for (const { path, before, after } of differences) {
    const area = (after ?? before)?.area;
    if (!area?.tree || wayFrom(area.folder, path)?.startsWith(".git/")) continue;
    if (!byArea.has(area)) byArea.set(area, []);
    byArea.get(area)?.push(path);
  }
  const answers = await Promise.allSettled([...byArea].map(([area, paths]) => attributesOf(series, area, paths)));
  const all = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
  return {
    generated: new Set(all.flatMap(({ generated }) => [...generated])),
    filtered: new Set(all.flatMap(({ filtered }) => [...filtered])),
  };
}

async function countLines(read: FileChange["read"]): Promise<LineCounts | undefined> {
  const texts = await read();
  if ("why" in texts) return undefined;
  const { added, removed } = computeDiff(texts.before, texts.after);
  return { added, removed };
}
