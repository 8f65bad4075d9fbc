import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, relative, resolve, sep } from "node:path";
import { deflateSync, gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { type GitOptions, git } from "../git.js";
import { absolutePath, gitFoldersOf, namesIn, realPath, textOrNothing } from "../paths.js";
import { type Entry, type Manifest, nameOf, type Place, readable } from "./manifest.js";

/** A file as it was just before a tool first wrote it. */
export interface Note {
  readonly path: string;
  readonly spelling: string;
  readonly entry: Entry | null;
  readonly worktree?: string;
}

/** For a small file, setting up zlib's usual buffers takes longer than compressing it. */
const FAST = { level: 1, windowBits: 12, memLevel: 4, chunkSize: 4096 };
/** What a folder without git would have in its `.gitignore`. */
const USUALLY_IGNORED = ["node_modules/", ".venv/", "__pycache__/", ".DS_Store"];

export function randomName(): string {
  return randomBytes(6).toString("hex");
}

/** The checkpoints of one piece of work. They share a folder of objects, and are deleted together. */
export class Series {
  /** It began outside git, and goes on that way even if the work includes `git init`. */
  readonly isPlain: boolean;
  /** The area that holds all others. */
  readonly top: Place;
  readonly objectFormat: string;
  readonly ignoresMode: boolean;
  /** The working folder, as a manifest's path. */
  readonly here: string;
  private readonly rootName: string;
  /** The object folders of the repositories that git has been run in, or that a manifest names. */
  private readonly borrowed = new Set<string>();

  /** `root` and `cwd` have no links in them. */
  constructor(
    readonly name: string,
    readonly folder: string,
    readonly root: string,
    readonly cwd: string,
  ) {
    this.isPlain = name.startsWith("p");
    this.top = { folder: "", kind: this.isPlain ? "plain" : "repository" };
    const config = this.isPlain ? "" : textOrNothing(join(gitFoldersOf(root).common, "config"));
    this.objectFormat = /objectformat\s*=\s*sha256/i.test(config) ? "sha256" : "sha1";
    this.ignoresMode = /filemode\s*=\s*false/i.test(config);
    this.rootName = nameOf(root);
    this.here = this.pathOf(cwd);
  }

  /** A path with its links followed, and as it was spelled. */
  resolved(path: string): [path: string, spelling: string] {
    const absolute = absolutePath(this.cwd, path);
    return [this.pathOf(realPath(absolute)), this.pathOf(absolute)];
  }

  pathOf(absolute: string): string {
    return nameOf(relative(this.root, absolute).replaceAll(sep, "/"));
  }

  absolute(path: string): string {
    return resolve(this.root, readable(path));
  }

  onDisk(path: string): Buffer {
    return Buffer.from(`${this.rootName}/${path}`, "latin1");
  }

  /** A folder without git has an empty repository of our own, through which git can look at it. */
  gitFolders({ folder, kind }: Place): { own: string; common: string } {
    const standIn = join(this.folder, "git");
    return kind === "plain" ? { own: standIn, common: standIn } : gitFoldersOf(this.absolute(folder));
  }

  async makeStandIn(): Promise<void> {
    if (existsSync(join(this.folder, "git", "info", "exclude"))) return;
    await git(this.folder, ["init", "--bare", "--template=", `--object-format=${this.objectFormat}`, "git"]);
    this.write("git/info/exclude", USUALLY_IGNORED.join("\n"));
  }

  /** Runs git in an area. It reads the areas' objects, and writes only ours. Its text has a character for each byte. */
  async git(place: Place, words: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.gitBytes(place, words, options)).toString("latin1");
  }

  gitBytes(place: Place, words: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const cwd = this.absolute(place.folder);
    this.borrow(place);
    const env = {
      GIT_OBJECT_DIRECTORY: join(this.folder, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: [...this.borrowed].join(delimiter),
      GIT_LITERAL_PATHSPECS: "1",
      ...(place.kind === "plain" && { GIT_DIR: this.gitFolders(place).own, GIT_WORK_TREE: cwd }),
      ...options.env,
    };
    const input = typeof options.input === "string" ? Buffer.from(options.input, "latin1") : options.input;
    return git(cwd, words, { ...options, env, input, settings: ["core.fsync=none", ...(options.settings ?? [])] });
  }

  /** Git LFS stores each file that it filters, which must not happen in the person's folder. */
  get ownLfsFolder(): string {
    return `lfs.storage=${join(this.folder, "lfs")}`;
  }

  /** The index that an area had at the first checkpoint. It knows the size on disk of each clean file. */
  firstIndex({ folder }: Place): string {
    return join(this.folder, `index-${shortHash(folder)}`);
  }

  get emptyTree(): string {
    return createHash(this.objectFormat).update("tree 0\0").digest("hex");
  }

  idOf(bytes: Buffer): string {
    return createHash(this.objectFormat).update(headerOf(bytes.length)).update(bytes).digest("hex");
  }

  /** Stores bytes as a loose git object, which saves a process and works where git does not. Returns its id. */
  keepBytes(bytes: Buffer, id: string = this.idOf(bytes)): string {
    if (!this.has(id)) this.write(objectFile(id), deflateSync(Buffer.concat([headerOf(bytes.length), bytes]), FAST));
    return id;
  }

  has(id: string): boolean {
    return existsSync(join(this.folder, objectFile(id)));
  }

  keptBytes(id: string): Buffer | undefined {
    const object = this.has(id) ? this.read(objectFile(id), inflateSync) : undefined;
    return object?.subarray(object.indexOf(0) + 1);
  }

  dropBytes(id: string): void {
    rmSync(join(this.folder, objectFile(id)), { force: true });
  }

  manifest(id: string): Manifest | undefined {
    const stored = this.read(`${id}.json.gz`, (bytes) => JSON.parse(gunzipSync(bytes).toString()));
    if (stored?.v !== 2) return undefined;
    for (const area of stored.areas) this.borrow(area);
    return { ...stored, entries: new Map(stored.entries), watched: new Map(stored.watched) };
  }

  saveManifest(id: string, manifest: Manifest): void {
    const stored = { ...manifest, v: 2, entries: [...manifest.entries], watched: [...manifest.watched] };
    this.write(`${id}.json.gz`, gzipSync(JSON.stringify(stored), FAST));
  }

  notes(): Map<string, Note> {
    const files = namesIn(join(this.folder, "notes")).filter((name) => !name.endsWith(".tmp"));
    const notes = files.flatMap((file) => this.readJson<Note>(`notes/${file}`) ?? []);
    return new Map(notes.map((note) => [note.path, note]));
  }

  hasNote(path: string): boolean {
    return existsSync(join(this.folder, "notes", shortHash(path)));
  }

  saveNote(note: Note): void {
    this.write(`notes/${shortHash(note.path)}`, JSON.stringify(note));
  }

  readJson<Value>(file: string): Value | undefined {
    return this.read(file, (bytes) => JSON.parse(bytes.toString()));
  }

  /** Another process sees the whole file or none. */
  write(file: string, content: string | Buffer): void {
    const path = join(this.folder, file);
    const staged = `${path}.${process.pid}.tmp`;
    if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(staged, content);
      renameSync(staged, path);
    } catch (error) {
      rmSync(staged, { force: true });
      throw error;
    }
  }

  private borrow(place: Place): void {
    const objects = join(this.gitFolders(place).common, "objects");
    if (existsSync(objects)) this.borrowed.add(JSON.stringify(objects));
  }

  private read<Value>(file: string, parse: (bytes: Buffer) => Value): Value | undefined {
    try {
      return parse(readFileSync(join(this.folder, file)));
    } catch {
      return undefined;
    }
  }
}

export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

export function headerOf(size: number): Buffer {
  return Buffer.from(`blob ${size}\0`);
}

function objectFile(id: string): string {
  return `objects/${id.slice(0, 2)}/${id.slice(2)}`;
}
