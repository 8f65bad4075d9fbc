/** A file's text on both sides of a change, or why it has no lines to compare. A side that is absent is empty. */
export type FileTexts = { readonly before: string; readonly after: string } | { readonly why: string };

/** Paths are relative to the working folder, unless they are outside the workspace. */
export interface FileChange {
  readonly path: string;
  readonly kind: "added" | "modified" | "deleted" | "renamed";
  /** The path that a renamed file had. */
  readonly from?: string;
  read(): Promise<FileTexts>;
}

/** How the workspace differs from an earlier state, as measured and not as anyone reported it. */
export interface FileChanges {
  readonly files: readonly FileChange[];
  /** What the measurement could not see, as a sentence. */
  readonly limit?: string;
}
