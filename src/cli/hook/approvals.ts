// An approval waits here for the agent's next event, which is where its edits and notes can reach the model.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../../io/history/file-store.js";
import { KEPT_MS } from "../../io/history/histories.js";
import { replaceFile } from "../../io/replace-file.js";

export interface Approval {
  readonly session: string;
  readonly cwd: string;
  /** The plan as the model wrote it. */
  readonly proposed: string;
  readonly plan: string;
  /** The notes that the model has not been given yet. */
  readonly notes: string;
}

const folder = (): string => join(stateFolder(), "approvals");
const pathOf = (session: string): string => join(folder(), `${session}.json`);
const read = (path: string): Approval => JSON.parse(readFileSync(path, "utf8"));

/** Newest first. Another hook may remove one at any moment. */
function stored(): { path: string; age: number }[] {
  return (existsSync(folder()) ? readdirSync(folder()) : [])
    .flatMap((name) => {
      const path = join(folder(), name);
      const stats = name.endsWith(".json") && statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, age: Date.now() - stats.mtimeMs }] : [];
    })
    .sort((a, b) => a.age - b.age);
}

/** It also clears away old approvals, whose agent never sent its next event. */
export function keepApproval(approval: Approval): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  replaceFile(pathOf(approval.session), JSON.stringify(approval));
  for (const { path, age } of stored()) if (age > KEPT_MS.named) rmSync(path, { force: true });
}

export function approvalOf(session: string): Approval | undefined {
  return existsSync(pathOf(session)) ? read(pathOf(session)) : undefined;
}

/** The latest approval of this text in this folder, in whichever session. */
export function approvalOfText(proposed: string, cwd: string): Approval | undefined {
  return stored()
    .map(({ path }) => read(path))
    .find((each) => each.cwd === cwd && each.proposed.trim() === proposed.trim());
}

export function dropApproval(session: string): void {
  rmSync(pathOf(session), { force: true });
}
