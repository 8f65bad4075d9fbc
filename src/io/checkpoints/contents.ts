import { existsSync } from "node:fs";
import type { FileTexts } from "../../core/file-changes.js";
import { formatBytes } from "../../core/plan-text.js";
import { bytesOnDisk, entryOf, LARGEST_KEPT, statsOf } from "./file-reader.js";
import { type Area, EXECUTABLE, FILE, LINK, REPOSITORY, readable, wayFrom } from "./manifest.js";
import type { Series } from "./series.js";
import { modeOf, type State } from "./states.js";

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
  private readonly batches = new Map<Area, { ids: Set<string>; read: Promise<Map<string, Buffer>> }>();

  constructor(private readonly series: Series) {}

  /** `isFiltered` says that git's blob is not the file's text. */
  async texts(before: State | undefined, after: State | undefined, isFiltered = false): Promise<FileTexts> {
    if ([before, after].some((state) => state && modeOf(state) === REPOSITORY))
      return { why: "a submodule or nested repository" };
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
      modeOf(before) !== modeOf(after) && MODE_WORDS[modeOf(after) ?? ""],
      lineEndsOf(old) !== lineEndsOf(now) && (await this.changeOfLineEnds(before, after)),
      hasBom(old) !== hasBom(now) && `BOM ${hasBom(now) ? "added" : "removed"}`,
    ];
    const also = unseen.filter(Boolean).join(", ") || undefined;
    if (oldText !== newText || before.path !== after.path) return { before: oldText, after: newText, also };
    return { why: also ?? "only its line ends or encoding changed" };
  }

  /** The file's bytes, or git's version of them, which may have other line ends. */
  async anyBytes(state: State): Promise<Buffer | undefined> {
    const { entry, blob, area } = state;
    const kept = entry?.id && this.series.keptBytes(entry.id);
    if (kept) return kept;
    const id = blob?.id ?? entry?.id;
    return (id && area?.tree && (await this.blob(area, id))) || this.stillOnDisk(state);
  }

  /** The bytes that were on disk, or nothing if they cannot be known. */
  async exactBytes(state: State): Promise<Buffer | undefined> {
    const { path, entry, blob, area } = state;
    const exact = entry && (await this.anyBytes({ path, entry, area }));
    if (exact) return exact;
    const stored = await this.anyBytes(state);
    if (!stored || !blob || !area || blob.mode === LINK) return stored;

    const name = readable(wayFrom(area.folder, path) ?? "");
    const checkedOut = await this.series
      .gitBytes(area, ["cat-file", "--filters", `--path=${name}`, blob.id])
      .catch(() => undefined);
    if (entry) return checkedOut && this.series.idOf(checkedOut) === entry.id ? checkedOut : undefined;
    const size = await this.sizeAtStart(area, name, blob.id);
    if (!size) return checkedOut;
    // A clean file can have other line ends than a checkout would give it. Its size tells which.
    const withCrlf = Buffer.from(stored.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
    return [checkedOut, stored, withCrlf].find((bytes) => bytes?.length === size);
  }

  private async sizeAtStart(area: Area, name: string, id: string): Promise<number | undefined> {
    const index = this.series.firstIndex(area);
    if (!existsSync(index)) return undefined;
    const words = ["ls-files", "--stage", "--debug", "--", name];
    const listing = await this.series.git(area, words, { env: { GIT_INDEX_FILE: index } }).catch(() => "");
    return listing.includes(id) ? Number(/^ {2}size: (\d+)/m.exec(listing)?.[1]) : undefined;
  }

  private stillOnDisk({ path, entry }: State): Buffer | undefined {
    const location = this.series.onDisk(path);
    const stats = statsOf(location);
    if (!entry || !stats || stats.size > LARGEST_KEPT) return undefined;
    const now = entryOf(stats);
    return now?.stamp === entry.stamp && now?.changedAt === entry.changedAt ? bytesOnDisk(location, stats) : undefined;
  }

  private async blob(area: Area, id: string): Promise<Buffer | undefined> {
    let batch = this.batches.get(area);
    if (!batch) {
      const ids = new Set<string>();
      const read = new Promise(setImmediate).then(() => {
        this.batches.delete(area);
        return this.readBlobs(area, [...ids]).catch(() => new Map<string, Buffer>());
      });
      batch = { ids, read };
      this.batches.set(area, batch);
    }
    batch.ids.add(id);
    return (await batch.read).get(id);
  }

  /** Git may store a file with other line ends than it has, so only the exact bytes can tell. */
  private async changeOfLineEnds(before: State, after: State): Promise<string | undefined> {
    const bytes = await Promise.all([this.exactBytes(before), this.exactBytes(after)]);
    const [was, is] = bytes.map((each) => each && lineEndsOf(each));
    return was && is && was !== is ? `line ends ${was} → ${is}` : undefined;
  }

  private async readBlobs(area: Area, ids: readonly string[]): Promise<Map<string, Buffer>> {
    const sizes = await this.series.git(area, ["cat-file", "--batch-check"], { input: `${ids.join("\n")}\n` });
    const wanted = [...sizes.matchAll(/^(\w+) blob (\d+)\n/gm)].filter(([, , size]) => Number(size) <= LARGEST_KEPT);
    const input = wanted.map(([, id]) => `${id}\n`).join("");
    const output = await this.series.gitBytes(area, ["cat-file", "--batch"], { input });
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
export function textOf(bytes: Buffer): string | undefined {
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
  return Number.parseInt(state?.entry?.stamp ?? "0", 10);
}
