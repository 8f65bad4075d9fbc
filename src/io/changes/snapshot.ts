import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { FileChanges } from "../../core/file-changes.js";
import { digestOf } from "../../core/plan-text.js";
import { git } from "../git.js";
import { isWithin, repositoryOf } from "../paths.js";
import { causeOf } from "../text-file.js";
import { compareFile, compareRepository, type Difference, pathOf } from "./compare.js";
import { describe, shownPath } from "./describe.js";
import { isAmong, nameOf, onDisk, statusOf } from "./status.js";
import { type Baseline, contentOnDisk, createPacer, idOf, type Version, versionOnDisk } from "./version.js";

/** `snapshot.json`: the repository as it was, or why that is not known. */
type Manifest = { readonly v: 1; readonly takenAt: number } & ({ baseline: Baseline } | { lack: string });

const MANIFEST = "snapshot.json";
/** Further dirty files are known by their size and time, so a change is still seen, but has no diff. */
const MOST_COPIES = 2000;
const MOST_COPIED_BYTES = 64 * 1024 * 1024;
const KEPT_FOR_MS = 30 * 24 * 60 * 60 * 1000;
const ONLY_CALLS = "Only the model's edit and write calls are seen, not what a shell command changed.";

/**
 * The workspace at one moment, kept in a folder of our own. Git already has every clean file, so only dirty and
 * untracked ones are copied, and nothing is written to the repository.
 */
export class Snapshot {
  private readonly folder: string;
  private readonly root: string;
  private copied = { files: 0, bytes: 0 };

  constructor(
    private readonly home: string,
    id: string,
    private readonly cwd: string,
  ) {
    this.folder = join(home, id);
    this.root = repositoryOf(cwd) ?? cwd;
  }

  /** Takes the snapshot. It never throws: `changes` reports any failure. Abort it before files start to change. */
  async take(signal?: AbortSignal): Promise<void> {
    const takenAt = Date.now();
    const result = await this.measure(signal).catch((error) => ({
      lack: `No snapshot was taken at the handoff (${signal?.aborted ? "it took too long" : causeOf(error)}).`,
    }));
    try {
      this.write(MANIFEST, JSON.stringify({ v: 1, takenAt, ...result } satisfies Manifest));
      removeUnused(this.home);
    } catch {
      // A snapshot without a manifest is reported as missing.
    }
  }

  /** Copies a file before a tool first changes it, so that it has a diff even if git ignores it. */
  keepOriginal(path: string): void {
    const record = originalOf(this.shown(path));
    try {
      if (!existsSync(join(this.folder, record))) this.write(record, JSON.stringify(this.copy(Buffer.from(path))));
    } catch {
      // The change is then listed without its diff.
    }
  }

  /** A path as `changes` gives it. */
  shown(path: string): string {
    return shownPath(path, { cwd: this.cwd, root: this.root });
  }

  /** `touched` has the files of edit and write calls, and `leftOut` the absolute paths that do not count. */
  async changes(touched: readonly string[], leftOut: readonly string[] = []): Promise<FileChanges> {
    const { cwd, root, folder: copies, home } = this;
    const { found, limit } = await this.compareWithGit();
    const seen = new Set(found.map((each) => this.shown(pathOf(each))));
    const others = touched.filter((path) => !seen.has(path));
    const hidden = limit ? others : await this.hiddenFromGit(others);
    const differences = [...found, ...hidden.flatMap((path) => this.compareWithOriginal(path) ?? [])];
    return {
      files: await describe(differences, { cwd, root, copies, leftOut: [home, ...leftOut] }),
      fromOtherCommits: [],
      unknown: [],
      limit,
    };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async measure(signal?: AbortSignal): Promise<{ baseline: Baseline } | { lack: string }> {
    if (!repositoryOf(this.cwd)) return { lack: "This folder is not in a git repository." };
    const baseline = await this.baselineOf(this.root, signal);
    const here = nameOf(`${relative(this.root, this.cwd).replaceAll(sep, "/")}/`);
    return isAmong(baseline.ignored, here) ? { lack: "Git ignores this folder." } : { baseline };
  }

  private async baselineOf(folder: string, signal?: AbortSignal): Promise<Baseline> {
    const { commit, dirty, ignored } = await statusOf(folder, signal);
    const pace = createPacer();
    const ownFiles = `${nameOf(this.home)}/`;
    for (const name of dirty.keys()) {
      await pace();
      signal?.throwIfAborted();
      const path = onDisk(folder, name);
      const version = path.toString("latin1").startsWith(ownFiles) ? null : this.copy(path, commit);
      const baseline = version?.kind === "repository" && (await this.baselineOf(pathOf({ folder, name }), signal));
      dirty.set(name, baseline ? { kind: "repository", baseline } : version);
    }
    return { commit, dirty: [...dirty], ignored };
  }

  private copy(path: Buffer, commit?: string): Version | null {
    const version = versionOnDisk(path);
    const { files, bytes } = this.copied;
    const content = version && files < MOST_COPIES && bytes < MOST_COPIED_BYTES && contentOnDisk(path);
    if (!content) return version;
    const id = idOf(content, commit);
    this.write(id, content);
    this.copied = { files: files + 1, bytes: bytes + content.length };
    return { ...version, id };
  }

  private async compareWithGit(): Promise<{ found: Difference[]; limit?: string }> {
    const without = (lack: string) => ({ found: [], limit: `${lack} ${ONLY_CALLS}` });
    const manifest = this.read<Manifest>(MANIFEST);
    if (manifest?.v !== 1) return without("The snapshot from the handoff was never stored, or has been cleaned up.");
    if ("lack" in manifest) return without(manifest.lack);
    try {
      utimesSync(this.folder, new Date(), new Date());
      return { found: await compareRepository(this.root, manifest.baseline, manifest.takenAt) };
    } catch (error) {
      return without(`The files could not be compared with the snapshot (${causeOf(error)}).`);
    }
  }

  /** The paths that git ignores, or that lie outside the repository. */
  private async hiddenFromGit(paths: readonly string[]): Promise<string[]> {
    const isInside = (path: string): boolean => isWithin(resolve(this.cwd, path), this.root);
    const input = paths.flatMap((path) => (isInside(path) ? `./${path}\0` : [])).join("");
    // Git refuses the question for a path in a submodule, or behind a link.
    const answer = input && (await git(this.cwd, ["check-ignore", "-z", "--stdin"], { input }).catch(() => ""));
    const ignored = new Set(answer.toString().split("\0"));
    return paths.filter((path) => !isInside(path) || ignored.has(`./${path}`));
  }

  private compareWithOriginal(shown: string): Difference | undefined {
    const path = resolve(this.cwd, shown);
    const original = this.read<Version | null>(originalOf(shown));
    return compareFile(dirname(path), nameOf(basename(path)), original === undefined ? { kind: "file" } : original);
  }

  /** The copies may hold secrets, so only their owner can read them. */
  private write(name: string, content: string | Buffer): void {
    if (!existsSync(this.folder)) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.folder, name), content);
  }

  private read<Value>(name: string): Value | undefined {
    try {
      return JSON.parse(readFileSync(join(this.folder, name), "utf8"));
    } catch {
      return undefined;
    }
  }
}

function originalOf(path: string): string {
  return `original-${digestOf(path)}.json`;
}

/** Deletes snapshots by age, because Pi does not tell us when a session is abandoned or deleted. */
function removeUnused(home: string): void {
  for (const name of readdirSync(home)) {
    const folder = join(home, name);
    if (statSync(folder).mtimeMs < Date.now() - KEPT_FOR_MS) rmSync(folder, { recursive: true, force: true });
  }
}
