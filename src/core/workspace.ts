/** What the workspace has under a name. Each `path` is relative to the working folder, unless it is outside. */
export type Location =
  /** `target` is where the path really leads, if a link is on the way. */
  | { readonly kind: "file"; readonly path: string; readonly modifiedAt: number; readonly target?: string }
  | { readonly kind: "folder" | "outside"; readonly path: string }
  /** More than one file ends with the name. */
  | { readonly kind: "several"; readonly paths: readonly string[] }
  /** `path` is where it would be, if that is not where its name says. */
  | { readonly kind: "absent"; readonly hasFirstFolder: boolean; readonly path?: string };

export type Opened =
  | { readonly kind: "file"; readonly text: string }
  /** The name of a folder inside ends with a slash. */
  | { readonly kind: "folder"; readonly names: readonly string[] };

/** The code that a plan is about. No method writes, or blocks the event loop for long. */
export interface Workspace {
  /**
   * Looks names up on disk, without a cache and without reading files. An uncertain name is left out. A name that starts
   * with `./` or `../` is looked for beside the plan's own file first, and any other name there second.
   */
  locate(names: readonly string[], planPath?: string): Promise<ReadonlyMap<string, Location>>;
  /** Throws a Refusal of one line for whatever is not a folder or a text file of a sensible size. */
  open(path: string): Promise<Opened>;
  /** The files that best match part of a path. */
  complete(query: string, limit: number, signal: AbortSignal): Promise<string[]>;
}
