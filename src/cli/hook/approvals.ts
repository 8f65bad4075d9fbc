// An approval waits here for the agent's next event, which is where its edits and notes can reach the model.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../io/replace-file.js";
import { stateFolder } from "../file-store.js";

export interface Approval {
  readonly session: string;
  readonly cwd: string;
  /** The plan as the model wrote it. */
  readonly proposed: string;
  readonly plan: string;
  /** Those that the model has not been given yet. */
  readonly notes: string;
}

const folder = (): string => join(stateFolder(), "approvals");
const pathOf = (session: string): string => join(folder(), `${session}.json`);
const read = (path: string): Approval => JSON.parse(readFileSync(path, "utf8"));

export function keepApproval(approval: Approval): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  replaceFile(pathOf(approval.session), JSON.stringify(approval));
}

export function approvalOf(session: string): Approval | undefined {
  return existsSync(pathOf(session)) ? read(pathOf(session)) : undefined;
}

/** The latest approval of this text in this folder, in whichever session. */
export function approvalOfText(proposed: string, cwd: string): Approval | undefined {
  return (existsSync(folder()) ? readdirSync(folder()) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder(), name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
    .map(read)
    .find((each) => each.cwd === cwd && each.proposed.trim() === proposed.trim());
}

export function dropApproval(session: string): void {
  rmSync(pathOf(session), { force: true });
}
