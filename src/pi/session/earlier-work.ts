// Finds what became of a plan in the project's other sessions. Their files are the only record, so nothing goes stale.
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { ExtensionContext, SessionEntry, SessionHeader } from "@mariozechner/pi-coding-agent";
import { approvedRevision } from "../../core/implementation.js";
import { replay } from "../../core/records.js";
import { type Implementation, latestOf, type Round, type Stage } from "../../core/state.js";
import { recordsIn } from "./store.js";

/** As long as checkpoints are kept. It also bounds how much is read. */
const OLDEST_MS = 30 * 24 * 60 * 60 * 1000;

export type EarlierWork =
  | { readonly kind: "building"; readonly work: Implementation }
  /** The plan was revised after it was saved, and only that session has the approved text. */
  | { readonly kind: "revised"; readonly work: Implementation; readonly file: string }
  | { readonly kind: "reviewing"; readonly round: Round; readonly file: string };

/** The latest unfinished work on the text with this digest, in the current session or else in an earlier one. */
export async function earlierWorkOn(
  ctx: ExtensionContext,
  current: Stage,
  digest: string,
): Promise<EarlierWork | undefined> {
  for await (const { stage, file } of stagesNaming(ctx, current, digest)) {
    const { implementation: work, round } = stage;
    if (work && !work.session && approvedRevision(work).digest === digest) {
      return work.isClosed ? undefined : { kind: "building", work };
    }
    if (file && work && !work.session && work.round.revisions.some((revision) => revision.digest === digest)) {
      return work.isClosed ? undefined : { kind: "revised", work, file };
    }
    if (file && round && hasReviewOf(round, digest)) return { kind: "reviewing", round, file };
  }
  return undefined;
}

function hasReviewOf(round: Round, digest: string): boolean {
  if (!round.revisions.some((revision) => revision.digest === digest)) return false;
  const hasWords = round.comments.length + Object.keys(round.drafts).length > 0;
  return hasWords || latestOf(round)?.digest !== digest;
}

/** Newest first. The current session comes without its file. */
async function* stagesNaming(
  { cwd, sessionManager }: ExtensionContext,
  current: Stage,
  digest: string,
): AsyncGenerator<{ stage: Stage; file?: string }> {
  yield { stage: current };
  for (const file of await recentSessions(sessionManager.getSessionDir())) {
    if (file === sessionManager.getSessionFile()) continue;
    const content = await readFile(file).catch(() => undefined);
    if (!content?.includes(digest)) continue;
    const [header, ...entries] = content.toString().split("\n").flatMap(entryIn);
    // With --session-dir, one folder holds the sessions of many projects.
    if ((header as SessionHeader | undefined)?.cwd !== cwd) continue;
    const { stage, damage } = replay(recordsIn(lastBranch(entries as SessionEntry[]))).state;
    if (!damage) yield { stage, file };
  }
}

async function recentSessions(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const files = names.filter((name) => name.endsWith(".jsonl")).map((name) => join(folder, name));
  const dated = await Promise.all(
    files.map(async (file) => ({ file, at: (await stat(file).catch(() => undefined))?.mtimeMs ?? 0 })),
  );
  const recent = dated.filter(({ at }) => Date.now() - at < OLDEST_MS);
  return recent.sort((a, b) => b.at - a.at).map(({ file }) => file);
}

function entryIn(line: string): object[] {
  try {
    return [Object(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** The branch that Pi would resume. Pi's own reader is not used, because it may rewrite the file. */
function lastBranch(entries: readonly SessionEntry[]): SessionEntry[] {
  const branch: SessionEntry[] = [];
  let wanted: string | null | undefined = entries.at(-1)?.id;
  for (const entry of entries.toReversed()) {
    if (entry.id !== wanted) continue;
    branch.push(entry);
    wanted = entry.parentId;
  }
  return branch.reverse();
}
