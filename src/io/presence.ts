// Locks, as files that are named after the process that holds them. The file of a dead process is ignored.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A process id, and on Linux its start time, which tells it from a later process with the same id. */
export type Stamp = string;

export function stampOf(pid: number): Stamp | undefined {
  try {
    process.kill(pid, 0);
    if (process.platform !== "linux") return `${pid}-0`;
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : `${pid}-${fields[19]}`;
  } catch {
    return undefined;
  }
}

export const OWN_STAMP: Stamp = stampOf(process.pid) ?? `${process.pid}-0`;

export function pidOf(stamp: Stamp): number {
  return Number.parseInt(stamp, 10);
}

export function isAlive(stamp: Stamp): boolean {
  return stampOf(pidOf(stamp)) === stamp;
}

/** Marks this process as present under a name until it exits. Returns a function that removes the mark earlier. */
export function announce(folder: string, name: string): () => void {
  const path = join(folder, `${name}.${OWN_STAMP}.lock`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(path, "", { mode: 0o600 });
  const leave = (): void => {
    process.off("exit", leave);
    try {
      rmSync(path);
    } catch {
      // The mark stops counting when this process ends.
    }
  };
  process.on("exit", leave);
  return leave;
}

/** The other processes that are present under a name. It clears away the marks of dead ones, under any name. */
export function othersPresent(folder: string, name: string): Stamp[] {
  return readdirSync(folder).flatMap((file) => {
    const [, marked, stamp] = /^(.+)\.(\d+-\d+)\.lock$/.exec(file) ?? [];
    if (!stamp || stamp === OWN_STAMP) return [];
    if (isAlive(stamp)) return marked === name ? [stamp] : [];
    rmSync(join(folder, file), { force: true });
    return [];
  });
}
