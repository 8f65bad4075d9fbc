import type { FileChanges } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";
import { git } from "../git.js";
import { repositoryOf } from "../paths.js";
import { compareRepository } from "./compare.js";
import { describe } from "./describe.js";

/** How the working tree differs from a commit, by default HEAD. Before the first commit, every file is new. */
export async function changesSince(
  cwd: string,
  ref: string | undefined,
  leftOut: readonly string[],
): Promise<FileChanges> {
  const root = repositoryOf(cwd);
  if (!root) throw new Refusal(`${cwd} is not in a git repository, so there is nothing to compare with.`);
  const found = await git(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref ?? "HEAD"}^{commit}`]);
  const commit = found.toString().trim() || undefined;
  if (!commit && ref !== undefined) throw new Refusal(`This repository has no commit "${ref}".`);
  const differences = await compareRepository(root, { commit, dirty: [], ignored: [] });
  return { files: await describe(differences, { cwd, root, leftOut }), fromOtherCommits: [], unknown: [] };
}
