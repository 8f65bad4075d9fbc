import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { Refusal } from "../core/refusal.js";

/** A repository's own settings can name programs to run, and reading it must not start one, or write to it. */
export const INERT_GIT = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", `core.hooksPath=${devNull}`];

interface GitOptions {
  readonly signal?: AbortSignal;
  readonly input?: string;
  /** The largest output, in bytes. */
  readonly limit?: number;
}

/** Runs a git command that only reads. Exit code 1 with no error message means "nothing found", and is no failure. */
export function git(cwd: string, words: readonly string[], { signal, input, limit }: GitOptions = {}): Promise<Buffer> {
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1" };
  return new Promise((resolve, reject) => {
    const options = { cwd, env, signal, encoding: "buffer", maxBuffer: limit ?? Number.POSITIVE_INFINITY } as const;
    const child = execFile("git", [...INERT_GIT, ...words], options, (error, output, errors) => {
      const [complaint] = errors.toString().split("\n", 1);
      if (!error || (error.code === 1 && !complaint)) resolve(output);
      else if (typeof error.code === "number") reject(new Refusal(`git ${words[0]} failed: ${complaint}`));
      else reject(error.code === "ENOENT" ? new Refusal("git is not installed") : error);
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}
