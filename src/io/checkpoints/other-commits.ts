import { join } from "node:path";
import { statsOf } from "./file-reader.js";
import { type Area, below, ROOT, type Start } from "./manifest.js";
import type { Series } from "./series.js";
import { type Difference, isSame, type State } from "./states.js";
import { filesIn } from "./trees.js";

/** How the reflog words a commit that was made in this repository. */
const MADE_HERE = /^(?:commit|cherry-pick|revert|am\b)/;
/** A rebase makes new commits of old work too, so there the author's date decides. */
const REPLAYED = /^(?:rebase|pull)[^:]*\((?:pick|reword|edit|squash|fixup|continue)\)/;
/** The commits that a reset leaves behind were thrown away here. A stash resets to HEAD. */
const RESET = /^reset: moving to (?!HEAD$)/;
/** A background fetch and a push into this repository leave no `FETCH_HEAD`. */
const BROUGHT_IN = /^(?:fetch|pull|push$)/;
const FILES_OF_COMMITS = ["diff-tree", "-r", "-z", "--name-only", "--stdin", "--root", "-c", "--no-commit-id"];

/**
 * Of the differences between two states of an area, those that only other people's commits account for: they are as
 * committed on both sides, and no commit that was made here since the start touches them.
 */
export async function fromOtherCommits(
  series: Series,
  [before, after]: readonly [Area, Area],
  start: Start,
  differences: readonly Difference[],
): Promise<Difference[]> {
  if (start.isRevision || differences.length === 0 || after.commits.length === 0) return [];
  const own = await ownCommits(series, [before, after], start);
  if (!own) return [];
  const names = await series.git(series.top, FILES_OF_COMMITS, { input: own.map((commit) => `${commit}\n`).join("") });
  const touched = new Set(names.split("\0").map((name) => below(after.folder, name)));
  // What the model's tools wrote in a worktree is its work, by whatever way it arrives here.
  for (const { path, worktree } of series.notes().values())
    if (worktree) touched.add(path).add(path.slice(worktree.length + 1));
  const untouched = differences.filter(({ path }) => !touched.has(path));

  const paths = untouched.map(({ path }) => path);
  // During a merge, a file that is as either side has it counts as committed.
  const committedIn = async (area: Area): Promise<(path: string, state?: State) => boolean> => {
    const heads = area.commits.length > 0 ? area.commits.map((commit) => [commit]) : [[]];
    const files = await Promise.all(heads.map((commits) => filesIn(series, [{ ...area, commits }], paths)));
    return (path, state) => files.some((each) => isSame(each.get(path), state));
  };
  const [wasCommitted, isCommitted] = [await committedIn(before), await committedIn(after)];
  return untouched.filter((each) => wasCommitted(each.path, each.before) && isCommitted(each.path, each.after));
}

/** Gives nothing if there is no reflog to tell by. Every commit then counts as part of the work. */
async function ownCommits(
  series: Series,
  [before, after]: readonly [Area, Area],
  start: Start,
): Promise<string[] | undefined> {
  // A worktree may have been removed since, and its commits are the repository's.
  const place = after.kind === "worktree" ? ROOT : after;
  const log = async (...words: string[]): Promise<string[][]> => {
    const output = await series.git(place, ["log", "--no-show-signature", "--date=unix", ...words, "--"]);
    return output.split("\n").flatMap((line) => (line ? [line.split("\0")] : []));
  };
  const reflog = await log("--walk-reflogs", "--all", "--format=%H%x00%at%x00%gd%x00%gs");
  if (reflog.length === 0) return undefined;
  const since = Math.floor(start.at / 1000);
  const recent = reflog.filter(([, , selector = ""]) => Number(/\{(\d+)\}$/.exec(selector)?.[1]) >= since);
  const hasReset = recent.some(([, , , action = ""]) => RESET.test(action));
  const madeHere = new Set<string>();
  for (const [commit = "", authoredAt, , action = ""] of recent) {
    const isNew = MADE_HERE.test(action) || (REPLAYED.test(action) && Number(authoredAt) >= since);
    if (isNew && !start.commits.includes(commit)) madeHere.add(commit);
  }

  // A deleted worktree and branch take their reflogs with them. If nothing was fetched, a new commit is still ours.
  const hasFetched =
    (statsOf(join(series.gitFolders(after).own, "FETCH_HEAD"))?.mtimeMs ?? 0) >= start.at ||
    recent.some(([, , , action = ""]) => BROUGHT_IN.test(action));
  const hasCloned = before.commits.length === 0;
  const range = [before.commits[0], after.commits[0]].filter((commit) => commit !== undefined).join("...");
  const merging = [...before.commits.slice(1), ...after.commits.slice(1)];
  const between = await log("--left-right", "--format=%H%x00%at%x00%m", range, ...merging);
  const isOwn = ([commit = "", at, side]: string[]): boolean =>
    madeHere.has(commit) || (hasReset && side === "<") || (!hasFetched && !hasCloned && Number(at) > since);
  return between.filter(isOwn).map(([commit = ""]) => commit);
}
