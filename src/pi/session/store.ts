import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
} from "node:fs";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import type { PlanStore } from "../../core/journal.js";
import { type PlanRecord, RECORD_VERSION } from "../../core/records.js";

export const RECORD_TYPE = "pi-plan-review/record";

const VOID: PlanRecord = { v: RECORD_VERSION, type: "void" };

type Sessions = ExtensionContext["sessionManager"];

export function isRecord(entry: SessionEntry): entry is Extract<SessionEntry, { type: "custom" }> {
  return entry.type === "custom" && entry.customType === RECORD_TYPE;
}

/** Keeps plan records as custom entries of Pi's session. */
export class SessionStore implements PlanStore {
  /** The last point at which the file was known to hold the whole branch. */
  private sound: { file: string; leaf: string | null; bytes: number } | undefined;

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly sessions: () => Sessions,
  ) {}

  /** Root first, or only what follows an entry. Pi's own `getBranch` takes quadratic time on the early host. */
  branch(after?: string | null): SessionEntry[] {
    const sessions = this.sessions();
    const entries: SessionEntry[] = [];
    for (
      let entry = sessions.getLeafEntry();
      entry && entry.id !== after;
      entry = entry.parentId ? sessions.getEntry(entry.parentId) : undefined
    ) {
      entries.push(entry);
    }
    return entries.reverse();
  }

  /** Says so when the branch starts in mid-air and the part that is cut off may have been planning. */
  damageTo(branch: readonly SessionEntry[]): string | undefined {
    const isCut = Boolean(branch[0]?.parentId) && this.sessions().getEntries().some(isRecord);
    return isCut ? "The session file has lost an entry, and with it the way back to earlier plan records." : undefined;
  }

  append(record: PlanRecord): void {
    try {
      this.mendFile();
      this.pi.appendEntry(RECORD_TYPE, record);
    } catch (error) {
      // A host may keep the entry in memory all the same. Emptied, it cannot count once the file is mended.
      for (const field of Object.keys(record)) delete record[field];
      Object.assign(record, VOID);
      throw error;
    }
  }

  isDurable(): boolean {
    const file = this.sessions().getSessionFile();
    return file !== undefined && existsSync(file);
  }

  confirm(token: string): void {
    const descriptor = openSync(this.sessions().getSessionFile() ?? "", "r+");
    try {
      fsyncSync(descriptor);
      const line = readFileSync(descriptor, "utf8")
        .split("\n")
        .findLast((each) => each.includes(token));
      if (!line || JSON.parse(line).data?.approval?.token !== token) throw new Error("it is not in the session file");
    } finally {
      closeSync(descriptor);
    }
  }

  /**
   * Ends a torn last line, and writes what the file lacks of the branch: Pi carries on after a failed write of
   * its own, and after the file is deleted. Any such gap would cut off everything before it at the next resume.
   */
  mendFile(): void {
    const sessions = this.sessions();
    const file = sessions.getSessionFile();
    if (this.sound?.file !== file) this.sound = undefined;
    if (!file || !(this.sound || existsSync(file))) return;
    if (!this.isStillSound(file)) this.fillGaps(file);
    this.sound = { file, leaf: sessions.getLeafId(), bytes: statSync(file).size };
  }

  /** Reads only what was added since the last check, so that a record costs the same in a session of any length. */
  private isStillSound(file: string): boolean {
    const added = this.sound && existsSync(file) ? readFrom(file, this.sound.bytes) : undefined;
    if (added === undefined || isTorn(added)) return false;
    const stored = idsIn(added);
    return this.branch(this.sound?.leaf).every(({ id }) => stored.has(id));
  }

  private fillGaps(file: string): void {
    const sessions = this.sessions();
    const content = existsSync(file) ? readFileSync(file, "utf8") : "";
    const stored = idsIn(content);
    const header = sessions.getHeader();
    if (header && !stored.has(header.id)) writeFileSync(file, lineOf(header) + content);

    const missing = this.branch().filter(({ id }) => !stored.has(id));
    const patch = (isTorn(content) ? "\n" : "") + missing.map(lineOf).join("");
    if (patch) appendFileSync(file, patch);
    // Pi resumes at the file's last entry, which must not be one from the middle of the branch.
    if (missing.length > 0 && missing.at(-1)?.id !== sessions.getLeafId()) this.pi.appendEntry(RECORD_TYPE, VOID);
  }
}

function lineOf(entry: object): string {
  return `${JSON.stringify(entry)}\n`;
}

function isTorn(content: string): boolean {
  return content !== "" && !content.endsWith("\n");
}

/** Nothing when the file has become shorter than that. */
function readFrom(file: string, start: number): string | undefined {
  const descriptor = openSync(file, "r");
  try {
    const length = fstatSync(descriptor).size - start;
    if (length < 0) return undefined;
    const buffer = Buffer.alloc(length);
    return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
}

function idsIn(content: string): Set<string | undefined> {
  return new Set(content.split("\n").filter(Boolean).map(idOf));
}

function idOf(line: string): string | undefined {
  try {
    return JSON.parse(line).id;
  } catch {
    return undefined;
  }
}
