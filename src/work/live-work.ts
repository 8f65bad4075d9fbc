import type { FileChanges, HunkRange } from "../core/file-changes.js";
import type { Verdict } from "./verdict/verdict.js";

export interface Verifying {
  readonly signal?: AbortSignal;
  /** Called when a command starts, and with all its kept output whenever there is more. */
  onOutput?(command: string, output: string): void;
}

/** The work on an approved plan, as the check's screens use it. Whatever the person decides goes to the session. */
export interface LiveWork {
  /** The git revision that the work is measured from, if not from an approval. */
  readonly baseName?: string | undefined;
  /** The latest measurement, judged with the records as they are now. It is the same object until either changes. */
  readonly verdict: Verdict;
  /** Tells of each new measurement. The host makes one whenever the model may have changed files. */
  subscribe(listener: () => void): () => void;
  /** Measures the workspace again. */
  refresh(): Promise<void>;
  compare(from: string, to: string): Promise<FileChanges>;
  /** Runs these commands of the scope in turn, and stores each result. An abort ends the one that runs, and the rest. */
  verify(commands: readonly string[], options?: Verifying): Promise<void>;
  /** Without a hunk it undoes the whole file. Refuses while the model works, or if the file is no longer as at `to`. */
  undo(change: { from: string; to: string; path: string; hunk?: HunkRange }): Promise<void>;
  /** Brings back the last of `session.work.undos`, and gives its path. */
  redo(): Promise<string>;
}
