/**
 * `writes` is a known writer; `unknown` is anything not shown to be either. `part` is the offending piece of the
 * command as written, and `reason` a clause that reads well after it, such as "writes to a file".
 */
export type ShellVerdict = { kind: "read-only" } | { kind: "writes" | "unknown"; part: string; reason: string };

export const READ_ONLY: ShellVerdict = { kind: "read-only" };

export function writes(part: string, reason: string): ShellVerdict {
  return { kind: "writes", part, reason };
}

export function unknown(part: string, reason: string): ShellVerdict {
  return { kind: "unknown", part, reason };
}

/** The first writer, or else the first unknown. */
export function worst(verdicts: readonly ShellVerdict[]): ShellVerdict {
  return verdicts.find(({ kind }) => kind === "writes") ?? verdicts.find(({ kind }) => kind === "unknown") ?? READ_ONLY;
}
