import type { CheckedFile, FileStatus } from "./files.js";

export const STATUS_WORDS: Record<FileStatus, string> = {
  not_in_plan: "not in the plan",
  not_touched: "not touched",
  changed: "changed",
};

/** A file's name may hold a line break, which must not pass for a second file. */
export function oneLine(path: string): string {
  return path.replaceAll("\n", "␊");
}

export function kindOf({ change }: CheckedFile): string {
  return change?.from ? `renamed from ${oneLine(change.from)}` : (change?.kind ?? "");
}

export function filesAsText(files: readonly CheckedFile[]): string {
  const lines = files.map((file) => {
    const about = file.change ? kindOf(file) : `line ${(file.line ?? 0) + 1} of the plan`;
    return `${STATUS_WORDS[file.status].padEnd(17)}${oneLine(file.path)} (${about})`;
  });
  return lines.join("\n") || "No file has changed.";
}
