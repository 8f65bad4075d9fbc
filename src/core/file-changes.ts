/** A file's text on both sides of a change, or why it has no lines to compare. A side that is absent is empty. */
export type FileTexts =
  | {
      readonly before: string;
      readonly after: string;
      /** What else changed, which the texts do not show, such as "now executable". */
      readonly also?: string;
    }
  | { readonly why: string };

export interface LineCounts {
  readonly added: number;
  readonly removed: number;
}

/** Paths are relative to the working folder, unless they are outside the workspace. */
export interface FileChange {
  readonly path: string;
  readonly kind: "added" | "modified" | "deleted" | "renamed";
  /** The path that a renamed file had. */
  readonly from?: string;
  /** The absolute path. In a linked worktree it is not below the working folder. */
  readonly location?: string;
  /** Names for the two states of the file, which are equal when mode and contents are. An absent side has none. */
  readonly before?: string;
  readonly after?: string;
  /** Missing when the file has no lines to compare, or git stores something else in its place. */
  readonly lines?: LineCounts;
  /** Git's attributes say so, with `linguist-generated` or `-diff`. */
  readonly isGenerated?: boolean;
  /** The texts have LF line ends and no BOM. */
  read(): Promise<FileTexts>;
}

/** A file or folder of which we cannot say whether it changed. */
export interface UnknownFile {
  readonly path: string;
  readonly cause: string;
}

/** How the workspace differs from an earlier state, as measured and not as anyone reported it. */
export interface FileChanges {
  readonly files: readonly FileChange[];
  /** What a merge, pull, rebase or switch brought. These are not among `files`. */
  readonly fromOtherCommits: readonly FileChange[];
  readonly unknown: readonly UnknownFile[];
  /** Why the measurement was blind, as a sentence. Then nothing is known of a path that is not listed. */
  readonly limit?: string;
  /** The linked worktree that was checked. Its files have the paths that they would have in the working folder. */
  readonly worktree?: string;
}

/** A run of lines on each side of a change, counted from 0 among the pieces of `text.split("\n")`. */
export interface HunkRange {
  readonly oldStart: number;
  readonly oldCount: number;
  readonly newStart: number;
  readonly newCount: number;
}
