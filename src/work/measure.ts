// Loaded on first use, since it brings git and the Markdown parser with it.
import { approvedRevision } from "../core/implementation.js";
import type { Implementation } from "../core/state.js";
import type { Snapshot } from "../io/changes/snapshot.js";
import { absolutePath } from "../io/paths.js";
import { DiskWorkspace } from "../io/workspace.js";
import type { WorkCheck } from "./check.js";
import { checkFiles } from "./files.js";

export { leftOverLine } from "./text.js";

export async function measure(
  implementation: Implementation,
  snapshot: Snapshot,
  cwd: string,
  leftOut: readonly string[],
): Promise<WorkCheck> {
  const planFiles = Object.keys(implementation.round.publications);
  const own = planFiles.map((path) => absolutePath(cwd, path));
  const { files, limit } = await snapshot.changes(implementation.touched, [...own, ...leftOut]);
  const { text } = approvedRevision(implementation);
  return {
    files: await checkFiles(text, files, new DiskWorkspace(cwd), { ownPaths: planFiles, notes: implementation.notes }),
    limit,
  };
}
