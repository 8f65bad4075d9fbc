import type { Sandbox } from "./command.js";

/** A command that has run in the sandbox. */
export interface SandboxedRun {
  readonly sandbox: Sandbox;
  readonly command: string;
  readonly network: boolean;
  /** The temp paths that it names. */
  readonly named: readonly string[];
  /** Paths that exist, but that it could not see. */
  readonly hidden: readonly string[];
}

const MOST_PATHS = 5;

/** Matches any of these programs at the start of a command. */
function runs(programs: string): RegExp {
  return new RegExp(
    `(^|[;&|(\`\\n]|\\b(then|do|if|xargs|sudo) ) *(\\S*/)?(${programs.replaceAll(" ", "|")})(\\s|[;&|)]|$)`,
  );
}

const LISTS_PROCESSES = runs("ps pgrep pidof pstree top lsof fuser kill pkill killall");
const NEEDS_SOCKET = runs("docker docker-compose podman tmux screen systemctl ssh-add");
const SOCKET_FAILED = /Permission denied \(publickey|connect.*(\.sock\b|socket)|Failed to connect to bus/i;
const NETWORK_FAILED =
  /\b(EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED)\b|(could not|couldn't|unable to|failed to) (resolve host|connect)|name resolution|name or service not known|network is unreachable|connection refused|dns error|dial tcp/i;

/** Whether the output shows a write that the sandbox refused. */
export function showsRefusedWrite({ kind }: Sandbox, output: string): boolean {
  return (kind === "bubblewrap" ? /Read-only file system|\bEROFS\b/i : /Operation not permitted|\bEPERM\b/i).test(
    output,
  );
}

/** One sentence for the model on each way in which the sandbox may have affected the result. Most commands get none. */
export function sandboxNotes(run: SandboxedRun, output: string, onlyReads: boolean): string[] {
  const { sandbox, command, network, named, hidden } = run;
  const isLinux = sandbox.kind === "bubblewrap";
  const others = hidden.length > MOST_PATHS ? ` and ${hidden.length - MOST_PATHS} more` : "";
  return [
    !onlyReads &&
      showsRefusedWrite(sandbox, output) &&
      "The refused write is the sandbox's doing, not the project's: only $TMPDIR can be written.",
    !onlyReads &&
      isLinux &&
      /\bEXDEV\b|cross-device link/i.test(output) &&
      "EXDEV is the sandbox's doing: it cannot rename a folder that existed before, or link files between folders that it mounts.",
    isLinux && LISTS_PROCESSES.test(command) && "Only this command's own processes are visible, not the user's.",
    (NEEDS_SOCKET.test(command) || (!onlyReads && SOCKET_FAILED.test(output))) &&
      "The user's local sockets, such as Docker's, tmux's and the SSH agent's, are out of reach.",
    isLinux &&
      named.some((path) => sandbox.tempFolders.includes(path)) &&
      "The temp folder lists only your scratch files. To read one of the user's, give its full path.",
    hidden.length > 0 &&
      `These exist, but were hidden: ${hidden.slice(0, MOST_PATHS).join(", ")}${others}. Name a regular file in the command, or use the read tool.`,
    !network &&
      NETWORK_FAILED.test(output) &&
      "This command had no network. Only a plain read has it, such as curl URL on its own and with no temp file.",
    network &&
      /\bgit\b.* fetch\b/.test(command) &&
      "What git fetch got is thrown away with this command, so fetch and read in one.",
  ].filter((note) => note !== false);
}
