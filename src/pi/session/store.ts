import { appendFileSync, closeSync, existsSync, fsyncSync, openSync, readFileSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import type { PlanStore } from "../../core/journal.js";
import { type PlanRecord, RECORD_VERSION } from "../../core/records.js";

export const RECORD_TYPE = "pi-plan-review/record";

type Sessions = ExtensionContext["sessionManager"];

export function isRecord(entry: SessionEntry): entry is Extract<SessionEntry, { type: "custom" }> {
  return entry.type === "custom" && entry.customType === RECORD_TYPE;
}

/** Keeps plan records as custom entries of Pi's session. */
export class SessionStore implements PlanStore {
  private hasFailed = false;

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly sessions: () => Sessions,
  ) {}

  /** Root first. Pi's own `getBranch` takes quadratic time on the early host. */
  branch(): SessionEntry[] {
    const sessions = this.sessions();
    const entries: SessionEntry[] = [];
    for (
      let entry = sessions.getLeafEntry();
      entry;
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
      if (this.hasFailed) this.mendFile();
      this.pi.appendEntry(RECORD_TYPE, record);
      this.hasFailed = false;
    } catch (error) {
      this.hasFailed = true;
      // A host may keep the entry in memory all the same. Emptied, it cannot count once the file is mended.
      for (const field of Object.keys(record)) delete record[field];
      Object.assign(record, { v: RECORD_VERSION, type: "void" });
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
   * Ends a torn last line, and writes the entries of the branch that a failed write left out.
   * Either gap would cut off everything before it at the next resume.
   */
  mendFile(): void {
    const file = this.sessions().getSessionFile();
    if (!file || !existsSync(file)) return;
    const content = readFileSync(file, "utf8");
    const stored = this.hasFailed && new Set(content.split("\n").map(idOf));
    const missing = stored ? this.branch().filter(({ id }) => !stored.has(id)) : [];
    const patch = (content.endsWith("\n") ? "" : "\n") + missing.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    if (patch) appendFileSync(file, patch);
  }
}

function idOf(line: string): string | undefined {
  try {
    return JSON.parse(line).id;
  } catch {
    return undefined;
  }
}
