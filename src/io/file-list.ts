import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { INERT_GIT } from "./git.js";

/** Paths from the root, in batches that each take well under a millisecond to go through. */
export interface FileList {
  readonly batches: readonly (readonly string[])[];
  readonly isComplete: boolean;
}

const GIT_TIME_LIMIT_MS = 20_000;
/** Without git, the folder could be a whole home folder. */
const MOST_WALKED = 20_000;
const NOT_WALKED = /^(?:\.git|node_modules|\.venv|__pycache__)$/;

/** The tracked and the untracked files that git does not ignore, or without git what a bounded walk finds. */
export function listFiles(root: string): Promise<FileList> {
  return listWithGit(root).catch(() => walk(root));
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
  const git = spawn("git", [...INERT_GIT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1" },
    stdio: ["ignore", "pipe", "ignore"],
    timeout: GIT_TIME_LIMIT_MS,
  });
  const batches: string[][] = [];
  let unfinished = "";
  git.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    const paths = (unfinished + chunk).split("\0");
    unfinished = paths.pop() ?? "";
    batches.push(paths);
    git.stdout.pause();
    setImmediate(() => git.stdout.resume());
  });
  const [code] = await once(git, "close");
  if (code !== 0 || batches.length === 0) throw new Error("git listed no files");
  return { batches, isComplete: true };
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
