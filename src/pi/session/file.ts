import { appendFileSync, closeSync, existsSync, fstatSync, fsyncSync, openSync, readFileSync, readSync } from "node:fs";
import type { SessionEntry, SessionHeader } from "@mariozechner/pi-coding-agent";
import { replaceFile } from "../../io/replace-file.js";

/** Whether the file, from an offset on, has a whole line for each of these entries, and does not begin again. */
export function holdsFrom(file: string, start: number, entries: readonly SessionEntry[]): boolean {
  const added = existsSync(file) ? readFrom(file, start) : undefined;
  if (added === undefined || isTorn(added) || /^\{"type":"session"/m.test(added)) return false;
  const stored = idsIn(added);
  return entries.every(({ id }) => stored.has(id));
}

/**
 * Ends a torn last line, and writes whatever the file lacks of a branch. Returns the entries that it wrote.
 * A whole file is not touched. What is there is only ever added to, or replaced in one step, so a crash loses none of it.
 */
export function fillGaps(file: string, header: SessionHeader | null, branch: readonly SessionEntry[]): SessionEntry[] {
  const found = existsSync(file) ? readFileSync(file, "utf8") : "";
  // At the model's first reply, Pi 0.73 appends the whole session to a file that we have started.
  const isDoubled = header !== null && found.includes(`\n${lineOf(header)}`);
  const content = isDoubled ? [...new Set(found.split(/(?<=\n)/))].join("") : found;
  const stored = idsIn(content);
  if (header && !stored.has(header.id)) replaceFile(file, lineOf(header) + content);
  else if (isDoubled) replaceFile(file, content);

  const missing = branch.filter(({ id }) => !stored.has(id));
  const patch = (isTorn(content) ? "\n" : "") + missing.map(lineOf).join("");
  if (patch) appendFileSync(file, patch);
  return missing;
}

/** Forces the file to disk, and reads back the last line that contains some text. */
export function flushAndFind(file: string, text: string): string | undefined {
  return withFile(file, "r+", (descriptor) => {
    fsyncSync(descriptor);
    return readFileSync(descriptor, "utf8")
      .split("\n")
      .findLast((line) => line.includes(text));
  });
}

/** Reads a file from an offset. Returns `undefined` if the file is now shorter than that. */
function readFrom(file: string, start: number): string | undefined {
  return withFile(file, "r", (descriptor) => {
    const length = fstatSync(descriptor).size - start;
    if (length < 0) return undefined;
    const buffer = Buffer.alloc(length);
    return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, length, start));
  });
}

function withFile<Result>(file: string, flags: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(file, flags);
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function lineOf(entry: object): string {
  return `${JSON.stringify(entry)}\n`;
}

function isTorn(content: string): boolean {
  return content !== "" && !content.endsWith("\n");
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
