import { posix } from "node:path";
import { isWithin, type ScratchArea, tempFolderOf } from "./paths.js";
import { type ShellVerdict, scratchWork } from "./verdict.js";
import { type Arg, TMPDIR } from "./words.js";

/**
 * Tells scratch work from changes to the workspace, following a command in the order of its text.
 * This only has to read the intent: scratch work is sandboxed or asked about, as an unknown command is.
 */
export class Scratch {
  /** Where `cd` has gone, if that is known. */
  folder: string | undefined;
  /** Whether the command has started something in the background, which it may then stop. */
  hasJobs = false;

  constructor(private readonly area: ScratchArea) {}

  enter(folder: Arg | undefined): void {
    this.folder = this.resolve(folder);
  }

  /** The verdict on a part that writes to these paths, if they are all in a temp folder. */
  judgeWrite(targets: readonly (Arg | undefined)[], part: string): ShellVerdict | undefined {
    const isScratch = targets.length > 0 && targets.every((target) => this.holds(target));
    return isScratch ? scratchWork(part, "writes to the temp folder") : undefined;
  }

  private holds(target: Arg | undefined): boolean {
    const path = this.resolve(target);
    if (path === undefined) return false;
    if (isWithin(path, TMPDIR)) return true;
    const folder = tempFolderOf(path, this.area);
    return folder === path || (folder !== undefined && !this.area.workspace.some((each) => isWithin(each, path)));
  }

  private resolve(word: Arg | undefined): string | undefined {
    const path = word?.value ?? word?.sketch;
    if (!path || /^[$~-]/.test(path)) return undefined;
    return posix.isAbsolute(path) ? posix.resolve(path) : this.folder && posix.resolve(this.folder, path);
  }
}
