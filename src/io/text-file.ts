import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { digestOf, formatBytes, LARGEST_PLAN_BYTES, withUnixNewlines } from "../core/plan-text.js";
import { messageOf, Refusal } from "../core/refusal.js";

/** A file's text without BOM and with LF line ends, and what it takes to write it back the same way. */
export interface TextFile {
  readonly text: string;
  readonly bom: string;
  readonly newline: string;
  readonly fileDigest: string;
}

/** The system's own words for an error, without the call and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, code, syscall } = error as NodeJS.ErrnoException;
  // When Node makes nested folders on a read-only disk, it reports the missing folder and not the reason.
  if (syscall === "mkdir" && code === "ENOENT") return "the folder cannot be made, as on a read-only disk";
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}

export function decodeText(bytes: Uint8Array, name: string): TextFile {
  let raw: string;
  try {
    raw = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Refusal(`${name} is not UTF-8 text: it is binary or in another encoding.`);
  }
  if (raw.includes("\0")) throw new Refusal(`${name} is not UTF-8 text: it is binary or UTF-16.`);
  const bom = raw.startsWith("\uFEFF") ? "\uFEFF" : "";
  const newline = /\r\n?|\n/.exec(raw)?.[0] ?? "\n";
  return { text: withUnixNewlines(raw.slice(bom.length)), bom, newline, fileDigest: digestOf(bytes) };
}

export function encodeLike({ bom, newline }: TextFile, text: string): string {
  return bom + text.replaceAll("\n", newline);
}

/** Stops at the size limit, so an endless input is refused as quickly as a large one. */
export async function readTextStream(stream: Readable, name: string, limit = LARGEST_PLAN_BYTES): Promise<TextFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (error) {
    const isFolder = (error as NodeJS.ErrnoException).code === "EISDIR";
    throw new Refusal(isFolder ? `${name} is a folder, not a file.` : `Cannot read ${name}: ${causeOf(error)}.`);
  }
  if (size > limit) throw new Refusal(`${name} is larger than ${formatBytes(limit)}.`);
  return decodeText(Buffer.concat(chunks), name);
}

export function readTextFile(path: string, name: string = path, limit?: number): Promise<TextFile> {
  return readTextStream(createReadStream(path), name, limit);
}
