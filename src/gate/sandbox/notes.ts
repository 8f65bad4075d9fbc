import type { Sandbox } from "./command.js";

/** A command that has run in the sandbox. */
export interface SandboxedRun {
  readonly sandbox: Sandbox;
  readonly command: string;
  readonly network: boolean;
  /** Whether its temp files were kept for the next command. */
  readonly hasScratch: boolean;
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

/** Whether the output shows a write that the sandbox refused. */
export function showsRefusedWrite({ kind }: Sandbox, output: string): boolean {
  return (kind === "bubblewrap" ? /Read-only file system|\bEROFS\b/i : /Operation not permitted|\bEPERM\b/i).test(
    output,
  );
}

/** One sentence for the model on each way in which the sandbox may have affected the result. */
export function sandboxNotes(run: SandboxedRun, output: string, onlyReads: boolean): string[] {
  const { sandbox, command, network, named, hidden } = run;
  const isLinux = sandbox.kind === "bubblewrap";
  const others = hidden.length > MOST_PATHS ? ` and ${hidden.length - MOST_PATHS} more` : "";
  const findings = [
    !onlyReads && showsRefusedWrite(sandbox, output) && "The refused write is the sandbox's doing, not the project's.",
    !onlyReads &&
      isLinux &&
      /\bEXDEV\b|cross-device link/i.test(output) &&
      "EXDEV is the sandbox's doing: it cannot rename a folder that existed before, or link files between folders that it mounts.",
    isLinux && LISTS_PROCESSES.test(command) && "Only this command's own processes are visible, not the user's.",
    (NEEDS_SOCKET.test(command) || (!onlyReads && SOCKET_FAILED.test(output))) &&
      "The user's local sockets, such as Docker's, tmux's and the SSH agent's, are out of reach.",
    isLinux &&
      named.some((path) => sandbox.tempFolders.includes(path)) &&
      "The temp folder is a private one. A file of the user's shows there once a command names it.",
    hidden.length > 0 &&
      `These exist, but were hidden: ${hidden.slice(0, MOST_PATHS).join(", ")}${others}. Name a regular file in the command, or use the read tool.`,
  ].filter((note) => note !== false);
  if (onlyReads && network && findings.length === 0) return [];
  return [
    `This ran in a sandbox${network ? "" : " without network"}.`,
    ...(onlyReads ? [] : [writesOf(run)]),
    ...findings,
  ];
}

function writesOf({ sandbox, hasScratch }: SandboxedRun): string {
  if (!sandbox.overlay) return "Only $TMPDIR could be written.";
  return `Anything it wrote${hasScratch ? " outside $TMPDIR" : ""} was thrown away.`;
}
