import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileChanges, HunkRange } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";
import { absolutePath, isWithin, realPath, repositoryOf } from "../paths.js";
import { causeOf } from "../text-file.js";
import { compareManifests } from "./compare.js";
import { byShownPath, describe, shownPath } from "./describe.js";
import { type Manifest, manifestWith } from "./manifest.js";
import { endsOf, goneSince, manifestOfCommit } from "./revisions.js";
import { randomName, type Series } from "./series.js";
import { fromSnapshot, hasSnapshot, noteOriginals } from "./snapshot-v1.js";
import { Storage } from "./storage.js";
import { noteFile, takeCheckpoint } from "./take.js";
import { redo, undo } from "./undo.js";

export interface CheckpointOptions {
  readonly cwd: string;
  /** A private folder of the host's. It lists the projects, and holds the series of those without git. */
  readonly home: string;
  /** Other files and folders of the host's, which are neither copied nor compared. */
  readonly leftOut?: readonly string[];
}

export interface TakeOptions {
  /** Who needs the series, such as a session's id. */
  readonly owner: string;
  /** The latest checkpoint of the series. Without it, a new series begins. */
  readonly after?: string;
  /** Paths to measure from now on even if git ignores them, from the working folder or absolute. */
  readonly watch?: readonly string[];
  readonly signal?: AbortSignal;
}

export interface Taken {
  readonly id: string;
  /** Why only the watched files were measured. */
  readonly blind?: string;
}

export interface Range {
  readonly from: string;
  /** Missing if the range ends at the working tree. */
  readonly to?: string;
  /** The files that were deleted or renamed on the way. A plan that is read afterwards may still name them. */
  readonly gone: readonly string[];
}

export interface UndoOptions {
  readonly from: string;
  readonly to: string;
  /** As the comparison gave it. */
  readonly path: string;
  /** Without it, the whole file is undone. */
  readonly hunk?: HunkRange;
}

const ONLY_WATCHED = "Only the files that the plan names or the model's tools wrote are compared.";

/**
 * States of the workspace, each named by an id. Those of one piece of work form a series, in which any two can be
 * compared. All of it is on disk, so any process can go on where another left off.
 */
export class Checkpoints {
  private readonly cwd: string;
  private readonly givenCwd: string;
  private readonly home: string;
  private readonly hostFiles: readonly string[];
  private readonly storage: Storage;

  constructor({ cwd, home, leftOut = [] }: CheckpointOptions) {
    this.hostFiles = [home, ...leftOut];
    this.givenCwd = cwd;
    this.cwd = realPath(cwd);
    this.home = home;
    this.storage = new Storage(home, this.cwd);
  }

  /**
   * Never throws: a checkpoint that was skipped or failed still has an id, and says why it is blind. If nothing has
   * changed, the id is that of `after`.
   */
  async take({ owner, after, watch = [], signal }: TakeOptions): Promise<Taken> {
    const series = this.storage.seriesOf(after);
    const id = `${series.name}.${randomName()}`;
    try {
      this.storage.keep(series, owner);
      this.storage.markUsed(series);
      const paths = watch.map((path) => this.absolute(path));
      const previous = after === undefined ? undefined : this.open(series, after);
      const snapshot = join(this.home, series.name);
      if (existsSync(snapshot)) noteOriginals(series, snapshot, paths);
      const leftOut = this.pathsIn(series, this.hostFiles);
      const manifest = await takeCheckpoint(id, { series, previous, watch: paths, leftOut, signal });
      return { id: after && manifest === previous ? after : id, blind: manifest.blind };
    } catch (error) {
      // Not even the cause could be written, so the id carries the system's number for it.
      return { id: `${id}${(error as NodeJS.ErrnoException).errno ?? ""}`, blind: causeOf(error) };
    }
  }

  /** Checkpoints for a commit, by default HEAD, or for a range such as `main...HEAD`. They join the series of `after`. */
  async ofRevision(range: string | undefined, owner: string, after?: string): Promise<Range> {
    const repository = repositoryOf(this.cwd);
    if (!repository)
      throw new Refusal(`${this.givenCwd} is not in a git repository, so there is nothing to compare with.`);
    const ends = await endsOf(repository, range);
    const series = this.storage.seriesOf(after);
    const gone = (await goneSince(repository, ends)).map((path) => shownPath(series, path));
    const save = (commit: string | undefined): string => {
      const id = `${series.name}.${commit?.slice(0, 16) ?? "empty"}`;
      series.saveManifest(id, manifestOfCommit(commit));
      return id;
    };
    try {
      this.storage.keep(series, owner);
      return { from: save(ends.from), to: ends.to && save(ends.to), gone };
    } catch (error) {
      throw new Refusal(`Cannot write to ${series.folder}: ${causeOf(error)}.`);
    }
  }

