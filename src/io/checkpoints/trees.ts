// Questions about the trees of an area. Paths come back as a manifest has them.
import type { LineCounts } from "../../core/file-changes.js";
import { type Area, below, readable, wayFrom } from "./manifest.js";
import type { Series } from "./series.js";

/** A file as a tree has it, after git's filters. */
export interface Blob {
  readonly mode: string;
  readonly id: string;
}

export interface TreeChange {
  readonly path: string;
  /** The path on the earlier side, which differs for a rename. */
  readonly from: string;
  readonly before: Blob | undefined;
  readonly after: Blob | undefined;
  lines?: LineCounts;
}

/** With more paths than this, the whole tree is listed, since a command line has a limit. */
const MOST_ARGUMENTS = 200;

export async function diffTrees(series: Series, area: Area, from: string, to: string): Promise<TreeChange[]> {
  if (from === to) return [];
  const run = (...flags: string[]): Promise<string> =>
    series.git(area, ["diff-tree", "-r", "-z", "--raw", ...flags, from, to]);
  // Renames and counts need the contents, which a partial clone may lack.
  const output = await run("-M", "--no-rename-empty", "--numstat").catch(() => run());

  const changes: TreeChange[] = [];
  const fields = output.split("\0");
  let at = 0;
  while (fields[at]?.startsWith(":")) {
    const [oldMode, newMode, oldId, newId, status] = (fields[at++] ?? "").slice(1).split(" ");
    const from = below(area.folder, fields[at++] ?? "");
    const path = status?.startsWith("R") ? below(area.folder, fields[at++] ?? "") : from;
    changes.push({ path, from, before: blobOf(oldMode, oldId), after: blobOf(newMode, newId) });
  }
  for (const change of changes) {
    const [, added, removed] = /^(\d+)\t(\d+)\t/.exec(fields[at] ?? "") ?? [];
    if (added) change.lines = { added: Number(added), removed: Number(removed) };
    at += change.from === change.path ? 1 : 3;
  }
  return changes;
}

export async function blobsIn(series: Series, area: Area, paths: readonly string[]): Promise<Map<string, Blob>> {
  if (!area.tree || paths.length === 0) return new Map();
  const names = paths.length > MOST_ARGUMENTS ? [] : paths.map((path) => readable(wayFrom(area.folder, path) || "."));
  const listing = await series.git(area, ["ls-tree", "-r", "-z", area.tree, "--", ...names]);
  const found = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)];
  return new Map(found.map(([, mode = "", id = "", name = ""]) => [below(area.folder, name), { mode, id }]));
}

export interface Attributes {
  readonly generated: Set<string>;
  /** Git stores something else in place of these, such as a pointer of Git LFS. */
  readonly filtered: Set<string>;
}

export async function attributesOf(series: Series, area: Area, paths: readonly string[]): Promise<Attributes> {
  const attributes: Attributes = { generated: new Set(), filtered: new Set() };
  if (paths.length === 0) return attributes;
  const input = paths.map((path) => `${wayFrom(area.folder, path)}\0`).join("");
  const fields = (await series.git(area, ["check-attr", "-z", "--stdin", "--all"], { input })).split("\0");
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [name = "", attribute, value] = fields.slice(at, at + 3);
    const isSet = value !== "unset" && value !== "false";
    if (attribute === "filter" && isSet) attributes.filtered.add(below(area.folder, name));
    if (attribute === "linguist-generated" && isSet) attributes.generated.add(below(area.folder, name));
    if (attribute === "diff" && !isSet) attributes.generated.add(below(area.folder, name));
  }
  return attributes;
}

function blobOf(mode = "", id = ""): Blob | undefined {
  return mode === "000000" ? undefined : { mode, id };
}
