import type { ScopePaths } from "../../core/scope.js";

/** Finds the entries that cover a path, the most exact first, in time that does not grow with the number of entries. */
export function indexOf<Entry extends ScopePaths>(entries: readonly Entry[]): (path: string) => Entry[] {
  const byKind = {
    file: new Map<string, Entry[]>(),
    name: new Map<string, Entry[]>(),
    folder: new Map<string, Entry[]>(),
  };
  const patterns: { entry: Entry; form: RegExp }[] = [];
  for (const entry of entries) {
    for (const written of entry.target ? [entry.path, entry.target] : [entry.path]) {
      // macOS and some editors store an accent apart from its letter.
      const path = written.normalize();
      if (entry.kind === "pattern") patterns.push({ entry, form: globToRegExp(path) });
      else byKind[entry.kind].set(path, [...(byKind[entry.kind].get(path) ?? []), entry]);
    }
  }
  return (written) => {
    const path = written.normalize();
    const found = [...(byKind.file.get(path) ?? [])];
    if (byKind.name.size > 0) for (const end of endsOf(path)) found.push(...(byKind.name.get(end) ?? []));
    for (const { entry, form } of patterns) if (form.test(path)) found.push(entry);
    if (byKind.folder.size > 0) for (const folder of foldersOf(path)) found.push(...(byKind.folder.get(folder) ?? []));
    return found;
  };
}

/** Only stars are special, since brackets are part of many real names. A glob may leave out the first folders. */
function globToRegExp(glob: string): RegExp {
  const wildcards: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*" };
  const source = glob
    .replace(/^\*\*\//, "")
    .replace(/\/\*$/, "/**")
    .replace(/\*\*\/|\*\*?|[\\^$.+?()[\]{}|]/g, (piece) => wildcards[piece] ?? `\\${piece}`);
  return new RegExp(`(?:^|/)${source}$`);
}

/** `a/b/c.ts`, `b/c.ts` and `c.ts`. */
export function endsOf(path: string): string[] {
  const ends = [path];
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1))
    ends.push(path.slice(slash + 1));
  return ends;
}

/** `a` and `a/b`, for `a/b/c.ts`. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}
