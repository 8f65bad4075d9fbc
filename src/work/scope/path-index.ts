import type { ScopePaths } from "../../core/scope.js";

/** Finds the entries that cover a path, the most exact first. Only those that share a name with the path are tried. */
export function indexOf<Entry extends ScopePaths>(entries: readonly Entry[]): (path: string) => Entry[] {
  const byKey = new Map<string, { entry: Entry; form?: RegExp }[]>();
  const countOf = (key: string): number => byKey.get(key)?.length ?? 0;
  for (const entry of entries) {
    for (const written of entry.target ? [entry.path, entry.target] : [entry.path]) {
      // macOS and some editors store an accent apart from its letter.
      const path = written.normalize();
      const form = entry.kind === "pattern" ? globToRegExp(path) : undefined;
      // A glob is filed under the rarest of its plain names.
      const keys = form ? namesOf(path).filter((name) => !name.includes("*")) : [path];
      const [key = "pattern "] = keys.map((each) => `${entry.kind} ${each}`).sort((a, b) => countOf(a) - countOf(b));
      if (!byKey.get(key)?.push({ entry, form })) byKey.set(key, [{ entry, form }]);
    }
  }
  return (written) => {
    if (byKey.size === 0) return [];
    const path = written.normalize();
    const keys = [
      `file ${path}`,
      ...endsOf(path).map((end) => `name ${end}`),
      ...[...namesOf(path), ""].map((name) => `pattern ${name}`),
      ...foldersOf(path).map((folder) => `folder ${folder}`),
    ];
    const found: Entry[] = [];
    for (const key of keys)
      for (const { entry, form } of byKey.get(key) ?? []) if (!form || form.test(path)) found.push(entry);
    return found;
  };
}

const namesOf = (path: string): string[] => path.split(/[/.]/).filter(Boolean);

/** Only stars are special, since brackets are part of many real names. */
function globToRegExp(glob: string): RegExp {
  const wildcards: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*" };
  const source = glob
    .replace(/\/\*$/, "/**")
    .replace(/\*\*\/|\*\*?|[\\^$.+?()[\]{}|]/g, (piece) => wildcards[piece] ?? `\\${piece}`);
  return new RegExp(`^${source}$`);
}

/** `a/b/c.ts`, `b/c.ts` and `c.ts`. */
export const endsOf = (path: string): string[] => path.split("/").map((_, at, names) => names.slice(at).join("/"));

/** `a` and `a/b`, for `a/b/c.ts`. */
export const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
