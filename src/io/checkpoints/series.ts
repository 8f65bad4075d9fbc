import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { deflateSync, gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { type GitOptions, git } from "../git.js";
import { gitFoldersOf, textOrNothing } from "../paths.js";
import { type Area, type Entry, type Manifest, nameOf, readable } from "./manifest.js";

/** A file as it was just before a tool first wrote it. */
export interface Note {
  readonly path: string;
  readonly spelling: string;
  readonly entry: Entry | null;
}

type Stored = Omit<Manifest, "entries" | "watched"> & {
  readonly v: 2;
  readonly entries: [string, Entry | null][];
  readonly watched: [string, string][];
};

const FAST = { level: 1 };

export function randomName(): string {
  return randomBytes(6).toString("hex");
}

/** The checkpoints of one piece of work. They share a folder of objects, and are deleted together. */
export class Series {
  readonly objectFormat: string;
  /** The working folder, as a manifest's path. */
  readonly here: string;
  private readonly rootName: string;

  /** `root` and `cwd` have no links in them. */
  constructor(
    readonly name: string,
    readonly folder: string,
    readonly root: string,
    readonly cwd: string,
  ) {
    const config = textOrNothing(join(gitFoldersOf(root).common, "config"));
    this.objectFormat = !this.isPlain && /objectformat\s*=\s*sha256/i.test(config) ? "sha256" : "sha1";
    this.rootName = nameOf(root);
    this.here = this.pathOf(cwd);
  }

  /** It began outside git, and goes on that way even if the work includes `git init`. */
  get isPlain(): boolean {
    return this.name.startsWith("p");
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

  gitFolders({ folder, kind }: Pick<Area, "folder" | "kind">): { own: string; common: string } {
    const standIn = join(this.folder, "git");
    return kind === "plain" ? { own: standIn, common: standIn } : gitFoldersOf(this.absolute(folder));
  }

  /** Runs git in an area. It reads the area's objects, and writes only ours. Its text has a character for each byte. */
  async git(area: Pick<Area, "folder" | "kind">, words: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.gitBytes(area, words, options)).toString("latin1");
  }

  gitBytes(area: Pick<Area, "folder" | "kind">, words: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const cwd = this.absolute(area.folder);
    const { common } = this.gitFolders(area);
    const env = {
      GIT_OBJECT_DIRECTORY: join(this.folder, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(common, "objects")),
      GIT_LITERAL_PATHSPECS: "1",
      ...(area.kind === "plain" && { GIT_DIR: common, GIT_WORK_TREE: cwd }),
      ...options.env,
    };
    const input = typeof options.input === "string" ? Buffer.from(options.input, "latin1") : options.input;
    return git(cwd, words, { ...options, env, input });
  }

  /** The index that an area had at the first checkpoint. It knows the size on disk of each clean file. */
  firstIndex(area: Pick<Area, "folder">): string {
    return join(this.folder, `index-${shortHash(area.folder)}`);
  }

  get emptyTree(): string {
    return createHash(this.objectFormat).update("tree 0\0").digest("hex");
  }

  idOf(bytes: Buffer): string {
    return createHash(this.objectFormat).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
  }

  /** Stores bytes as a loose git object, which saves a process at each checkpoint. Says whether they were new. */
  keepBytes(id: string, bytes: Buffer): boolean {
    if (existsSync(join(this.folder, objectFile(id)))) return false;
    this.write(objectFile(id), deflateSync(Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]), FAST));
    return true;
  }

  keptBytes(id: string): Buffer | undefined {
    const object = this.read(objectFile(id), inflateSync);
    return object?.subarray(object.indexOf(0) + 1);
  }

  dropBytes(id: string): void {
    rmSync(join(this.folder, objectFile(id)), { force: true });
  }

  manifest(id: string): Manifest | undefined {
    const stored = this.read<Stored>(`${id}.json.gz`, (bytes) => JSON.parse(gunzipSync(bytes).toString()));
    if (stored?.v !== 2) return undefined;
    return { ...stored, entries: new Map(stored.entries), watched: new Map(stored.watched) };
  }

  saveManifest(id: string, manifest: Manifest): void {
    const stored: Stored = { ...manifest, v: 2, entries: [...manifest.entries], watched: [...manifest.watched] };
    this.write(`${id}.json.gz`, gzipSync(JSON.stringify(stored), FAST));
  }

  notes(): Map<string, Note> {
    const folder = join(this.folder, "notes");
    const files = existsSync(folder) ? readdirSync(folder).sort() : [];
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

  private read<Value>(file: string, parse: (bytes: Buffer) => Value): Value | undefined {
    const path = join(this.folder, file);
    try {
      return existsSync(path) ? parse(readFileSync(path)) : undefined;
    } catch {
      return undefined;
    }
  }
}

export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

function objectFile(id: string): string {
  return `objects/${id.slice(0, 2)}/${id.slice(2)}`;
}
