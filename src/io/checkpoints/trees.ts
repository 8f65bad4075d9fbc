// Questions that git answers from trees. Paths come back as a manifest has them.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Area, below, type Entry, nameOf, namesByArea, REPOSITORY, readable } from "./manifest.js";
import { randomName, type Series } from "./series.js";
import type { Difference } from "./states.js";

/** With more paths than this, the whole tree is listed, since a command line has a limit. */
const MOST_ARGUMENTS = 200;
const OWN_INDEX = ["core.splitIndex=false", "core.sparseCheckout=false"];
/** A line of `--numstat -z`: the counts, and then one name, or the two of a rename. */
const COUNTS = /(\S+)\t(\S+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g;

/** The paths at which an area's HEAD differs from an earlier one. */
export async function committedSince(series: Series, commit: string | undefined, area: Area): Promise<string[]> {
  if (commit === area.commits[0]) return [];
  const ends = [commit, area.commits[0]].map((each) => each ?? series.emptyTree);
  const names = await series.git(series.top, ["diff-tree", "-r", "-z", "--name-only", ...ends]);
  return names.split("\0").flatMap((name) => (name ? below(area.folder, name) : []));
}

/** Files as the HEADs of their areas have them. */
export async function filesIn(series: Series, areas: readonly Area[], paths: string[]): Promise<Map<string, Entry>> {
  const files = new Map<string, Entry>();
  for (const [{ folder, commits }, names] of namesByArea(areas, paths)) {
    if (!commits[0]) continue;
    const canBeNamed = names.length <= MOST_ARGUMENTS && names.every((name) => nameOf(readable(name)) === name);
    const words = ["ls-tree", "-r", "-z", commits[0], "--", ...(canBeNamed ? names.map(readable) : [])];
    const listing = await series.git(series.top, words);
    for (const [, mode = "", blob, name = ""] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g))
      files.set(below(folder, name), { mode, blob });
  }
  return files;
}

/** Stages each side of the differences in an index of our own, so that git finds the renames and counts the lines. */
export async function withRenamesAndCounts(series: Series, all: readonly Difference[]): Promise<Difference[]> {
  const isReadable = ({ before, after }: Difference): boolean =>
    [before, after].every((state) => !state || (state.blob && state.mode !== REPOSITORY));
  // An index takes no path outside the repository, and none in git's own folder.
  const nameFor = (path: string): string => path.replace(/(?<=^|\/)\.(?:\.|git)(?=\/)/gi, "_$&");
  const staged = new Map(all.filter(isReadable).map((difference) => [nameFor(difference.path), difference]));
  if (staged.size === 0) return [...all];

  const index = join(series.folder, `stage-${randomName()}`);
  const git = (side: string, words: string[], input?: string): Promise<string> =>
    series.git(series.top, words, { input, env: { GIT_INDEX_FILE: `${index}.${side}` }, settings: OWN_INDEX });
  const stage = (side: "before" | "after"): Promise<string> => {
    const lines = [...staged].map(([name, { [side]: state }]) =>
      state ? `${state.mode} ${state.blob}\t${name}\0` : "",
    );
    return git(side, ["update-index", "-z", "--index-info"], lines.join(""));
  };
  const earlier = stage("before").then(() => git("before", ["write-tree", "--missing-ok"]));
  const diff = ["diff-index", "--cached", "-z", "--numstat", "-M", "--no-rename-empty"];
  const [tree, later] = await Promise.allSettled([earlier, stage("after")]);
  // Without git, on a full disk, or in a partial clone that lacks the contents, the differences stay as they are.
  const isStaged = tree.status === "fulfilled" && later.status === "fulfilled";
  const output = isStaged ? await git("after", [...diff, tree.value.trim()]).catch(() => "") : "";
  for (const side of ["before", "after"]) rmSync(`${index}.${side}`, { force: true });

  for (const [, added, removed, from, name = ""] of output.matchAll(COUNTS)) {
    const [origin, difference] = [staged.get(from ?? name), staged.get(name)];
    if (!origin || !difference) continue;
    const lines = added === "-" ? undefined : { added: Number(added), removed: Number(removed) };
    staged.delete(from ?? name);
    staged.set(name, { ...joined(origin, difference), lines });
  }
  return [...staged.values(), ...all.filter((difference) => !isReadable(difference))];
}

/** One difference from a deleted file and an added one. */
export function joined({ before, isFromOtherCommits }: Difference, to: Difference): Difference {
  return { ...to, before, isFromOtherCommits: isFromOtherCommits && to.isFromOtherCommits };
}

export interface Attributes {
  readonly generated: ReadonlySet<string>;
  /** Git stores something else in place of these, such as a pointer of Git LFS. */
  readonly filtered: ReadonlySet<string>;
}

export async function attributesOf(
  series: Series,
  areas: readonly Area[],
  differences: readonly Difference[],
): Promise<Attributes> {
  const [generated, filtered] = [new Set<string>(), new Set<string>()];
  const paths = differences.map(({ path }) => path);
  for (const [area, names] of namesByArea(areas, paths)) {
    const input = names.join("\0");
    const output = await series.git(area, ["check-attr", "-z", "--stdin", "--all"], { input }).catch(() => "");
    for (const [, name = "", attribute, value] of output.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)) {
      const isSet = value !== "unset" && value !== "false";
      if (attribute === "filter" && isSet) filtered.add(below(area.folder, name));
      if (attribute === (isSet ? "linguist-generated" : "diff")) generated.add(below(area.folder, name));
    }
  }
  return { generated, filtered };
}
