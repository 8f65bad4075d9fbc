import { spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { Refusal } from "../core/refusal.js";

/** A repository's own settings can name programs to run, and reading it must not start one, or write to it. */
const INERT = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", `core.hooksPath=${devNull}`];

interface GitOptions {
  readonly signal?: AbortSignal;
  readonly input?: string;
}

/** Runs git. Exit code 1 with no error message means "nothing found", and is no failure. */
export async function git(cwd: string, words: readonly string[], { signal, input }: GitOptions = {}): Promise<Buffer> {
  const child = spawn("git", [...INERT, ...words], { cwd, env: { ...process.env, GIT_NO_LAZY_FETCH: "1" }, signal });
  child.stdin.on("error", () => {}).end(input);
  const [[code], output, errors] = await Promise.all([
    once(child, "close"),
    child.stdout.toArray(),
    child.stderr.toArray(),
  ]).catch((error) => {
    throw error.code === "ENOENT" ? new Refusal("git is not installed") : error;
  });
  const [complaint] = errors.join("").split("\n", 1);
  if (code === 0 || (code === 1 && !complaint)) return Buffer.concat(output);
  throw new Refusal(`git ${words[0]} failed: ${complaint}`);
}