  /** Records a file just before a tool first writes it, and watches it from then on. Never throws. */
  async note(id: string, file: string): Promise<void> {
    // If the disk is full, the next checkpoint says so.
    await noteFile(this.storage.seriesOf(id), this.absolute(file)).catch(() => {});
  }

  /** Never throws: `limit` says what went wrong. `leftOut` has the files and folders that do not count. */
  async compare(
    from: string,
    to: string,
    { leftOut = [] }: { leftOut?: readonly string[] } = {},
  ): Promise<FileChanges> {
    const series = this.storage.seriesOf(from);
    try {
      const [earlier, later] = this.pair(series, from, to);
      const comparison = await compareManifests(series, earlier, later);
      const changes = await describe(series, later, comparison, this.pathsIn(series, [...this.hostFiles, ...leftOut]));
      const blindness =
        (earlier.blind && `There is no checkpoint from before the work: ${earlier.blind}`) ??
        (later.blind && `There is no checkpoint from after the work: ${later.blind}`) ??
        comparison.lack;
      return { ...changes, limit: blindness && `${sentence(blindness)} ${ONLY_WATCHED}` };
    } catch (error) {
      const limit = `The files could not be compared: ${sentence(causeOf(error))}`;
      return { files: [], fromOtherCommits: [], unknown: [], limit };
    }
  }

  /** Puts a file or a hunk back as it was at `from`. Refuses if the file is not as at `to`. Returns an id for `redo`. */
  async undo({ from, to, path, hunk }: UndoOptions): Promise<string> {
    const series = this.storage.seriesOf(from);
    const [earlier, later] = this.pair(series, from, to);
    const { differences } = await compareManifests(series, earlier, later);
    const difference = byShownPath(series, later, differences).get(path);
    if (!difference) throw new Refusal(`${path} has no change to undo.`);
    return undo({ series, later, difference, shown: path, hunk });
  }

  /** Brings an undone change back, unless the file has changed since. Returns its path. */
  async redo(undoId: string): Promise<string> {
    return redo(this.storage.seriesOf(undoId), undoId);
  }

  /** A path as a comparison gives it. */
  shown(path: string): string {
    const series = this.storage.seriesOf();
    return shownPath(series, series.pathOf(this.absolute(path)));
  }

  /** Adds an owner to a series, as a fork of a session must. Never throws. */
  keep(id: string, owner: string): void {
    const series = this.storage.seriesOf(id);
    try {
      if (existsSync(series.folder) || hasSnapshot(join(this.home, series.name))) this.storage.keep(series, owner);
    } catch {
      // The disk is full or read-only, which the next checkpoint reports.
    }
  }

  /** Deletes the whole series, unless another owner still needs it. It can be repeated. */
  async release(id: string, owner: string): Promise<void> {
    await this.storage.release(this.storage.seriesOf(id), owner).catch(() => {});
  }

  /** Deletes each series that has no owner, or was not used for 30 days, in every project. */
  async sweep(): Promise<void> {
    await this.storage.sweep().catch(() => {});
  }

  /** The working folder may have been given by way of a link. */
  private absolute(path: string): string {
    const absolute = absolutePath(this.cwd, path);
    return isWithin(absolute, this.givenCwd) ? join(this.cwd, absolute.slice(this.givenCwd.length)) : absolute;
  }

  private pathsIn(series: Series, paths: readonly string[]): string[] {
    return paths.flatMap((path) => series.resolved(this.absolute(path)));
  }

  private pair(series: Series, from: string, to: string): [Manifest, Manifest] {
    this.storage.markUsed(series);
    const open = (id: string): Manifest => this.open(series, id) ?? manifestWith({ blind: whyMissing(id) });
    return [open(from), open(to)];
  }

  private open(series: Series, id: string): Manifest | undefined {
    const snapshot = join(this.home, id);
    if (id === series.name && hasSnapshot(snapshot) && !series.manifest(id))
      series.saveManifest(id, fromSnapshot(series, snapshot));
    return series.manifest(id);
  }
}

function sentence(cause: string): string {
  return cause.endsWith(".") ? cause : `${cause}.`;
}

function whyMissing(id: string): string {
  const errno = /\.\w+(-\d+)$/.exec(id)?.[1];
  return errno ? causeOf({ errno: Number(errno) }) : "it was never stored, or has been cleaned up";
}
