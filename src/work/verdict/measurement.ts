import type { FileChange, FileChanges } from "../../core/file-changes.js";
import type { Scope } from "../../core/scope.js";
import type { Span } from "../../core/work-events.js";
import type { placeFiles } from "./place-files.js";

/** All that was read from the workspace for one verdict. */
export interface Measurement extends Span {
  readonly scope: Scope;
  readonly changes: FileChanges;
  readonly placement: ReturnType<typeof placeFiles>;
  /** The changes within each span that the records name, by `keyOf`. */
  readonly spans: ReadonlyMap<string, FileChanges>;
  /** By command, the scripts of it that changed. */
  readonly changedScripts: ReadonlyMap<string, readonly string[]>;
}

export function keyOf({ from, to }: Span): string {
  return `${from} ${to}`;
}

/** Undefined if the span was not measured, or not whole. */
export function changesIn({ spans }: Measurement, span: Span): FileChanges | undefined {
  if (span.from === span.to) return { files: [], fromOtherCommits: [], unknown: [] };
  const changes = spans.get(keyOf(span));
  return changes?.limit === undefined ? changes : undefined;
}

/** Tells whether verification commands alone led a file from its state before a change to its state after. */
export function verificationWrites(
  measurement: Measurement,
  verifying: readonly Span[],
): (change: FileChange) => boolean {
  const writes = verifying.map((span) => new Map(changesIn(measurement, span)?.files.map((each) => [each.path, each])));
  return ({ path, from, before, after }) => {
    let state = before;
    for (const write of writes.flatMap((byPath) => byPath.get(path) ?? [])) {
      if (write.before === state && write.from === from) state = write.after;
    }
    return state !== before && state === after;
  };
}
