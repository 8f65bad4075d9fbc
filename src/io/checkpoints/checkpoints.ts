import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileChanges, HunkRange } from "../../core/file-changes.js";
import { Refusal } from "../../core/refusal.js";
import { absolutePath, isWithin, realPath, repositoryOf } from "../paths.js";
import { causeOf } from "../text-file.js";
import { compareManifests } from "./compare.js";
import { Contents, textOf } from "./contents.js";
import { byShownPath, describe, pathsShownAs, shownPath } from "./describe.js";
import { FileReader } from "./file-reader.js";
import { blindManifest, type Manifest } from "./manifest.js";
import { endsOf, goneSince, manifestOfCommit } from "./revisions.js";
import { randomName, Series } from "./series.js";
import { fromSnapshot, hasSnapshot, noteOriginals } from "./snapshot-v1.js";
import { Side, UNSEEN } from "./states.js";
import { Storage } from "./storage.js";
import { keepingOf, resolved, takeCheckpoint } from "./take.js";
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

  constructor({ cwd, home, leftOut = [] }: CheckpointOptions) {
    this.hostFiles = [home, ...leftOut];
    this.givenCwd = cwd;
    this.cwd = realPath(cwd);
    this.home = home;
  }

  /**
   * Never throws: a checkpoint that was skipped or failed still has an id, and says why it is blind. If nothing has
   * changed, the id is that of `after`.
   */
  async take({ owner, after, watch = [], signal }: TakeOptions): Promise<Taken> {
    const series = this.seriesOf(after ?? this.newName());
    const id = `${series.name}.${randomName()}`;
    try {
      this.storage.keep(series.name, owner);
      this.storage.markUsed(series.name);
      const paths = watch.map((path) => this.absolute(path));
      const previous = after === undefined ? undefined : await this.open(series, after);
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
    const { repository } = this;
    if (!repository)
      throw new Refusal(`${this.givenCwd} is not in a git repository, so there is nothing to compare with.`);
    const ends = await endsOf(repository, range);
    const series = this.seriesOf(after ?? this.newName());
    const gone = (await goneSince(repository, ends)).map((path) => shownPath(series, path));
    const save = (commit: string | undefined): string => {
      const id = `${series.name}.${commit?.slice(0, 16) ?? "empty"}`;
      series.saveManifest(id, manifestOfCommit(series, commit));
      return id;
    };
    try {
      this.storage.keep(series.name, owner);
      return { from: save(ends.from), to: ends.to && save(ends.to), gone };
    } catch (error) {
      throw new Refusal(`Cannot write to ${series.folder}: ${causeOf(error)}.`);
    }
  }

  /** Records a file just before a tool first writes it, and watches it from then on. Never throws. */
  async note(id: string, file: string): Promise<void> {
    const series = this.seriesOf(id);
    const [path, spelling] = resolved(series, this.absolute(file));
    try {
      if (series.hasNote(path)) return;
      const reader = new FileReader(series);
      await reader.read(path, keepingOf(series, path));
      series.saveNote({ path, spelling, entry: reader.entries.get(path) ?? null });
    } catch {
      // The disk is full, which the next checkpoint reports.
    }
  }

  /** Never throws: `limit` says what went wrong. `leftOut` has the files and folders that do not count. */
  async compare(
    from: string,
    to: string,
    { leftOut = [] }: { leftOut?: readonly string[] } = {},
  ): Promise<FileChanges> {
    const series = this.seriesOf(from);
    try {
      const [earlier, later] = await this.pair(series, from, to);
      const own = this.pathsIn(series, [...this.hostFiles, ...leftOut]);
      const changes = await describe(series, later, await compareManifests(series, earlier, later), own);
      const blind = earlier.blind ?? later.blind;
      const which = earlier.blind ? "before the work" : "after the work";
      return { ...changes, limit: blind && `There is no checkpoint from ${which}: ${sentence(blind)} ${ONLY_WATCHED}` };
    } catch (error) {
      const limit = `The files could not be compared: ${sentence(causeOf(error))}`;
      return { files: [], fromOtherCommits: [], unknown: [], limit };
    }
  }

  /** A file's text at a checkpoint, if it had one and that is known. */
  async textAt(id: string, shown: string): Promise<string | undefined> {
    const series = this.seriesOf(id);
    try {
      const manifest = await this.open(series, id);
      if (!manifest) return undefined;
      const paths = pathsShownAs(series, manifest, this.absolute(shown));
      const states = await new Side(series, manifest, series.notes()).statesOf(paths);
      const [state] = [...states.values()].flatMap((each) => (each && each !== UNSEEN ? each : []));
      const bytes = state && (await new Contents(series).anyBytes(state));
      return bytes && textOf(bytes);
    } catch {
      return undefined;
    }
  }

  /** Puts a file or a hunk back as it was at `from`. Refuses if the file is not as at `to`. Returns an id for `redo`. */
  async undo({ from, to, path, hunk }: UndoOptions): Promise<string> {
    const series = this.seriesOf(from);
    const [earlier, later] = await this.pair(series, from, to);
    const { differences } = await compareManifests(series, earlier, later);
    const difference = byShownPath(series, later, differences).get(path);
    if (!difference) throw new Refusal(`${path} has no change to undo.`);
    return undo({ series, later, difference, shown: path, hunk });
  }

  /** Brings an undone change back, unless the file has changed since. Returns its path. */
  async redo(undoId: string): Promise<string> {
    return redo(this.seriesOf(undoId), undoId);
  }

  /** A path as a comparison gives it. */
  shown(path: string): string {
    const series = this.seriesOf(this.newName());
    return shownPath(series, series.pathOf(this.absolute(path)));
  }

  /** Adds an owner to a series, as a fork of a session must. Never throws. */
  keep(id: string, owner: string): void {
    const { name, folder } = this.seriesOf(id);
    try {
      if (existsSync(folder) || hasSnapshot(join(this.home, name))) this.storage.keep(name, owner);
    } catch {
      // The disk is full or read-only, which the next checkpoint reports.
    }
  }

  /** Deletes the whole series, unless another owner still needs it. It can be repeated. */
  async release(id: string, owner: string): Promise<void> {
    await this.storage.release(this.seriesOf(id).name, owner).catch(() => {});
  }

  /** Deletes each series that has no owner, or was not used for 30 days, in every project. */
  async sweep(): Promise<void> {
    await this.storage.sweep().catch(() => {});
  }

  /** Looked up each time, since a session can outlast a `git init`. */
  private get repository(): string | undefined {
    return repositoryOf(this.cwd);
  }

  private get storage(): Storage {
    return new Storage(this.home, this.repository);
  }

  private newName(): string {
    return `${this.repository ? "g" : "p"}${randomName()}`;
  }

  /** An id comes from a session's records, so only letters, digits and dashes of it may become a path. */
  private seriesOf(id: string): Series {
    const name = /^[\w-]+/.exec(id)?.[0] ?? "none";
    const root = (!name.startsWith("p") && this.repository) || this.cwd;
    return new Series(name, this.storage.folderOf(name), root, this.cwd);
  }

  /** The working folder may have been given by way of a link. */
  private absolute(path: string): string {
    const absolute = absolutePath(this.cwd, path);
    return isWithin(absolute, this.givenCwd) ? join(this.cwd, absolute.slice(this.givenCwd.length)) : absolute;
  }

  private pathsIn(series: Series, paths: readonly string[]): string[] {
    return paths.flatMap((path) => resolved(series, this.absolute(path)));
  }

  private async pair(series: Series, from: string, to: string): Promise<[Manifest, Manifest]> {
    this.storage.markUsed(series.name);
    const [earlier, later] = [await this.open(series, from), await this.open(series, to)];
    return [earlier ?? blindManifest(whyMissing(from)), later ?? blindManifest(whyMissing(to))];
  }

  private async open(series: Series, id: string): Promise<Manifest | undefined> {
    const manifest = series.manifest(id);
    const snapshot = join(this.home, series.name);
    if (manifest || id !== series.name || !hasSnapshot(snapshot)) return manifest;
    const converted = await fromSnapshot(series, snapshot);
    series.saveManifest(id, converted);
    return converted;
  }
}

function sentence(cause: string): string {
  return cause.endsWith(".") ? cause : `${cause}.`;
}

function whyMissing(id: string): string {
  const errno = /\.\w+(-\d+)$/.exec(id)?.[1];
  return errno ? causeOf({ errno: Number(errno) }) : "it was never stored, or has been cleaned up";
}
