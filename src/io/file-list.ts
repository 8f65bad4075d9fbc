import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { git } from "./git.js";
import { repositoryOf } from "./paths.js";

/** Paths from the root, in batches that each take well under a millisecond to go through. */
export interface FileList {
  readonly batches: readonly (readonly string[])[];
  readonly isComplete: boolean;
}

const GIT_TIME_LIMIT_MS = 20_000;
const BATCH_BYTES = 64 * 1024;
/** Without git, the folder could be a whole home folder. */
const MOST_WALKED = 20_000;
const NOT_WALKED = /^(?:\.git|node_modules|\.venv|__pycache__)$/;

/** The files that git does not ignore, or outside git what a bounded walk finds. If git fails, none are known. */
export function listFiles(root: string): Promise<FileList> {
  return repositoryOf(root) ? listWithGit(root).catch(() => ({ batches: [], isComplete: false })) : walk(root);
}

/** Calls `each` for every path, and yields between batches so that keys are still handled. */
export async function visit({ batches }: FileList, each: (path: string) => void, signal?: AbortSignal): Promise<void> {
  for (const batch of batches) {
    if (signal?.aborted) return;
    for (const path of batch) each(path);
    await nextTurn();
  }
}

async function listWithGit(root: string): Promise<FileList> {
  const signal = AbortSignal.timeout(GIT_TIME_LIMIT_MS);
  const output = await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { signal });
  const batches: string[][] = [];
  for (let start = 0, end = 0; start < output.length; start = end + 1) {
    end = output.indexOf(0, Math.min(start + BATCH_BYTES, output.length - 1));
    batches.push(output.toString("utf8", start, end).split("\0"));
    await nextTurn();
  }
  // A repository that ignores everything, as one of dotfiles may, says nothing about what is there.
  return { batches, isComplete: batches.length > 0 };
}

async function walk(root: string): Promise<FileList> {
  const batches: string[][] = [];
  const folders = [""];
  let count = 0;
  for (const folder of folders) {
    if (count > MOST_WALKED) return { batches, isComplete: false };
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    count += entries.length;
    batches.push(entries.flatMap((entry) => (entry.isDirectory() ? [] : folder + entry.name)));
    for (const entry of entries)
      if (entry.isDirectory() && !NOT_WALKED.test(entry.name)) folders.push(`${folder}${entry.name}/`);
  }
  return { batches, isComplete: true };
}
