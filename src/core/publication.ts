import { plural, titleOf } from "./plan-text.js";
import { Refusal } from "./refusal.js";
import type { PlanSession } from "./session.js";
import { type Revision, type Round, unsentComments } from "./state.js";

export type FileState =
  | { kind: "absent" }
  /** `text` is missing when the file cannot be a plan. */
  | { kind: "file"; fileDigest: string; text?: string }
  | { kind: "link" | "folder" | "special file" };

/** The file system as publishing needs it. Paths are as the person sees them. */
export interface PlanFiles {
  readonly folder: string;
  /** Turns a typed path into its canonical form, so that paths can be compared. */
  normalize(path: string): string;
  inspect(path: string): Promise<FileState>;
  /** Creates the file, or with `expected` replaces the one that has that digest. Returns the new file's digest. */
  write(path: string, text: string, expected?: string): Promise<string>;
}

/** A write that a person can approve: it is bound to one revision, one path and the file's content. */
export interface PublishStep {
  readonly action: "create" | "update" | "unchanged";
  readonly path: string;
  readonly revision: Revision;
  readonly expected?: string;
}

/** A `collision` is someone else's file; a `conflict` is ours, changed since we wrote it. */
export interface PublishObstacle {
  readonly action: "collision" | "conflict";
  readonly path: string;
  readonly reason: string;
  readonly file: FileState;
}

/** Letters and digits of any script, short enough for every file system. */
export function slugOf(title: string): string {
  const words =
    title
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
  return [...words.join("-")].slice(0, 48).join("").replace(/-$/, "") || "plan";
}

export function defaultPath(folder: string, round: Round, revision: Revision): string {
  const stamp = round.startedAt.slice(0, 19).replaceAll(":", "").replace("T", "-");
  return `${folder}/${stamp}-${slugOf(titleOf(revision.text))}.md`;
}

/** The path that a person means: a folder stands for the default file name inside it. */
export async function pathMeant(session: PlanSession, files: PlanFiles, typed: string): Promise<string> {
  const { round, revision } = session.requirePlan();
  const path = files.normalize(typed);
  const isFolder = (await files.inspect(path)).kind === "folder" || /[/\\]$/.test(typed);
  return isFolder && !round.publications[path] ? files.normalize(defaultPath(path, round, revision)) : path;
}

export async function freePathBeside(files: PlanFiles, path: string): Promise<string> {
  const [, stem, extension = ""] = /^(.+?)(\.[^./\\]+)?$/s.exec(path) ?? [];
  for (let number = 2; ; number++) {
    const candidate = `${stem}-${number}${extension}`;
    if ((await files.inspect(candidate)).kind === "absent") return candidate;
  }
}

/** Works out what publishing the latest revision to this path would do. Writes nothing. */
export async function assess(
  session: PlanSession,
  files: PlanFiles,
  path: string,
): Promise<PublishStep | PublishObstacle> {
  const { round, revision } = session.requirePlan();
  const known = round.publications[path];
  const file = await files.inspect(path);

  if (file.kind === "file" && file.text === revision.text) {
    return { action: "unchanged", path, revision, expected: file.fileDigest };
  }
  if (!known) {
    if (file.kind === "absent") return { action: "create", path, revision };
    return { action: "collision", path, file, reason: `${path} already exists.` };
  }
  if (file.kind === "file" && file.fileDigest === known) {
    return { action: "update", path, revision, expected: known };
  }
  const fate = file.kind === "absent" ? "deleted" : file.kind === "file" ? "changed" : `replaced by a ${file.kind}`;
  return { action: "conflict", path, file, reason: `${path} was ${fate} after it was saved.` };
}

/** Carries out an approved step, and says what happened. */
export async function publish(session: PlanSession, files: PlanFiles, step: PublishStep): Promise<string> {
  const { action, path, revision, expected } = step;
  if (session.requirePlan().revision.digest !== revision.digest)
    throw new Refusal("The plan has changed since, so nothing was written.");

  const fileDigest = action === "unchanged" && expected ? expected : await files.write(path, revision.text, expected);
  if (session.isPlanning || session.handedOff)
    session.dispatch({ type: "published", path, digest: revision.digest, fileDigest });
  const saved =
    action === "unchanged"
      ? `${path} already holds revision ${revision.number}.`
      : `Saved revision ${revision.number} to ${path}.`;
  return [saved, !session.handedOff && leftBehind(session.round)].filter(Boolean).join(" ");
}

/** A warning that unsent comments are not saved in the file, if there are any. */
export function leftBehind(round: Round | undefined): string | undefined {
  const count = round ? unsentComments(round).length : 0;
  return count > 0 ? `The file is the plan alone: ${plural(count, "unsent comment")} will stay behind.` : undefined;
}
