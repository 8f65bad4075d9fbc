import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { SessionEntry, SessionManager } from "@mariozechner/pi-coding-agent";
import type { PlanStore } from "../../core/journal.js";
import { type PlanRecord, RECORD_VERSION } from "../../core/records.js";
import { messageOf, Refusal } from "../../core/refusal.js";
import type { PlanSession } from "../../core/session.js";
import type { PiHost } from "../host/pi-host.js";
import { branchOf } from "./branch.js";
import { fillGaps, flushAndFind, holdsFrom } from "./file.js";

export const RECORD_TYPE = "pi-plan-review/record";

const VOID: PlanRecord = { v: RECORD_VERSION, type: "void" };

export function isRecord(entry: SessionEntry): entry is Extract<SessionEntry, { type: "custom" }> {
  return entry.type === "custom" && entry.customType === RECORD_TYPE;
}

export function recordsIn(entries: readonly SessionEntry[]): unknown[] {
  return entries.filter(isRecord).map(({ data }) => data);
}

/** Retries failed writes to the session file, ours and Pi's, without waiting for the next record. */
export function secureRecords(session: PlanSession, store: SessionStore): void {
  if (!session.round && !session.isGateShut) return;
  session.flush();
  if (session.isDurable && !session.problem) store.mend();
}

/** Keeps plan records as custom entries of Pi's session. */
export class SessionStore implements PlanStore {
  /** The last point at which the file was known to hold the whole branch. */
  private sound: { file: string; leaf: string | null; bytes: number } | undefined;

  constructor(private readonly host: PiHost) {}

  /** The active branch from its root, or only the part after an entry. */
  branch(after?: string | null): SessionEntry[] {
    return branchOf(this.host.ctx, { after });
  }

  /** Reports a branch whose first entry has a missing parent, if the lost part may have held plan records. */
  damageTo(branch: readonly SessionEntry[]): string | undefined {
    const isCut = Boolean(branch[0]?.parentId) && this.host.ctx.sessionManager.getEntries().some(isRecord);
    return isCut ? "The session file has lost an entry, and with it the way back to earlier plan records." : undefined;
  }

  append(record: PlanRecord): void {
    try {
      this.mendFile();
      this.host.pi.appendEntry(RECORD_TYPE, record);
      // Until the model has spoken, Pi 0.73 writes nothing, even to a file that exists.
      if (this.sound && statSync(this.sound.file).size === this.sound.bytes) this.mendFile();
    } catch (error) {
      // Pi may keep the failed entry in memory. Make it void, so that it has no effect if it is written later.
      for (const field of Object.keys(record)) delete record[field];
      Object.assign(record, VOID);
      throw error;
    }
  }

  /** Pi makes its file only once there is a conversation. A plan that is opened or inherited must be on disk before that. */
  startFile(): void {
    const sessions = this.host.ctx.sessionManager as SessionManager;
    const file = sessions.getSessionFile();
    if (!file || existsSync(file)) return;
    try {
      mkdirSync(dirname(file), { recursive: true });
      fillGaps(file, sessions.getHeader(), sessions.getEntries());
    } catch (error) {
      throw new Refusal(`Pi's session file cannot be written (${messageOf(error)}).`);
    }
    // Pi has to read the file as its own, or it would later refuse to write to it.
    sessions.setSessionFile(file);
  }

  isDurable(): boolean {
    const file = this.host.ctx.sessionManager.getSessionFile();
    return file !== undefined && existsSync(file);
  }

  confirm(token: string): void {
    const line = flushAndFind(this.host.ctx.sessionManager.getSessionFile() ?? "", token);
    if (!line || JSON.parse(line).data?.approval?.token !== token) throw new Error("it is not in the session file");
  }

  /** Mends the session file now, without waiting for the next record. */
  mend(): void {
    try {
      this.mendFile();
    } catch (error) {
      throw new Refusal(`Pi's session file cannot be written (${messageOf(error)}).`);
    }
  }

  /**
   * Ends a torn last line, and writes what the file lacks of the branch: Pi 0.73 carries on after a failed
   * write, and both do after the file is deleted. Any such gap would cut off everything before it at the next resume.
   */
  private mendFile(): void {
    const sessions = this.host.ctx.sessionManager;
    const file = sessions.getSessionFile();
    if (this.sound?.file !== file) this.sound = undefined;
    if (!file || !(this.sound || existsSync(file))) return;
    // Only what was added since the last check is read, so that a record costs the same in a session of any length.
    if (!this.sound || !holdsFrom(file, this.sound.bytes, this.branch(this.sound.leaf))) {
      const last = fillGaps(file, sessions.getHeader(), this.branch()).at(-1);
      // Pi resumes at the file's last entry, which must not be one from the middle of the branch.
      if (last && last.id !== sessions.getLeafId()) this.host.pi.appendEntry(RECORD_TYPE, VOID);
    }
    this.sound = { file, leaf: sessions.getLeafId(), bytes: statSync(file).size };
  }
}
