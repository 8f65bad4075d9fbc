import { Refusal } from "../../core/refusal.js";
import { git } from "../git.js";
import { type Manifest, manifestWith, ROOT } from "./manifest.js";

/** The commits at the ends of a range. With no `to`, it ends at the working tree. Before the first commit, no `from`. */
export async function endsOf(repository: string, range: string | undefined): Promise<{ from?: string; to?: string }> {
  const ask = async (...words: string[]): Promise<string | undefined> =>
    (await git(repository, words)).toString().trim() || undefined;
  const find = (name: string): Promise<string | undefined> =>
    ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  const commitOf = async (name: string): Promise<string> => {
    const commit = await find(name);
    if (!commit) throw new Refusal(`This repository has no commit "${name}".`);
    return commit;
  };
  if (range === undefined) return { from: await find("HEAD") };

  const [, left = range, dots, right = ""] = /^(.*?)(\.{2,3})(.*)$/s.exec(range) ?? [];
  // An empty start is a variable that a script did not set. Taken as HEAD, it would pass every check.
  const first = await commitOf(left);
  if (!dots) return { from: first };
  const last = await commitOf(right || "HEAD");
  const from = dots === ".." ? first : await ask("merge-base", first, last);
  if (!from) throw new Refusal(`The two sides of "${range}" have no commit in common. A shallow clone may lack it.`);
  // A range that ends at HEAD takes in what is not committed yet, as a single commit does.
  return { from, to: right === "" || right === "HEAD" ? undefined : last };
}

/** The files of a commit that a later one, or the working tree, no longer has. The paths lead from the root. */
export async function goneSince(repository: string, { from, to }: { from?: string; to?: string }): Promise<string[]> {
  if (!from) return [];
  const diff = to ? ["diff-tree", "-r", from, to] : ["diff-index", from];
  const output = await git(repository, [...diff, "-z", "--name-only", "--no-renames", "--diff-filter=D", "--"]);
  return output.toString("latin1").split("\0").slice(0, -1);
}

export function manifestOfCommit(commit: string | undefined): Manifest {
  const start = { at: 0, commits: [], heads: {}, isRevision: true };
  return manifestWith({ start, areas: [{ ...ROOT, commits: commit ? [commit] : [], ignored: [] }] });
}
