// Differences as a person sees them: with paths from the working folder, and with their line counts.
import { posix } from "node:path";
import type { FileChange, FileChanges, LineCounts } from "../../core/file-changes.js";
import { computeDiff } from "../../text/diff/lines.js";
import type { Comparison } from "./compare.js";
import { Contents } from "./contents.js";
import { isHidden, isInside, type Manifest, readable, wayFrom, worktreeOf } from "./manifest.js";
import type { Series } from "./series.js";
import { type Difference, identityOf, isSame } from "./states.js";

/** Of the files whose lines git could not count, we count this many. */
const MOST_COUNTED = 100;

export function shownPath(series: Series, path: string): string {
  if (!isInside("", path)) return series.absolute(path);
  return readable(wayFrom(series.here, path) ?? posix.relative(`/${series.here}`, `/${path}`));
}

/** Each difference by the path that is shown for it. */
export function byShownPath(
  series: Series,
  later: Manifest,
  differences: readonly Difference[],
): Map<string, Difference> {
  const shown = new Map<string, Difference>();
  const isInWorktree = ({ path }: Difference): number => (worktreeOf(later.worktrees, path) ? 1 : 0);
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
  { differences, unknown, generated, filtered }: Comparison,
  leftOut: readonly string[],
): Promise<FileChanges> {
  const counts = (path: string): boolean => !leftOut.some((folder) => isInside(folder, path));
  const counted = differences.filter(({ path }) => counts(path));
  const shown = byShownPath(series, later, counted);
  const contents = new Contents(series, later.areas);
  let uncounted = MOST_COUNTED;

  const changeOf = async (path: string, difference: Difference): Promise<FileChange> => {
    const { before, after } = difference;
    const isFiltered = filtered.has(difference.path);
    const isRenamed = !!before && !!after && before.path !== after.path;
    const read: FileChange["read"] = () => contents.texts(before, after, isFiltered);
    const byGit = isFiltered ? undefined : difference.lines;
    // Git may have changed the line ends of only one side.
    const isConverted = [before, after].some((state) => state?.id && state.id !== state.blob);
    const isCounted = !isFiltered && !isConverted && "lines" in difference;
    return {
      path,
      kind: isRenamed ? "renamed" : !before ? "added" : after ? "modified" : "deleted",
      from: isRenamed ? shownIn(series, later, before.path) : undefined,
      location: series.absolute(difference.path),
      before: before && identityOf(before),
      after: after && identityOf(after),
      lines: isCounted || uncounted-- <= 0 ? byGit : await countLines(read),
      isGenerated: generated.has(difference.path) || undefined,
      read,
    };
  };
  const sorted = [...shown].sort(([a], [b]) => (a < b ? -1 : 1));
  const changes = await Promise.all(sorted.map(([path, difference]) => changeOf(path, difference)));
  const worktree = counted.map(({ path }) => worktreeOf(later.worktrees, path)).find((folder) => folder);
  return {
    files: changes.filter(({ path }) => !shown.get(path)?.isFromOtherCommits),
    fromOtherCommits: changes.filter(({ path }) => shown.get(path)?.isFromOtherCommits),
    unknown: [...unknown].flatMap(([path, cause]) =>
      counts(path) ? { path: shownIn(series, later, path), cause } : [],
    ),
    worktree: worktree && series.absolute(worktree),
  };
}

/** A file behind a link is shown as the plan or the model spelled it, unless git shows it under its real name. */
function shownIn(series: Series, manifest: Manifest, path: string): string {
  const spelling = manifest.watched.get(path);
  const spelled = spelling && wayFrom("", spelling) && isHidden(manifest.areas, path) ? spelling : path;
  const worktree = worktreeOf(manifest.worktrees, spelled);
  return shownPath(series, (worktree && wayFrom(worktree, spelled)) || spelled);
}

async function countLines(read: FileChange["read"]): Promise<LineCounts | undefined> {
  const texts = await read();
  if ("why" in texts) return undefined;
  const { added, removed } = computeDiff(texts.before, texts.after);
  return { added, removed };
}
