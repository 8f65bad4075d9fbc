import { join } from "node:path";
import { statsOf } from "./file-reader.js";
import { type Area, below, type Start } from "./manifest.js";
import type { Series } from "./series.js";

/** How the reflog words a commit that was made in this repository. */
const MADE_HERE = /^(?:commit|cherry-pick|revert|am\b)/;
/** A rebase makes new commits of old work too, so there the author's date decides. */
const REPLAYED = /^(?:rebase|pull)[^:]*\((?:pick|reword|edit|squash|fixup|continue)\)/;
const NAMES = ["diff-tree", "-r", "-z", "--name-only", "--no-renames"];

/**
 * Of the paths that differ between two states of an area, those that only other people's commits account for: they
 * are as committed on both sides, and no commit that was made here since the start touches them.
 */
export async function fromOtherCommits(
  series: Series,
  [before, after]: readonly [Area, Area],
  start: Start,
  paths: readonly string[],
): Promise<string[]> {
  if (start.isRevision || paths.length === 0 || after.commits.length === 0) return [];
  if (before.commits.join() === after.commits.join()) return [];
  const own = await ownCommits(series, [before, after], start);
  if (!own) return [];
  const input = own.map((commit) => `${commit}\n`).join("");
  const committed = await series.git(after, [...NAMES, "--stdin", "--root", "-c", "--no-commit-id"], { input });
  const names = [
    ...committed.split("\0"),
    ...(await uncommitted(series, before)),
    ...(await uncommitted(series, after)),
  ];
  const ours = new Set(names.map((name) => below(after.folder, name)));
  return paths.filter((path) => !ours.has(path));
}

/** During a merge, a file that is as either side has it counts as committed. */
async function uncommitted(series: Series, area: Area): Promise<string[]> {
  const { tree = series.emptyTree, commits } = area;
  const bases = commits.length > 0 ? commits : [series.emptyTree];
  const lists = await Promise.all(bases.map((base) => (base === tree ? "" : series.git(area, [...NAMES, base, tree]))));
  const [first = [], ...others] = lists.map((list) => new Set(list.split("\0")));
  return [...first].filter((name) => others.every((other) => other.has(name)));
}

/** Gives nothing if there is no reflog to tell by. Every commit then counts as part of the work. */
async function ownCommits(
  series: Series,
  [before, after]: readonly [Area, Area],
  start: Start,
): Promise<string[] | undefined> {
  const log = async (...words: string[]): Promise<string[][]> => {
    const output = await series.git(after, ["log", "--no-show-signature", "--date=unix", ...words, "--"]);
    return output.split("\n").flatMap((line) => (line ? [line.split("\0")] : []));
  };
  const reflog = await log("--walk-reflogs", "--all", "--format=%H%x00%at%x00%gd%x00%gs");
  if (reflog.length === 0) return undefined;
  const since = Math.floor(start.at / 1000);
  const madeHere = new Set<string>();
  for (const [commit = "", authoredAt, selector = "", action = ""] of reflog) {
    if (Number(/\{(\d+)\}$/.exec(selector)?.[1]) < since || start.commits.includes(commit)) continue;
    if (MADE_HERE.test(action) || (REPLAYED.test(action) && Number(authoredAt) >= since)) madeHere.add(commit);
  }

  // A deleted worktree and branch take their reflogs with them. If nothing was fetched, a new commit is still ours.
  const hasFetched = (statsOf(join(series.gitFolders(after).own, "FETCH_HEAD"))?.mtimeMs ?? 0) >= start.at;
  const hasCloned = before.commits.length === 0;
  const range = [before.commits[0], after.commits[0]].filter((commit) => commit !== undefined).join("...");
  const between = await log("--format=%H%x00%at", range, ...before.commits.slice(1), ...after.commits.slice(1));
  return between
    .filter(([commit = "", at]) => madeHere.has(commit) || (!hasFetched && !hasCloned && Number(at) > since))
    .map(([commit = ""]) => commit);
}
