import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import type { FileChange, FileTexts } from "../../core/file-changes.js";
import { formatBytes } from "../../core/plan-text.js";
import { Refusal } from "../../core/refusal.js";
import { git } from "../git.js";
import { isWithin } from "../paths.js";
import { decodeText } from "../text-file.js";
import { type Difference, pathOf } from "./compare.js";
import { onDisk } from "./status.js";
import { contentOnDisk, LARGEST_COMPARED } from "./version.js";

export interface Viewpoint {
  readonly cwd: string;
  readonly root: string;
  /** Files and folders that do not count, such as the plan's own file. */
  readonly leftOut: readonly string[];
  /** The folder with a snapshot's copies. */
  readonly copies?: string;
}

/** With more deleted or added files than this, only a file that moved unchanged is seen as renamed. */
const MOST_RENAME_CANDIDATES = 50;
const TOO_LARGE = `unreadable, or over ${formatBytes(LARGEST_COMPARED)}`;

/** The differences as a person sees them: by their paths, with a deleted and an added file paired as a rename. */
export async function describe(all: readonly Difference[], viewpoint: Viewpoint): Promise<FileChange[]> {
  const { leftOut, copies } = viewpoint;
  const differences = all.filter((each) => !leftOut.some((path) => isWithin(pathOf(each), path)));
  const origins = await renamesIn(differences, copies);
  const moved = new Set(origins.values());
  return differences
    .filter((difference) => !moved.has(difference))
    .map((difference): FileChange => {
      const origin = origins.get(difference);
      const kind = origin ? "renamed" : !difference.before ? "added" : difference.after ? "modified" : "deleted";
      return {
        path: shownPath(pathOf(difference), viewpoint),
        kind,
        ...(origin && { from: shownPath(pathOf(origin), viewpoint) }),
        read: () => textsOf(origin ?? difference, difference, copies),
      };
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function shownPath(path: string, { cwd, root }: Pick<Viewpoint, "cwd" | "root">): string {
  return isAbsolute(path) && isWithin(path, root) ? relative(cwd, path).replaceAll(sep, "/") : path;
}

/** For each added file that was renamed, the deleted one: it has the same content, or else half of its lines. */
async function renamesIn(differences: readonly Difference[], copies?: string): Promise<Map<Difference, Difference>> {
  const origins = new Map<Difference, Difference>();
  const deleted = new Set(differences.filter(({ after }) => !after));
  const added = new Set(differences.filter(({ before }) => !before));
  const pair = (to: Difference, from: Difference | undefined): void => {
    if (from && deleted.delete(from) && added.delete(to)) origins.set(to, from);
  };
  const byContent = new Map([...deleted].map((each) => [each.before?.id ?? each.before?.stamp, each]));
  // Empty files are skipped, because any two of them would match.
  for (const each of added)
    if (!each.after?.stamp?.startsWith("0 ")) pair(each, byContent.get(each.after?.id ?? each.after?.stamp));
  if (deleted.size * added.size === 0 || Math.max(deleted.size, added.size) > MOST_RENAME_CANDIDATES) return origins;

  const lines = new Map<Difference, Set<string>>();
  for (const each of [...deleted, ...added]) {
    const texts = await textsOf(each, each, copies);
    lines.set(each, new Set("why" in texts ? [] : (texts.before + texts.after).match(/\S.*/g)));
  }
  for (const to of added) {
    const scores = [...deleted].map((from) => ({ from, score: sharedPart(lines.get(from), lines.get(to)) }));
    pair(to, scores.sort((a, b) => b.score - a.score).find(({ score }) => score >= 0.5)?.from);
  }
  return origins;
}

function sharedPart(a: ReadonlySet<string> = new Set(), b: ReadonlySet<string> = new Set()): number {
  return [...a].filter((line) => b.has(line)).length / Math.max(a.size, b.size, 1);
}

async function textsOf(old: Difference, now: Difference, copies?: string): Promise<FileTexts> {
  if ([old.before?.kind, now.after?.kind].includes("repository")) return { why: "a submodule or nested repository" };
  const after = now.after ? contentOnDisk(onDisk(now.folder, now.name)) : Buffer.alloc(0);
  if (!after) return { why: TOO_LARGE };
  const before = await earlierContent(old, copies);
  if (!before) return { why: "its earlier content was not kept, or is too large" };
  try {
    const texts = { before: decodeText(before, "it").text, after: decodeText(after, "it").text };
    if (texts.before !== texts.after || !old.before || !now.after || old !== now) return texts;
    return { why: old.before.kind === now.after.kind ? "only its line ends or BOM changed" : "only its mode changed" };
  } catch (error) {
    if (error instanceof Refusal) return { why: "binary" };
    throw error;
  }
}

async function earlierContent({ folder, before }: Difference, copies?: string): Promise<Buffer | undefined> {
  if (!before) return Buffer.alloc(0);
  if (!before.id) return undefined;
  const copy = copies && join(copies, before.id);
  if (copy && existsSync(copy)) return readFileSync(copy);
  const content = await git(folder, ["cat-file", "blob", before.id]).catch(() => undefined);
  return content && content.length <= LARGEST_COMPARED ? content : undefined;
}
