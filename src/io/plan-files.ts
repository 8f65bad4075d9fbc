import { lstat, mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { digestOf } from "../core/plan-text.js";
import type { FileState, PlanFiles } from "../core/publication.js";
import { Refusal } from "../core/refusal.js";
import { absolutePath, isWithin } from "./paths.js";
import { replaceFile } from "./replace-file.js";
import { causeOf, encodeLike, readTextFile, type TextFile } from "./text-file.js";

/** Runs one change to a file while no other part of the host changes it. */
export type FileQueue = <Result>(path: string, change: () => Promise<Result>) => Promise<Result>;

/** The digest given to a file that is too large, binary or unreadable. It matches no file that we wrote. */
const UNREADABLE = "0".repeat(64);

export class DiskPlanFiles implements PlanFiles {
  readonly folder: string;

  constructor(
    private readonly cwd: string,
    folder: string,
    private readonly queue: FileQueue = (_path, change) => change(),
  ) {
    this.folder = this.normalize(folder);
  }

  normalize(path: string): string {
    const absolute = absolutePath(this.cwd, path);
    return isWithin(absolute, this.cwd) ? relative(this.cwd, absolute) || "." : absolute;
  }

  read(path: string): Promise<TextFile> {
    return readTextFile(resolve(this.cwd, path), path);
  }

  /** Published plans, newest first. */
  async list(): Promise<string[]> {
    const entries = await readdir(resolve(this.cwd, this.folder), { withFileTypes: true }).catch(() => []);
    const plans = entries.filter((entry) => entry.isFile() && entry.name.endsWith(".md"));
    return plans
      .map(({ name }) => join(this.folder, name))
      .sort()
      .reverse();
  }

  async inspect(path: string): Promise<FileState> {
    const stats = await lstat(resolve(this.cwd, path)).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw new Refusal(`Cannot use ${path}: ${causeOf(error)}.`);
    });
    if (!stats) return { kind: "absent" };
    if (!stats.isFile())
      return { kind: stats.isSymbolicLink() ? "link" : stats.isDirectory() ? "folder" : "special file" };
    const file = await this.read(path).catch(() => undefined);
    return { kind: "file", fileDigest: file?.fileDigest ?? UNREADABLE, text: file?.text };
  }

  write(path: string, text: string, expected?: string): Promise<string> {
    const absolute = resolve(this.cwd, path);
    return this.queue(absolute, async () => {
      try {
        if (expected === undefined) {
          await mkdir(dirname(absolute), { recursive: true });
          await writeFile(absolute, text, { flag: "wx", flush: true });
          return digestOf(text);
        }
        const current = (await lstat(absolute)).isFile() ? await this.read(path) : undefined;
        if (current?.fileDigest !== expected) throw new Error("it was changed in the meantime");
        const content = encodeLike(current, text);
        replaceFile(absolute, content);
        return digestOf(content);
      } catch (error) {
        throw new Refusal(`Cannot write ${path}: ${causeOf(error)}.`);
      }
    });
  }
}
