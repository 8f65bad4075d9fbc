// Stores what a checkpoint has read.
import type { FileReader } from "./file-reader.js";
import { type Area, below, isHidden, LINK, namesByArea } from "./manifest.js";
import type { Taking } from "./measure-area.js";
import type { Series } from "./series.js";

/** Past this many files, one pack is much faster than an object for each. */
const MOST_LOOSE = 200;
/** Git would not store an object that the repository has, and the repository may prune it. */
const UNBORROWED = { GIT_ALTERNATE_OBJECT_DIRECTORIES: "" };

/** Stores the exact bytes of the fresh files, while git works out what it would commit of them. */
export async function keepFresh(taking: Taking, areas: readonly Area[]): Promise<void> {
  const { series, reader, signal } = taking;
  const shown = [...reader.fresh.keys()].filter(
    (path) => reader.entries.get(path)?.mode !== LINK && !isHidden(areas, path),
  );
  const filtering = async (): Promise<void> => {
    for (const [area, names] of namesByArea(areas, shown))
      if (area.commits.length > 0) await keepFiltered(taking, area, names);
  };
  await Promise.all([filtering(), keepExact(series, reader, signal)]);
  signal?.throwIfAborted();
}

export async function keepExact(series: Series, { fresh }: FileReader, signal?: AbortSignal): Promise<void> {
  if (fresh.size <= MOST_LOOSE) {
    for (const { id, bytes } of fresh.values()) series.keepBytes(bytes, id);
    return;
  }
  const blobs = [...fresh.values()].flatMap(({ bytes }) => [Buffer.from(`blob\ndata ${bytes.length}\n`), bytes]);
  // If it fails it leaves a report in the git folder, which must be ours.
  await series.makeStandIn();
  await series.git({ folder: "", kind: "plain" }, ["fast-import", "--quiet", "--depth=0"], {
    input: Buffer.concat(blobs),
    env: UNBORROWED,
    settings: ["pack.compression=1"],
    signal,
  });
}

/** Most files come out of git's filters as they went in, so they are first only hashed. */
async function keepFiltered({ series, reader, signal }: Taking, area: Area, names: string[]): Promise<void> {
  const blobsOf = async (some: readonly string[], ...flags: string[]): Promise<string[]> => {
    const input = some.map((name) => `"${name.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
    const options = { input, signal, env: UNBORROWED, settings: ["core.safecrlf=false", series.ownLfsFolder] };
    // If a filter fails, or a file has just been deleted, the exact bytes must do.
    const output = await series.git(area, ["hash-object", "--stdin-paths", ...flags], options).catch(() => "");
    return output.split("\n").slice(0, -1);
  };
  const hashed = await blobsOf(names);
  const changed = names.filter(
    (name, at) => hashed[at] && hashed[at] !== reader.fresh.get(below(area.folder, name))?.id,
  );
  const blobs = changed.length > 0 ? await blobsOf(changed, "-w") : [];
  for (const [at, blob] of blobs.entries()) reader.setBlob(below(area.folder, changed[at] ?? ""), blob);
}
