import { randomUUID } from "node:crypto";
import { accessSync, chmodSync, constants, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Replaces a file in one step, keeping its mode: a reader or a crash sees the old content or the new. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // A rename would get around a file that its owner made read-only.
  if (existing) accessSync(path, constants.W_OK);
  const staged = join(dirname(path), `.plan-review-${randomUUID()}.tmp`);
  try {
    writeFileSync(staged, content, { flag: "wx", flush: true, mode: existing?.mode });
    if (existing) chmodSync(staged, existing.mode);
    renameSync(staged, path);
  } finally {
    rmSync(staged, { force: true });
  }
}
