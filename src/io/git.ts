import { spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { Refusal } from "../core/refusal.js";

/** A repository's own settings can name programs to run, and reading it must not start one, or write to it. */
const INERT = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", `core.hooksPath=${devNull}`];
/** Git sets these for its hooks. They would point every call at one repository, whatever the folder. */
const UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, GIT_COMMON_DIR: undefined };
const LONGEST_COMPLAINT = 600;

export interface GitOptions {
  readonly signal?: AbortSignal;
  readonly input?: string | Buffer;
  readonly env?: NodeJS.ProcessEnv;
  /** Such as `core.safecrlf=false`. */
  readonly settings?: readonly string[];
}

/** Runs git. Exit code 1 with no error message, or 128 from `rev-parse`, means "nothing found", and is no failure. */
export async function git(cwd: string, words: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const { signal, input, settings = [] } = options;
  const env = { ...process.env, ...UNSET, GIT_NO_LAZY_FETCH: "1", ...options.env };
  const child = spawn("git", [...INERT, ...settings.flatMap((each) => ["-c", each]), ...words], { cwd, env, signal });
  child.stdin.on("error", () => {});
  child.stdin.end(input);
  const [[code], output, errors] = await Promise.all([
    once(child, "close"),
    child.stdout.toArray(),
    child.stderr.toArray(),
  ]).catch((error) => {
    throw error.code === "ENOENT" ? new Refusal("git is not installed") : error;
  });
  const isQuiet = errors.length === 0 && (code === 1 || (code === 128 && words[0] === "rev-parse"));
  if (code === 0 || isQuiet) return Buffer.concat(output);
  if (/Out of diskspace|No space left on device/.test(errors.join(""))) throw new Refusal("no space left on device");
  // The lines after the first often hold the remedy, as for `safe.directory`.
  const complaint = (errors.join("") || "it was stopped").replace(/^(?:warning: .*|fatal: |error: )/gm, "");
  throw new Refusal(`git ${words[0]} failed: ${complaint.trim().replace(/\s+/g, " ").slice(0, LONGEST_COMPLAINT)}`);
}
