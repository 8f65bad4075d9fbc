import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export function git(folder: string, ...words: string[]): void {
  execFileSync("git", words, { cwd: folder, stdio: "ignore" });
}

/** A scratch folder that lasts as long as the test. */
export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), "workspace-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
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
