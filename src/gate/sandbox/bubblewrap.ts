import { quote } from "./quote.js";

/** A host folder shown inside the sandbox: read-only, or under a layer that takes writes and is thrown away. */
export interface Mount {
  readonly path: string;
  readonly throwaway: boolean;
}

/** Paths are absolute, with links resolved. */
export interface Bubblewrap {
  readonly kind: "bubblewrap";
  readonly program: string;
  readonly overlay: boolean;
  /** Replaced by empty, private folders. The first becomes `TMPDIR`. */
  readonly tempFolders: readonly string[];
  /** Where daemons keep their sockets; also replaced by empty folders. */
  readonly runtimeFolders: readonly string[];
  /** The host's temp folder as Pi spells it, where it saves long output. */
  readonly logFolder: string;
  readonly mounts: readonly Mount[];
  /** Links that an emptied folder would take with it. */
  readonly links: readonly { readonly path: string; readonly target: string }[];
  /** Sockets outside the emptied folders. */
  readonly sockets: readonly string[];
  /** Files in emptied folders that name lookups need. */
  readonly resolverFiles: readonly string[];
}

const ISOLATION = "--unshare-pid --unshare-ipc --unshare-uts --die-with-parent --new-session --cap-drop ALL";

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/**
 * Shell text that runs the words after it in bubblewrap. Arguments are gathered in `$@`, as some depend on what the
 * command prefix did. A later mount covers an earlier one, so their order matters.
 */
export function bubblewrapLauncher(sandbox: Bubblewrap, command: string, network: boolean): string {
  const emptied = [...sandbox.tempFolders, ...sandbox.runtimeFolders].sort();
  const mounts = sandbox.mounts.toSorted((a, b) => a.path.length - b.path.length);
  const holdsEmptied = ({ path }: Mount): boolean => emptied.some((each) => each !== path && isWithin(each, path));
  const layers = [
    ...emptied.map((path) => ({ path, args: `--tmpfs ${quote(path)}` })),
    ...mounts.filter(holdsEmptied).map((mount) => ({ path: mount.path, args: mountArguments(mount) })),
  ].sort((a, b) => a.path.length - b.path.length);

  return [
    "\\set +efux --",
    append("--ro-bind / / --dev /dev --proc /proc", ...layers.map(({ args }) => args)),
    keepToolsOnPath(sandbox),
    ...keepNamedLogs(sandbox.logFolder, command),
    append(
      ...mounts.filter((mount) => !holdsEmptied(mount)).map(mountArguments),
      ...sandbox.links.map(({ path, target }) => `--symlink ${quote(target)} ${quote(path)}`),
      ...(network ? sandbox.resolverFiles.map((file) => readable(quote(file))) : ["--unshare-net"]),
    ),
    // Covering a socket that has since gone would fail the whole command.
    ...sandbox.sockets.map(quote).map((path) => `\\test -S ${path} && ${append("--ro-bind /dev/null", path)}`),
    append(ISOLATION, "--unsetenv SSH_AUTH_SOCK --setenv TMPDIR", quote(sandbox.tempFolders[0] ?? "/dev/shm")),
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

/** Each mount costs time and old logs pile up, so only those that the command names or matches are brought back. */
function keepNamedLogs(folder: string, command: string): string[] {
  return [...new Set(command.match(/pi-bash-[\w*?-]{1,64}(?:\.log)?/g))].map(
    (pattern) =>
      `for plan_path in ${quote(folder)}/${pattern}; do \\test -f "$plan_path" && ${append(readable('"$plan_path"'))}; done`,
  );
}
