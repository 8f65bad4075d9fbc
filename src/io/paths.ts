import { homedir } from "node:os";
import { isAbsolute, relative, resolve, sep } from "node:path";

/** As a shell would take it: from the working folder, or with `~` from the home folder. */
export function absolutePath(cwd: string, path: string): string {
  return resolve(cwd, path.replace(/^~(?=$|\/)/, homedir));
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
