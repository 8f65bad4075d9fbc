// Each event is a new process. What one must tell the next of the same session waits in a small file.
// The plan and the work on it are in the session's history.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename } from "node:path";
import { KEPT_MS } from "../../io/history/histories.js";
import { replaceFile } from "../../io/replace-file.js";
import { memoryFolder, memoryPath } from "./memory-path.js";

/** What became of a proposal, until the agent's next event. */
export interface Decision {
  /** The plan as the model wrote it. */
  readonly proposed: string;
  /** Missing if the person declined the plan. */
  readonly approval?: Approval;
}

export interface Approval {
  readonly plan: string;
  /** What the model has yet to be told besides the plan. */
  readonly notes: string;
  readonly mode?: string;
}

/** An approved plan whose work is measured at the end of each turn. */
export interface Following {
  readonly approvedAt: number;
  /** The agent's plan file, which is no part of the work. */
  readonly planFile?: string;
  /** What the check opens for by itself: the first changes, the model's answer to the person, or any turn. */
  readonly awaits?: "changes" | "answer" | "turn";
  /** How many turns in a row we have sent the model back. */
  readonly inARow?: number;
  /** Whether the model has stopped, so that what changes now is not its work. */
  readonly isAtRest?: boolean;
}

export interface Memory {
  /** The name of the session's history. */
  readonly history: string;
  readonly cwd: string;
  readonly decision?: Decision;
  readonly following?: Following;
  /** The person's last message, until the agent is seen to have it, and the agent's `countHeard` before it. */
  readonly sent?: { readonly message: string; readonly heard: number };
}

export function recall(key: string): Memory | undefined {
  try {
    return JSON.parse(readFileSync(memoryPath(key), "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** With nothing left to remember the file goes, and the session's turns cost the least again. */
export function remember(key: string, memory: Memory | undefined): void {
  if (!memory?.decision && !memory?.following && !memory?.sent) {
    rmSync(memoryPath(key), { force: true });
    return;
  }
  mkdirSync(memoryFolder(), { recursive: true, mode: 0o700 });
  replaceFile(memoryPath(key), JSON.stringify(memory));
}

/** Of all sessions, newest first. */
export function recallAll(): { key: string; memory: Memory }[] {
  return sessions().flatMap(({ key }) => {
    const memory = recall(key);
    return memory ? [{ key, memory }] : [];
  });
}

export function forgetSilentSessions(): void {
  for (const { key, usedAt } of sessions()) if (Date.now() - usedAt > KEPT_MS.named) remember(key, undefined);
}

/** Another hook may remove one at any moment. */
function sessions(): { key: string; usedAt: number }[] {
  return (existsSync(memoryFolder()) ? readdirSync(memoryFolder()) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => basename(name, ".json"))
    .map((key) => ({ key, usedAt: statSync(memoryPath(key), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.usedAt - a.usedAt);
}
