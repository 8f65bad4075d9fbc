// Where things are on this machine, as far as a sandbox has to know.
import * as fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import type { Bubblewrap } from "../../gate/sandbox/bubblewrap.js";
import { isWithin, type ScratchArea } from "../../gate/shell/paths.js";
import { repositoryOf } from "../paths.js";

/** The host's own temp folders, and the workspace. */
export function hostArea(cwd: string): ScratchArea {
  const workspace = findWorkspace(cwd);
  return { workspace, tempFolders: realPaths([tmpdir(), "/tmp", "/var/tmp"]).filter((path) => path !== workspace[0]) };
}

/** The read-only sandbox for this machine. */
export function describeHost(program: string, cwd: string): Bubblewrap {
  const { tempFolders, workspace } = hostArea(cwd);
  const runtimeFolders = realPaths(["/run", "/var/run", process.env.XDG_RUNTIME_DIR]);
  const isEmptied = (path: string): boolean => [...tempFolders, ...runtimeFolders].some((f) => isWithin(path, f));
  const shown = [...workspace, ...realPaths([homedir()]).filter((path) => !tempFolders.includes(path))];
  const isHidden = (path: string): boolean =>
    isEmptied(path) && !shown.some((folder) => isEmptied(folder) && isWithin(path, folder));
  const links = ancestors(resolve(cwd))
    .filter((path) => fs.lstatSync(path).isSymbolicLink())
    .map((path) => ({ path: withRealParent(path), target: fs.realpathSync(path) }))
    .filter(({ path }) => isHidden(path));
  const listening = lines("/proc/net/unix").map((line) => / (\/.*)$/.exec(line)?.[1]);
  return {
    kind: "bubblewrap",
    program,
    overlay: false,
    isRoot: process.getuid?.() === 0,
    workspace: [...workspace, ...links.map(({ path }) => path)],
    tempFolders,
    runtimeFolders,
    mounts: [...new Set(shown)].filter(isEmptied).map((path) => ({ path, throwaway: false })),
    links,
    sockets: realPaths([process.env.SSH_AUTH_SOCK, ...listening]).filter((path) => !isHidden(path)),
    resolverFiles: linkChain("/etc/resolv.conf").filter(isHidden),
  };
}

export function findMountPoints(): string[] {
  return lines("/proc/self/mountinfo").map((line) => unescapeOctal(line.split(" ")[4] ?? ""));
}

/** The project's top folder, then its git folder if that lies elsewhere, as in a worktree or a submodule. */
export type Workspace = readonly [string, ...string[]];

export function findWorkspace(folder: string): Workspace {
  const cwd = realPaths([folder])[0] ?? folder;
  const top = repositoryOf(cwd);
  if (!top) return [cwd];
  const gitFolder = resolve(top, /^gitdir: (.+)/.exec(lines(join(top, ".git"))[0] ?? "")?.[1] ?? ".git");
  const common = resolve(gitFolder, lines(join(gitFolder, "commondir"))[0] ?? ".");
  return [top, ...realPaths([common]).filter((path) => !isWithin(path, top) && fs.existsSync(join(path, "HEAD")))];
}

/** A project must not supply its own sandbox, through `node_modules/.bin` or a relative entry of PATH. */
export function findProgram(name: string, project: string): string | undefined {
  const holdsHome = realPaths([homedir()]).some((home) => isWithin(home, project));
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return realPaths(folders)
    .filter((folder) => holdsHome || !isWithin(folder, project))
    .map((folder) => join(folder, name))
    .find((path) => attempt(() => fs.statSync(path).isFile() && (fs.statSync(path).mode & 0o111) !== 0));
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function lines(file: string): string[] {
  return attempt(() => fs.readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean)) ?? [];
}

/** Those of the paths that exist, resolved, once each. */
export function realPaths(paths: readonly (string | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => (path ? (attempt(() => fs.realpathSync(path)) ?? []) : [])))];
}

function ancestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...ancestors(dirname(path))];
}

function withRealParent(path: string): string {
  return join(fs.realpathSync(dirname(path)), basename(path));
}

/** Every path on the way from a link to its file. A dangling or circular link gives none. */
function linkChain(path: string): string[] {
  if (!fs.existsSync(path)) return [];
  const here = withRealParent(path);
  const target = attempt(() => fs.readlinkSync(here));
  return target === undefined ? [here] : [here, ...linkChain(resolve(dirname(here), target))];
}

function unescapeOctal(text: string): string {
  return text.replace(/\\([0-7]{3})/g, (_match, code: string) => String.fromCharCode(Number.parseInt(code, 8)));
}
