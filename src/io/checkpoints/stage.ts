import { constants, copyFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { GitOptions } from "../git.js";
import { MOST_LOOSE, statsOf } from "./file-reader.js";
import { randomName, type Series } from "./series.js";
import { ownLfsFolder, type Place } from "./status.js";

const OWN_INDEX = ["core.splitIndex=false", "core.safecrlf=false", "core.fsync=none", "index.skipHash=true"];
const IN_ONE_PACK = ["core.bigFileThreshold=1", "pack.compression=1"];
const ADD = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];

/** A copy of an area's index. Git stages files in it with their filters and line ends, as it would for a commit. */
export class Stage {
  private readonly index: string;
  private hasIndex = false;
  private waiting: { give(input: string): void; readonly done: Promise<unknown> } | undefined;

  constructor(
    private readonly series: Series,
    private readonly place: Place,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.index = join(series.folder, `index-${randomName()}.tmp`);
  }

  /** Starts git before the names are known. In a small repository, its start is a good part of a checkpoint's time. */
  warmUp(): void {
    let give = (_: string): void => {};
    const input = new Promise<Buffer>((resolve) => {
      give = (names) => resolve(Buffer.from(names, "latin1"));
    });
    const done = this.git(ADD, { input });
    done.catch(() => {});
    this.waiting = { give, done };
  }

  async treeWith(changed: readonly string[], deleted: readonly string[]): Promise<string> {
    const isMany = changed.length > MOST_LOOSE;
    const { waiting } = this;
    waiting?.give(isMany ? "" : listOf(changed));
    await waiting?.done;
    if (isMany || !waiting) await this.git(ADD, { input: listOf(changed), settings: isMany ? IN_ONE_PACK : [] });
    // After `git rm --cached`, a file is both deleted and untracked.
    const present = new Set(changed);
    const gone = deleted.filter((name) => !present.has(name));
    if (gone.length > 0) await this.git(["update-index", "--force-remove", "-z", "--stdin"], { input: listOf(gone) });
    return (await this.git(["write-tree", "--missing-ok"])).trim();
  }

  async remove(): Promise<void> {
    this.waiting?.give("");
    await this.waiting?.done.catch(() => {});
    for (const file of [this.index, `${this.index}.lock`]) rmSync(file, { force: true });
  }

  private git(words: readonly string[], { input, settings = [] }: GitOptions = {}): Promise<string> {
    const { series, place, signal, index } = this;
    if (!this.hasIndex) copyIndex(series, place, index);
    this.hasIndex = true;
    const env = { GIT_INDEX_FILE: index };
    return series.git(place, words, {
      input,
      signal,
      env,
      settings: [...OWN_INDEX, ownLfsFolder(series), ...settings],
    });
  }
}

/** The copy keeps the time, by which git knows which files could have changed in the moment it was written. */
export function copyIndex(series: Series, place: Place, to: string): void {
  const from = join(series.gitFolders(place).own, "index");
  const stats = statsOf(from);
  if (!stats) return;
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
}

function listOf(names: readonly string[]): string {
  return names.map((name) => `${name}\0`).join("");
}
