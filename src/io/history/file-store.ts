import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { PlanStore } from "../../core/journal.js";
import type { PlanRecord } from "../../core/records.js";
import { Refusal } from "../../core/refusal.js";
import { announce, othersPresent, pidOf } from "../presence.js";
import { causeOf } from "../text-file.js";
import { stateFolder } from "./state-folder.js";

/** Reads a history. A line that a crash cut short is skipped. */
export function readRecords(path: string): unknown[] {
  if (!existsSync(path)) return [];
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        return [];
      }
    });
}

/**
 * Keeps one plan's review in the user's state folder, a record a line, so that unsent work survives a restart.
 * A decision goes straight to the caller and does not depend on these records, so a failed write is only a warning.
 */
export class FileStore implements PlanStore {
  readonly path: string;
  /** Why the latest records are not stored. */
  failure: string | undefined;
  private readonly backlog: PlanRecord[] = [];
  private isOurs = false;
  private leave: (() => void) | undefined;

  constructor(private readonly name: string) {
    this.path = join(stateFolder(), `${this.name}.jsonl`);
  }

  /** Locks the file until `close` or the end of this process, and returns its records. */
  open(planName: string): unknown[] {
    let other: string | undefined;
    let records: unknown[] = [];
    this.attempt(() => {
      try {
        this.leave = announce(stateFolder(), this.name);
        [other] = othersPresent(stateFolder(), this.name);
      } finally {
        records = readRecords(this.path);
      }
      this.isOurs = !other;
    });
    if (!other) return records;
    this.close();
    throw new Refusal(`${planName} is open in another review (process ${pidOf(other)}). Close that one first.`);
  }

  close(): void {
    this.isOurs = false;
    this.leave?.();
  }

  /** The line break comes first, so that a torn line cannot swallow the next record. */
  append(record: PlanRecord): void {
    if (!this.isOurs) return;
    this.backlog.push(record);
    this.attempt(() => {
      for (; this.backlog[0]; this.backlog.shift())
        appendFileSync(this.path, `\n${JSON.stringify(this.backlog[0])}`, { mode: 0o600 });
    });
  }

  isDurable(): boolean {
    return true;
  }

  confirm(): void {}

  discard(): void {
    if (this.isOurs) this.attempt(() => rmSync(this.path, { force: true }));
  }

  private attempt(change: () => void): void {
    try {
      change();
      this.failure = undefined;
    } catch (error) {
      this.failure = `Unsent work cannot be kept in ${stateFolder()} (${causeOf(error)}).`;
    }
  }
}
