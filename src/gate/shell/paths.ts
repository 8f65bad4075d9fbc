export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** Where scratch work may go. Paths are absolute. */
export interface ScratchArea {
  /** The first is `TMPDIR`. */
  readonly tempFolders: readonly string[];
  /** The project's folders, which may themselves lie in a temp folder. */
  readonly workspace: readonly string[];
}

/** The temp folder that a path belongs to. A path in the workspace belongs to none. */
export function tempFolderOf(path: string, { tempFolders, workspace }: ScratchArea): string | undefined {
  const [innermost] = [...workspace, ...tempFolders]
    .filter((folder) => isWithin(path, folder))
    .sort((a, b) => b.length - a.length);
  return innermost !== undefined && !workspace.includes(innermost) ? innermost : undefined;
}
