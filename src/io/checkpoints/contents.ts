import type { FileTexts } from "../../core/file-changes.js";
import { formatBytes } from "../../core/plan-text.js";
import { bytesOnDisk, entryOf, LARGEST_KEPT, statsOf } from "./file-reader.js";
import { type Area, areaOf, EXECUTABLE, FILE, LINK, REPOSITORY, readable, wayFrom } from "./manifest.js";
import type { Series } from "./series.js";
import { isSameMode, type State } from "./states.js";

/** A larger file is not compared line by line. */
const LARGEST_COMPARED = 4 * 1024 * 1024;
const NOTHING = Buffer.alloc(0);
const MODE_WORDS: Record<string, string> = {
  [FILE]: "now a plain file",
  [EXECUTABLE]: "now executable",
  [LINK]: "now a link",
};

/** Reads the bytes and texts of states. */
export class Contents {
  /** The blobs that were asked for in this turn of the event loop. One git process reads them all. */
  private batch: { readonly ids: Set<string>; readonly read: Promise<Map<string, Buffer>> } | undefined;

  constructor(
    private readonly series: Series,
    private readonly areas: readonly Area[],
  ) {}

  /** `isFiltered` says that git's blob is not the file's text. */
  async texts(before: State | undefined, after: State | undefined, isFiltered = false): Promise<FileTexts> {
    if ([before, after].some((state) => state?.mode === REPOSITORY)) return { why: "a submodule or nested repository" };
    const read = (state: State | undefined): Promise<Buffer | undefined> | Buffer =>
      state ? (isFiltered ? this.exactBytes(state) : this.anyBytes(state)) : NOTHING;
    const [old, now] = await Promise.all([read(before), read(after)]);
    if (Math.max(old?.length ?? sizeOf(before), now?.length ?? sizeOf(after)) > LARGEST_COMPARED)
      return { why: `over ${formatBytes(LARGEST_COMPARED)}` };
    if (!old || !now) return { why: `its ${old ? "" : "earlier "}contents were not kept` };

    const [oldText, newText] = [textOf(old), textOf(now)];
    if (oldText === undefined || newText === undefined) return { why: "binary" };
    if (!before || !after) return { before: oldText, after: newText };
    const unseen = [
      !isSameMode(before, after) && MODE_WORDS[after.mode],
      lineEndsOf(old) !== lineEndsOf(now) && (await this.changeOfLineEnds(before, after)),
      hasBom(old) !== hasBom(now) && `BOM ${hasBom(now) ? "added" : "removed"}`,
    ];
    const also = unseen.filter(Boolean).join(", ") || undefined;
    if (oldText !== newText || before.path !== after.path) return { before: oldText, after: newText, also };
    return { why: also ?? "only its line ends or encoding changed" };
  }

  /** The bytes that were on disk, or nothing if they cannot be known. */
  async exactBytes(state: State): Promise<Buffer | undefined> {
    const { path, mode, id, blob } = state;
    const area = areaOf(this.areas, path);
    const stored = await this.anyBytes(state);
    if (!stored || !blob || mode === LINK || (id && this.series.idOf(stored) === id)) return stored;
    if (!area) return undefined;

    // A clean file can have other line ends than a checkout would give it. Its id or its size tells which.
    const name = readable(wayFrom(area.folder, path) ?? "");
    const words = ["cat-file", "--filters", `--path=${name}`, blob];
    const checkedOut = await this.series.gitBytes(area, words).catch(() => undefined);
    const withCrlf = Buffer.from(stored.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
    const guesses = [checkedOut, stored, withCrlf];
    if (id) return guesses.find((bytes) => bytes && this.series.idOf(bytes) === id);
    const size = await this.sizeAtStart(area, name, blob);
    return size ? guesses.find((bytes) => bytes?.length === size) : checkedOut;
  }

  /** The file's bytes, or git's version of them, which may have other line ends. */
  private async anyBytes(state: State): Promise<Buffer | undefined> {
    const { id, blob } = state;
    return (id && (await this.object(id))) || (blob && (await this.object(blob))) || this.stillOnDisk(state);
  }

  private async sizeAtStart(area: Area, name: string, blob: string): Promise<number | undefined> {
    const env = { GIT_INDEX_FILE: this.series.firstIndex(area) };
    const words = ["ls-files", "--stage", "--debug", "--", name];
    const listing = await this.series.git(area, words, { env }).catch(() => "");
    return listing.includes(blob) ? Number(/^ {2}size: (\d+)/m.exec(listing)?.[1]) : undefined;
  }

  private stillOnDisk({ path, stamp, changedAt }: State): Buffer | undefined {
    const location = this.series.onDisk(path);
    const stats = statsOf(location);
    if (!stats || stats.size > LARGEST_KEPT || stats.ctimeMs !== changedAt) return undefined;
    return entryOf(stats)?.stamp === stamp ? bytesOnDisk(location, stats) : undefined;
  }

  private async object(id: string): Promise<Buffer | undefined> {
    const kept = this.series.keptBytes(id);
    if (kept) return kept;
    if (!this.batch) {
      const ids = new Set<string>();
      const read = new Promise(setImmediate).then(() => {
        this.batch = undefined;
        return this.readBlobs([...ids]).catch(() => new Map<string, Buffer>());
      });
      this.batch = { ids, read };
    }
    this.batch.ids.add(id);
    return (await this.batch.read).get(id);
  }

  /** Git may store a file with other line ends than it has, so only the exact bytes can tell. */
  private async changeOfLineEnds(before: State, after: State): Promise<string | undefined> {
    const bytes = await Promise.all([this.exactBytes(before), this.exactBytes(after)]);
    const [was, is] = bytes.map((each) => each && lineEndsOf(each));
    return was && is && was !== is ? `line ends ${was} → ${is}` : undefined;
  }

  private async readBlobs(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const { top } = this.series;
    const sizes = await this.series.git(top, ["cat-file", "--batch-check"], { input: `${ids.join("\n")}\n` });
    const wanted = [...sizes.matchAll(/^(\w+) blob (\d+)\n/gm)].filter(([, , size]) => Number(size) <= LARGEST_KEPT);
    const input = wanted.map(([, id]) => `${id}\n`).join("");
    const output = await this.series.gitBytes(top, ["cat-file", "--batch"], { input });
    const blobs = new Map<string, Buffer>();
    let at = 0;
    for (const [header, id = "", size] of wanted) {
      at += header.length;
      blobs.set(id, output.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    return blobs;
  }
}

/** Only LF ends a line here, as in git, so that lines have the same numbers in the text as in the bytes. */
function textOf(bytes: Buffer): string | undefined {
  // The decoder drops a BOM. Bytes that are not UTF-8 are shown as marks, and undoing goes by the bytes.
  return bytes.includes(0) ? undefined : new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

function lineEndsOf(bytes: Buffer): string | undefined {
  if (!bytes.includes("\r\n")) return bytes.includes("\n") ? "LF" : undefined;
  return /(?<!\r)\n/.test(bytes.toString("latin1")) ? "mixed" : "CRLF";
}

function hasBom(bytes: Buffer): boolean {
  return bytes.toString("utf8", 0, 3) === "\ufeff";
}

function sizeOf(state: State | undefined): number {
  return Number.parseInt(state?.stamp ?? "0", 10);
}
