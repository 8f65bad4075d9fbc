import { posix } from "node:path";
import { isWithin, type ScratchArea, tempFolderOf } from "../shell/paths.js";
import { quote } from "./quote.js";

/** A host folder shown inside the sandbox: read-only, or under a layer that takes writes and is thrown away. */
export interface Mount {
  readonly path: string;
  readonly throwaway: boolean;
}

/** Paths are absolute, with links resolved. The temp folders are replaced by private ones. */
export interface Bubblewrap extends ScratchArea {
  readonly kind: "bubblewrap";
  readonly program: string;
  readonly overlay: boolean;
  readonly isRoot: boolean;
  /** Where daemons keep their sockets. They are replaced by empty folders. */
  readonly runtimeFolders: readonly string[];
  readonly mounts: readonly Mount[];
  /** Symbolic links inside the emptied folders, which must be made again in the sandbox. */
  readonly links: readonly { readonly path: string; readonly target: string }[];
  /** Sockets outside the emptied folders. */
  readonly sockets: readonly string[];
  /** Files in emptied folders that name lookups need. */
  readonly resolverFiles: readonly string[];
}

const ISOLATION = "--unshare-pid --unshare-ipc --unshare-uts --die-with-parent --new-session --cap-drop ALL";

/** Lets root use other users' files, as it can outside. Neither gets past a read-only mount. */
const ROOT_ACCESS = "--cap-add CAP_DAC_OVERRIDE --cap-add CAP_FOWNER";

/**
 * Where the sandbox's version of a temp path is kept in a scratch folder. Each temp folder has a folder of its own
 * there, even one inside another: a command could otherwise replace it by a link, which the next one would mount.
 */
export function pathInScratch(sandbox: Bubblewrap, scratch: string, path: string): string | undefined {
  const folder = tempFolderOf(path, sandbox);
  return folder && `${scratch}/${sandbox.tempFolders.indexOf(folder)}${path.slice(folder.length)}`;
}

/**
 * Shell text that runs the words after it in bubblewrap. Arguments are gathered in `$@`, as some depend on what the
 * command prefix did. A later mount covers an earlier one, so their order matters.
 */
export function bubblewrapLauncher(sandbox: Bubblewrap, network: boolean, scratch?: string): string {
  const emptied = [...sandbox.tempFolders, ...sandbox.runtimeFolders].sort();
  const mounts = sandbox.mounts.toSorted((a, b) => a.path.length - b.path.length);
  const holdsEmptied = ({ path }: Mount): boolean => emptied.some((each) => each !== path && isWithin(each, path));
  const keptAt = (path: string): string | undefined => scratch && pathInScratch(sandbox, scratch, path);
  const replacement = (path: string): string => {
    const kept = sandbox.tempFolders.includes(path) && keptAt(path);
    return kept ? `--bind ${quote(kept)} ${quote(path)}` : `--tmpfs ${quote(path)}`;
  };
  const layers = [
    ...emptied.map((path) => ({ path, args: replacement(path) })),
    ...mounts.filter(holdsEmptied).map((mount) => ({ path: mount.path, args: mountArguments(mount) })),
  ].sort((a, b) => a.path.length - b.path.length);

  return [
    "\\set +efux --",
    append("--ro-bind / / --dev /dev --proc /proc", ...layers.map(({ args }) => args)),
    keepToolsOnPath(sandbox),
    append(
      ...mounts.filter((mount) => !holdsEmptied(mount)).map(mountArguments),
      ...(network ? sandbox.resolverFiles.map((file) => readable(quote(file))) : ["--unshare-net"]),
    ),
    // A link stays in the scratch folder, and older versions fail on making it again.
    ...sandbox.links.map(
      ({ path, target }) =>
        `\\test -L ${quote(keptAt(posix.dirname(path)) ?? "/dev/null")}/${quote(posix.basename(path))} || ${append("--symlink", quote(target), quote(path))}`,
    ),
    // Covering a socket that has since gone would fail the whole command.
    ...sandbox.sockets.map(quote).map((path) => `\\test -S ${path} && ${append("--ro-bind /dev/null", path)}`),
    append(
      ISOLATION,
      ...(sandbox.isRoot ? [ROOT_ACCESS] : []),
      "--unsetenv SSH_AUTH_SOCK --setenv TMPDIR",
      quote(sandbox.tempFolders[0] ?? "/dev/shm"),
    ),
    `\\exec ${quote(sandbox.program)} "$@" --chdir "$(\\pwd -P)" --`,
  ].join("\n");
}

function append(...args: string[]): string {
  return `\\set -- "$@" ${args.join(" ")}`;
}

function readable(word: string): string {
  return `--ro-bind-try ${word} ${word}`;
}

function mountArguments({ path, throwaway }: Mount): string {
  return throwaway ? `--overlay-src ${quote(path)} --tmp-overlay ${quote(path)}` : readable(quote(path));
}

/** Brings back the entries of PATH that lie in emptied folders. A `bin` in the temp folder needs its siblings too. */
function keepToolsOnPath({ tempFolders, runtimeFolders }: Bubblewrap): string {
  const under = (folders: readonly string[], ...ends: string[]): string =>
    folders.flatMap((folder) => ends.map((end) => `${quote(folder)}/?*${end}`)).join("|") || "''";
  return [
    "plan_rest=$PATH:",
    'while \\test -n "$plan_rest"; do',
    `plan_path=\${plan_rest%%:*}; plan_rest=\${plan_rest#*:}`,
    `case $plan_path in ${under(tempFolders, "/bin", "/.bin")}) plan_path=\${plan_path%/*};;`,
    `${under([...tempFolders, ...runtimeFolders], "")}) ;; *) continue;; esac`,
    append(readable('"$plan_path"')),
    "done",
  ].join("\n");
}
