import { execFile } from "node:child_process";
import { promisify } from "node:util";

export const run = promisify(execFile);

export interface RunningProcess {
  readonly pid: number;
  readonly parent: number;
  /** The controlling terminal, such as /dev/pts/3. */
  readonly tty?: string;
  readonly command: string;
}

/** This user's processes, or none where there is no `ps`. */
export async function listProcesses(): Promise<RunningProcess[]> {
  const columns = ["pid=", "ppid=", "tty=", "args="].flatMap((column) => ["-o", column]);
  const listing = await run("ps", ["-ww", "-U", String(process.getuid?.()), ...columns], { maxBuffer: Infinity }).catch(
    () => undefined,
  );
  return [...(listing?.stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*)$/gm)].map(
    ([, pid, parent, tty, command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      tty: tty?.startsWith("?") ? undefined : `/dev/${tty}`,
      command,
    }),
  );
}

/** A process and its ancestors, nearest first. */
export function lineOf(pid: number, all: readonly RunningProcess[]): RunningProcess[] {
  const found = all.find((each) => each.pid === pid);
  return found ? [found, ...(found.parent === pid ? [] : lineOf(found.parent, all))] : [];
}
