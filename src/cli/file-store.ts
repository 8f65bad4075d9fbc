import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { PlanStore } from "../core/journal.js";
import { digestOf } from "../core/plan-text.js";
import type { PlanRecord } from "../core/records.js";

export function stateFolder(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "plan-review");
}

/** Keeps one file's review in the user's state folder, a record a line, so that unsent work survives a restart. */
export class FileStore implements PlanStore {
  readonly path: string;

  constructor(identity: string) {
    this.path = join(stateFolder(), `${digestOf(identity).slice(0, 32)}.jsonl`);
  }

  /** A line that a crash cut short is no record. */
  read(): unknown[] {
    if (!existsSync(this.path)) return [];
    return readFileSync(this.path, "utf8")
      .split("\n")
      .flatMap((line) => {
        try {
          return [JSON.parse(line)];
        } catch {
          return [];
        }
      });
  }

  /** The line break comes first, so that a torn line cannot swallow the next record. */
  append(record: PlanRecord): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    appendFileSync(this.path, `\n${JSON.stringify(record)}`, { mode: 0o600 });
  }

  isDurable(): boolean {
    return true;
  }

  confirm(token: string): void {
    if (!readFileSync(this.path, "utf8").includes(token)) throw new Error(`it is not in ${this.path}`);
  }

  discard(): void {
    rmSync(this.path, { force: true });
  }
}
