// How the histories in the state folder are named, and when those that nobody will come back to are cleared away.
import { readdirSync, rmSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { unsentOnWork } from "../../core/implementation.js";
import { digestOf } from "../../core/plan-text.js";
import { replay } from "../../core/records.js";
import { othersPresent } from "../presence.js";
import { readRecords } from "./file-store.js";
import { stateFolder } from "./state-folder.js";
import { unsentWork } from "./unsent-work.js";

const NAMED = "named_";
const DAY_MS = 24 * 60 * 60 * 1000;
export const KEPT_MS = { piped: DAY_MS, named: 30 * DAY_MS };

const hashed = (key: string): string => digestOf(key).slice(0, 32);

export function historyOfFile(path: string): string {
  return hashed(resolve(path));
}

/** A piped plan has no path, so its history is named after its text. */
export function historyOfPipe(text: string): string {
  return hashed(text);
}

/** For `--id` and for an agent's session. The name is hashed, so it never becomes a path. */
export function historyNamed(owner: string, name: string): string {
  return NAMED + hashed(`${owner}:${name}`);
}

/** A file's history stays until its plan is approved, and unsent work stays in any case. */
export function clearOldHistories(): void {
  for (const file of readdirSync(stateFolder()).filter((name) => name.endsWith(".jsonl"))) {
    const [name, path] = [basename(file, ".jsonl"), join(stateFolder(), file)];
    const isNamed = name.startsWith(NAMED);
    const age = Date.now() - statSync(path).mtimeMs;
    if (age < (isNamed ? KEPT_MS.named : KEPT_MS.piped)) continue;
    const { stage, damage } = replay(readRecords(path)).state;
    const round = stage.round ?? stage.implementation?.round;
    if (damage || !round || othersPresent(stateFolder(), name).length > 0) continue;
    // The comments on a plan went along with its approval.
    const unsent = stage.round || !stage.implementation ? unsentWork(round) : unsentOnWork(stage.implementation);
    if (unsent.length > 0) continue;
    if (isNamed || round.revisions.some(({ text }) => historyOfPipe(text) === name)) rmSync(path, { force: true });
  }
}
