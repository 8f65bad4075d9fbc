import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { until } from "./until.js";

export function git(folder: string, ...words: string[]): void {
  execFileSync("git", words, { cwd: folder, stdio: "ignore" });
}

/** A killed program's last child may still add a file, which `rmSync` does not look for again. */
export async function removeFolder(folder: string): Promise<void> {
  await until(() => {
    try {
      rmSync(folder, { recursive: true, force: true });
      return true;
    } catch (error) {
      if (error.code !== "ENOTEMPTY") throw error;
      return false;
    }
  });
}

/** A scratch folder that lasts as long as the test. */
export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), "workspace-"));
  onTestFinished(() => removeFolder(folder));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function repositoryWith(files: Record<string, string>): string {
  const folder = folderWith(files);
  git(folder, "init");
  git(folder, "add", ".");
  return folder;
}

/** Runs commands with a git that has a name, and none of the machine's settings. */
export function shell(folder: string, commands: string): string {
  const identity = { GIT_AUTHOR_NAME: "T", GIT_COMMITTER_NAME: "T", EMAIL: "t@example.com" };
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...identity };
  return execFileSync("sh", ["-ec", commands], { cwd: folder, env, stdio: "pipe", encoding: "utf8" });
}

export function committedWith(files: Record<string, string>): string {
  const folder = repositoryWith(files);
  shell(folder, "git commit -m first");
  return folder;
}

/** Every file under a folder, with its size and time. */
export function fingerprintOf(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) => {
    const stats = statSync(join(folder, name));
    return stats.isFile() ? `${name} ${stats.size} ${stats.mtimeMs}` : [];
  });
}
