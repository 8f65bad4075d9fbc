import { join } from "node:path";
import { Checkpoints } from "../../src/io/checkpoints/checkpoints.js";
import { folderWith } from "./workspace.js";

/** Takes a first checkpoint. Each later call has a new `Checkpoints`, as a new process would. */
export async function following(cwd: string, { home = folderWith({}), ...options } = {}) {
  const fresh = () => new Checkpoints({ cwd, home });
  const first = await fresh().take({ owner: "first", ...options });
  let latest = first.id;
  const take = async () => {
    latest = (await fresh().take({ owner: "first", after: latest })).id;
    return latest;
  };
  const changes = async (from = first.id) => fresh().compare(from, await take());
  const listed = async (from = first.id) => listOf((await changes(from)).files);
  const note = (path: string) => fresh().note(latest, join(cwd, path));
  return { ...first, home, fresh, take, changes, listed, note };
}

/** Each file as `kind: before→after`. */
export async function listOf(files) {
  const entries = files.map(async ({ path, kind, from, read }) => {
    const texts = await read();
    return [path, `${from ? `from ${from}` : kind}: ${"why" in texts ? texts.why : `${texts.before}→${texts.after}`}`];
  });
  return Object.fromEntries(await Promise.all(entries));
}

export const pathsOf = (files) => files.map(({ path }) => path);
