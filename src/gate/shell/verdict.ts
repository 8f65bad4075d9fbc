/**
 * From the gravest down. `writes` is a known writer, and `unknown` is anything not shown to be something else.
 * `scratch` changes only the temp folder or the command's own processes. `fetches` only downloads into git's folder.
 */
const KINDS = ["writes", "unknown", "scratch", "fetches"] as const;

/**
 * `part` is the offending piece of the command as written, and `reason` a clause that reads well after it, such as
 * "writes to a file".
 */
export type ShellVerdict = { kind: "read-only" } | { kind: (typeof KINDS)[number]; part: string; reason: string };

export const READ_ONLY: ShellVerdict = { kind: "read-only" };

export function writes(part: string, reason: string): ShellVerdict {
  return { kind: "writes", part, reason };
}

export function unknown(part: string, reason: string): ShellVerdict {
  return { kind: "unknown", part, reason };
}

export function scratchWork(part: string, reason: string): ShellVerdict {
  return { kind: "scratch", part, reason };
}

/** The first verdict of the gravest kind. */
export function worst(verdicts: readonly ShellVerdict[]): ShellVerdict {
  return KINDS.map((gravest) => verdicts.find(({ kind }) => kind === gravest)).find(Boolean) ?? READ_ONLY;
}
