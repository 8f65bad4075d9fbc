import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PREFIX = "pi-plan-scratch-";

/** The folder that holds a round's temp files from one sandboxed command to the next. It is made on first use. */
export class ScratchFolder {
  private made: string | undefined;

  get path(): string {
    if (this.made && fs.existsSync(this.made)) return this.made;
    const parent = fs.realpathSync(tmpdir());
    for (const name of fs.readdirSync(parent)) if (isAbandoned(parent, name)) removeFolder(join(parent, name));
    this.made = fs.mkdtempSync(join(parent, `${PREFIX}${process.pid}-`));
    return this.made;
  }

  get isInUse(): boolean {
    return this.made !== undefined;
  }

  remove(): void {
    if (this.made) removeFolder(this.made);
    this.made = undefined;
  }
}

/** Whether it is the scratch folder of a Pi of this user's that was killed. */
function isAbandoned(parent: string, name: string): boolean {
  const pid = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`).exec(name)?.[1];
  const stats = pid ? fs.lstatSync(join(parent, name), { throwIfNoEntry: false }) : undefined;
  if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) return false;
  try {
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Never throws, since a failure must not block leaving Plan Mode. A later Pi removes what is left. */
function removeFolder(path: string): void {
  // Tools such as Go leave folders that even their owner may not change.
  spawnSync("/bin/sh", ["-c", 'command -p chmod -R u+rwx "$0"; command -p rm -rf "$0"', path]);
}
