import { posix } from "node:path";
import { type ScratchArea, tempFolderOf } from "../shell/paths.js";

const TMPDIR = /"\$\{?TMPDIR\}?"|\$TMPDIR\b|\$\{TMPDIR[^}]*\}/g;
const QUOTED = /"([^"\n]*)"|'([^'\n]*)'/g;
const BARE = /(?:\\.|[^\s'"`;&|<>()[\]=,:\\])+/g;

/**
 * The paths in temp folders that a text names, each perhaps with `*` or `?` in it. The text is searched rather than
 * parsed, as a path may stand in a script for any interpreter.
 */
export function tempPathsIn(text: string, area: ScratchArea): string[] {
  const expanded = text.replace(TMPDIR, () => area.tempFolders[0] ?? "");
  const words = [
    ...Array.from(expanded.matchAll(QUOTED), ([, double, single]) => double ?? single ?? ""),
    ...Array.from(expanded.matchAll(BARE), ([word]) => word.replace(/\\(.)/g, "$1")),
  ];
  const absolute = words.filter((word) => posix.isAbsolute(word)).map((word) => posix.resolve(word));
  // After `cd /tmp`, any word may be a file there.
  const entered = area.tempFolders.filter((folder) => absolute.includes(folder) && words.includes("cd"));
  const relative = entered.flatMap((folder) => words.map((word) => posix.resolve(folder, word)));
  return [...new Set([...absolute, ...relative])].filter((path) => tempFolderOf(path, area));
}
