import { createHash } from "node:crypto";
import { fencedLines } from "./fences.js";

export const LARGEST_PLAN_BYTES = 1024 * 1024;

export function digestOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export function shortDigest(digest: string): string {
  return digest.slice(0, 12);
}

export function withUnixNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Half a surrogate pair has no UTF-8 form, so it could be neither digested nor sent as it is. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  const [amount, unit] = bytes < 1024 * 1024 ? [bytes / 1024, "KiB"] : [bytes / 1024 / 1024, "MiB"];
  return `${Number(amount.toFixed(1))} ${unit}`;
}

export function sizeOf(text: string): string {
  return formatBytes(Buffer.byteLength(text));
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** The front matter's name, the first heading outside a fence or the first line, without marks and `Plan:`. */
export function titleOf(text: string): string {
  const [frontMatter = ""] = /^--- *\n[\w-]+:.*?\n--- *(?=\n|$)/s.exec(text) ?? [];
  const name = /^(?:name|title): *(["']?)([^\s>|].{0,300}?)\1 *$/m.exec(frontMatter)?.[2];
  const lines = text.slice(frontMatter.length, frontMatter.length + 4096).split("\n");
  const fenced = fencedLines(lines);
  const opening = lines.filter((_, index) => !fenced[index]).join("\n");
  const line = name ?? /^#{1,6}[ \t]+(\S.*)/m.exec(opening)?.[1] ?? /\S.*/.exec(opening)?.[0] ?? "";
  const title = line.replace(/^plan\s*[:：]/i, "").replace(/`|\*\*| #+$/g, "");
  return title.trim() || "Plan";
}
